"""A server with OpenAI's chat API. Its model keeps to the schema, and does as the test says."""

import json
import time

from mock_services.server import Answer, MockServer

KEY = "sk-only-for-the-mock-7Hq2"


def completion(content, finish_reason="stop", usage=None, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return {"choices": [choice], "usage": usage}


class MockChat(MockServer):
    def __init__(self):
        super().__init__()
        self.context, self.overflow, self.delay, self.tokens = 10**6, "error", 0, 0
        """Past its context it gives an error, or reads "half" or "all" of that, as Ollama does."""
        self.choose = lambda posts: sorted(posts, key=lambda number: -len(posts[number]))
        self.head = lambda post: " ".join(post.split()[:3])
        self.relate = lambda earlier, later: "other"
        self.write = lambda posts: [{"text": self.head(posts[1]), "translation": "", "posts": [1]}]

    def environment(self, cache):
        named = {"SERVER": f"{self.url}/v1", "MODEL": "mock-7b", "KEY": KEY, "CACHE": str(cache)}
        return {f"MBSUM_LLM_{name}": value for name, value in named.items()}

    @property
    def sent(self):
        """All the data that the model was given."""
        return "\n".join(json.loads(r.body)["messages"][1]["content"] for r in self.requests)

    def respond(self, request):
        time.sleep(self.delay)
        return super().respond(request)

    def answer(self, request):
        body = json.loads(request.body)
        system, data = (message["content"] for message in body["messages"])
        tokens = len((system + data).encode()) // 4
        if tokens > self.context and self.overflow == "error":
            error = {"type": "exceed_context_size_error", "message": "exceeds the context size"}
            return Answer({"error": error}, 400)
        if tokens > self.context:
            tokens = self.context // (2 if self.overflow == "half" else 1)
            data = data[-3 * tokens :].partition("\n")[2]
        lines = [json.loads(line) for line in data.splitlines() if line.startswith("[")]
        schema = body["response_format"]["json_schema"]["schema"]
        content = json.dumps(self._content(schema["properties"], lines))
        counts = {"prompt_tokens": tokens, "completion_tokens": len(content) // 4}
        self.tokens += sum(counts.values())
        return Answer(completion(content, usage=counts))

    def _content(self, fields, lines):
        posts = {line[0]: line[-1] for line in lines}
        if "developments" in fields:
            chosen = self.choose(posts)[: fields["developments"]["maxItems"] // 2]
            return {"developments": [{"news": "news", "post": number} for number in chosen]}
        if "sentences" in fields:
            return {"sentences": self.write(posts)}
        answer = self.relate if "enum" in fields["1"] else self.head
        return {str(number): answer(*texts) for number, *texts in lines}
