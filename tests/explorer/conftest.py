import json
import time
from datetime import timedelta

import pytest

import mbsum
from mbsum.explorer.app import create_app
from mbsum.explorer.journal import Changes, Journal
from mbsum.explorer.session import Session
from mbsum.explorer.streams import Collection
from streams import START

MARKUP = '<script>document.title="ran"</script><img src=x onerror="document.title=1">'


@pytest.fixture(scope="session")
def posts_file(tmp_path_factory):
    """A sixth of the sample, and a post whose text, author and id could each break a page."""
    lines = (mbsum.SAMPLE / "posts.jsonl").read_text(encoding="utf-8").splitlines()[::6]
    posts = mbsum.read(map(json.loads, lines)).frame.select("id", "text", "time", "author", "url")
    odd = {"id": 'a  "b"&<c>', "text": f"lol my zeppelin {MARKUP}", "author": f'">{MARKUP}'}
    rows = [*posts.to_dicts(), odd | {"time": START + timedelta(days=252)}]
    wards = [row | {"ward": ["Hill", "Quay"][n % 2]} for n, row in enumerate(rows)]
    path = tmp_path_factory.mktemp("input") / "posts.jsonl"
    path.write_text("\n".join(json.dumps(row, default=str) for row in wards), encoding="utf-8")
    return path


class Explorer:
    """Asks as the page's scripts do, without a browser or a socket."""

    def __init__(self, path, edits, **settings):
        self.config = mbsum.Config.load({"input": str(path), "detector": "kmeans", **settings})
        collection = Collection.read(path, self.config)
        session = Session(collection, self.config, Journal(edits, Changes()))
        self.client = create_app(session, "token", 8000).test_client()

    def request(self, path, host="127.0.0.1:8000", **options):
        return self.client.open(path, base_url=f"http://{host}", **options)

    def get(self, path, status=200, **query):
        while (answer := self.request(f"/token/{path}", query_string=query)).status_code == 202:
            time.sleep(0.01)
        assert answer.status_code == status, answer.text
        return answer.text

    def edit(self, action, status=204, group=0, **details):
        content = {"action": action, **details}
        answer = self.request(f"/token/edits?group={group}", method="POST", json=content)
        assert answer.status_code == status, answer.text
        return answer.text

    def entries(self, **view):
        return json.loads(self.get("export/json", **view))["entries"]


@pytest.fixture
def explore(posts_file, tmp_path):
    return lambda path=posts_file, **settings: Explorer(path, tmp_path / "edits.json", **settings)
