"""What the explorer answers, against what ``mbsum.run`` gives for the same settings."""

import json
import re
import threading
from datetime import UTC, datetime
from html import unescape
from urllib.parse import unquote

import pytest

import mbsum
from mbsum.core.progress import progress
from mbsum.explorer.jobs import Jobs, Pending
from mbsum.explorer.structures import structures_in
from mbsum.testing import awkward_streams

pytestmark = pytest.mark.usefixtures("shallow_judge")

START, END = (int(datetime(2024, 11, day, tzinfo=UTC).timestamp()) for day in (6, 9))


def ids_in(html):
    return list(dict.fromkeys(map(unquote, re.findall('data-id="([^"]*)"', html))))


def every_post(explorer, **listing):
    ids = []
    while True:
        html = explorer.get("posts", offset=len(ids), **listing)
        ids += ids_in(html)
        if "data-offset" not in html:
            return ids


def test_edits_are_the_command_lines_and_survive_a_restart(explore, tmp_path):
    explorer = explore()
    before = [entry["id"] for entry in explorer.entries()]
    other = next(id_ for id_ in ids_in(explorer.get("posts", query="dentist")) if id_ not in before)
    explorer.edit("drop", id=before[0])
    explorer.edit("swap", id=other, instead_of=before[1])
    explorer.edit("retitle", title="Storm week")
    run = mbsum.run(config=explorer.config, drop=before[:2], pin=other, title="Storm week")
    assert other in [entry.id for entry in run.entries]

    restarted = explore()
    for format in ("text", "markdown", "json", "csv", "html"):
        assert restarted.get(f"export/{format}") == run.render(format)
    assert f"--pin={other} --drop={before[0]}" in restarted.get("edits")
    from_file = mbsum.run(explorer.config.input, config=tmp_path / "edits.json", detector="kmeans")
    assert from_file.entries == run.entries
    for _ in range(4):
        restarted.edit("undo")
    assert [entry["id"] for entry in restarted.entries()] == before


@pytest.mark.parametrize("given", [{}, {"query": 'varnmouth OR "the storm"'}])
def test_a_view_is_the_run_with_its_filters(explore, given):
    explorer = explore(**given)
    saved = json.loads(explorer.get("export/json", start=START, end=END, query="bridge OR ferry"))
    run = mbsum.run(config=saved["config"])
    assert saved["entries"] == json.loads(run.render("json"))["entries"]
    assert saved["input"]["fingerprint"] == run.input.fingerprint
    assert all(START <= entry.time.timestamp() < END for entry in run.entries)


def test_bars_episodes_and_claims_open_down_to_every_post(explore):
    explorer = explore()
    run, html = mbsum.run(config=explorer.config), explorer.get("summary")
    bars = json.loads(unescape(re.search('data-bars="([^"]*)"', html)[1]))
    bar = max(bars, key=lambda bar: bar["posts"])
    assert sum(bar["posts"] for bar in bars) == run.input.posts
    assert len(every_post(explorer, after=bar["start"], before=bar["end"])) == bar["posts"]
    episode = max(run.episodes.items, key=lambda episode: episode.size)
    assert len(every_post(explorer, episode=episode.id)) == episode.size > 40
    for entry in run.entries[:4]:
        assert len(every_post(explorer, claim=entry.id)) == entry.support.posts
    best = every_post(explorer, episode=episode.id, order="best")
    scores = [run.scores.values[run.corpus.posts["id"].index_of(id_)] for id_ in best]
    assert scores == sorted(scores, reverse=True)


def test_groups_have_their_own_views_and_export_together(explore):
    explorer = explore(group_by="ward")
    assert re.findall(r"<option[^>]*>(\w+)", explorer.get("")) == ["Hill", "Quay"]
    dropped = ids_in(explorer.get("summary", group=1))[0]
    explorer.edit("drop", id=dropped, group=1)
    run = mbsum.run(config=explorer.config, drop=dropped, jobs=1)
    assert explorer.get("export/json") == run.render("json")


@pytest.mark.parametrize("groups", [{}, {"group_by": "author", "top_groups": 2}])
def test_no_real_handle_id_or_link_reaches_the_browser(explore, posts_file, groups):
    explorer, real = explore(pseudonymise=True, **groups), mbsum.read(posts_file)
    shown = ids_in(explorer.get("summary"))
    explorer.edit("pin", id=shown[0])
    assert ids_in(explorer.get("edits")) == shown[:1]
    run = mbsum.run(config=explorer.config, pin=shown[0], jobs=1)
    assert explorer.get("export/json") == run.render("json")
    narrowed = ids_in(explorer.get("summary", start=0))
    assert [entry["id"] for entry in explorer.entries(start=0)] == narrowed
    assert set(narrowed) <= set(every_post(explorer))

    paths = ["", "preview", "summary", "edits", "posts", "export/html"]
    pages = " ".join([*map(explorer.get, paths), explorer.get("posts", claim=shown[0])])
    handles = [name for name in real["author"].drop_nulls() if re.search(r"^\w+\d$", name)]
    assert handles
    assert not [secret for secret in (*handles, *real["id"], "https://") if secret in pages]
    assert "No post matches" in explorer.get("preview", 400, query="news.example")


