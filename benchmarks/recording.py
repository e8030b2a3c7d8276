"""A server on loopback that records prompts in a folder, and replays the answers put beside them.

python benchmarks/recording.py FOLDER COMMAND...

It runs the command with MBSUM_LLM_SERVER set to itself. A prompt that has no answer yet is saved as
NAME.txt and refused. Have a model write NAME.json, and run the command again.
"""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Replaying(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = "\n".join(message["content"] for message in request["messages"])
        file = self.server.folder / f"{hashlib.sha256(prompt.encode()).hexdigest()[:10]}.txt"
        file.write_text(prompt, encoding="utf-8")
        if (answer := file.with_suffix(".json")).exists():
            message = {"content": answer.read_text(encoding="utf-8")}
            status, body = 200, {"choices": [{"message": message, "finish_reason": "stop"}]}
        else:
            status, body = 404, {"error": {"message": f"{answer.name} is not written yet"}}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_) -> None:
        pass


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Replaying)
    server.folder = Path(sys.argv[1])
    server.folder.mkdir(parents=True, exist_ok=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as cache:
        named = {"SERVER": f"http://127.0.0.1:{server.server_port}/v1", "MODEL": "replayed"}
        named |= {"CACHE": cache, "KEY": ""}
        environment = os.environ | {f"MBSUM_LLM_{name}": value for name, value in named.items()}
        sys.exit(subprocess.run(sys.argv[2:], env=environment).returncode)