def test_a_pin_beyond_the_budget_is_refused_and_not_kept(explore):
    explorer = explore(budget="1posts")
    first, second = ids_in(explorer.get("posts"))[:2]
    explorer.edit("pin", id=first)
    assert "over the budget" in explorer.edit("pin", 400, id=second)
    assert ids_in(explorer.get("edits")) == [first]


def test_an_edit_waits_for_a_post_that_the_filters_leave_out(explore):
    [zeppelin] = ids_in(explore().get("posts", query="zeppelin"))
    explore().edit("pin", id=zeppelin)
    narrower = explore(query="bridge")
    narrower.edit("drop", id=narrower.entries()[0]["id"])
    assert zeppelin in [entry["id"] for entry in explore().entries()]


@pytest.mark.parametrize(
    ("path", "query"),
    [
        ("preview", {"query": "nosuchword"}),
        ("preview", {"query": "a OR"}),
        ("preview", {"query": "a" * 501}),
        ("preview", {"start": "soon"}),
        ("preview", {"start": 10**30}),
        ("preview", {"start": END, "end": START}),
        ("edits", {"group": -1}),
        ("posts", {"order": "worst"}),
        ("posts", {"claim": "nothing", "query": "zeppelin"}),
        ("export/pdf", {"query": "zeppelin"}),
    ],
)
def test_a_bad_request_gets_one_line(explore, path, query):
    assert "\n" not in explore().get(path, 400, **query)


@pytest.mark.parametrize("name", awkward_streams())
def test_any_stream_can_be_explored(explore, name):
    explorer = explore(awkward_streams()[name], input="-", ranker="user")
    for path in ("preview", "summary", "posts"):
        assert not re.search(r"\b(nan|None)\b", explorer.get(path))


@pytest.mark.parametrize(
    ("path", "request_", "status"),
    [
        ("/token/", {}, 200),
        ("/token/static/main.js", {"host": "localhost:8000"}, 200),
        ("/", {}, 403),
        ("/tokem/posts", {}, 403),
        ("/tökén/posts", {}, 403),
        ("/static/main.js", {}, 403),
        ("/token/posts", {"host": "other.invalid:8000"}, 403),
        ("/token/posts", {"headers": {"Origin": "http://127.0.0.1:8001"}}, 403),
        ("/token/edits", {"method": "POST", "json": {}, "headers": {"Origin": "null"}}, 403),
        ("/token/edits", {"method": "POST", "data": '{"action": "undo"}'}, 415),
    ],
)
def test_only_its_own_page_gets_in(explore, path, request_, status):
    with explore().request(path, **request_) as answer:
        assert answer.status_code == status
        assert answer.headers["Referrer-Policy"] == "no-referrer"
        assert "script-src 'self';" in answer.headers["Content-Security-Policy"]


def test_long_work_tells_its_progress_and_is_done_once(caplog):
    jobs, started, may_end, runs = Jobs(kept=2), threading.Event(), threading.Event(), []

    def work():
        progress("Counting")
        runs.append(started.set())
        return may_end.wait(30)

    caplog.set_level("INFO", "mbsum")
    with pytest.raises(Pending):
        jobs.result("count", work)
    started.wait(30)
    with pytest.raises(Pending, match="Counting"):
        jobs.result("count", work)
    may_end.set()
    while True:
        try:
            assert jobs.result("count", work) is True
            break
        except Pending:
            continue
    assert (len(runs), caplog.messages) == (1, [])


def test_a_structures_vital_events_stand_in_order_of_precedence():
    nodes = [("reopen", 9), ("close", 5), ("hit", 1), ("shut", 2), ("moan", 7)]
    edges = [("close", "reopen"), ("hit", "close"), ("close", "shut"), ("shut", "close")]
    graph = {
        "graph": {"id": 3, "posts": 20},
        "nodes": [{"id": n, "label": n, "kind": "event", "texts": uses} for n, uses in nodes],
        "edges": [
            {"source": a, "target": b, "type": "precedes", "relevance": grade}
            for (a, b), grade in [*((e, "vital") for e in edges), (("moan", "hit"), "ok")]
        ],
    }
    graph["nodes"].append({"id": "barge", "label": "barge", "kind": "name"})
    graph["edges"].append({"source": "hit", "target": "barge", "type": "identity"})
    [structure] = structures_in({"structures": [graph]})
    assert list(structure.events) == ["hit", "close", "shut", "reopen"]
    assert (structure.precedences[0], structure.events["hit"]) == (("hit", "close"), ["barge"])
    assert structures_in({"structures": 4}) == []


def test_event_em_shows_its_structures_with_their_posts(explore):
    explorer = explore(ranker="event-em")
    found = re.findall(r'data-open="structure=(\d+)[^>]*>(\d+) post', explorer.get("summary"))
    assert found
    assert all(len(every_post(explorer, structure=id_)) == int(size) for id_, size in found)
