"""However a stream is fed, news and reviewed entries stay, and withdrawn words go."""

import json
import random
from datetime import UTC, datetime, timedelta

import pytest

import mbsum
from mbsum.live import watching

FORMATS = ("text", "markdown", "json", "csv", "html", "atom")
SETTINGS = {"timezone": "Asia/Tokyo", "exclude": ["coffee"], "title": "Desk", "budget": "3posts"}
QUICK = {"detector": "none", "ranker": "random"}
STORIES = [
    "Fire destroys the school in Ardle, 12 people injured, police say",
    "Bridge collapses in Brindle, 4 drivers killed",
    "The mayor of Corvik resigns after a fraud inquiry",
    "Ferry sinks off Dunmere with 80 passengers on board",
    "Magnitude 6.1 earthquake strikes Eskdale",
    "Gunman arrested after shooting at Farrow station",
    "20,000 residents ordered to evacuate as the river Lenn floods",
    "Government declares a state of emergency in Harle province",
    "Explosion at the Orlock refinery leaves 7 workers missing",
]


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(watching, "_LULL_SECONDS", 0)


def ids(summary):
    return {entry.id for entry in summary.entries}


def made_up(luck):
    """Each post has a word of its own, by which any trace of it is found."""
    start = datetime(2024, 5, 1, tzinfo=UTC)
    texts = [*STORIES * 2, *["Lovely coffee this morning", "Is it Friday yet"] * 3]
    hours = [luck.uniform(0, 48) for _ in texts]
    hours[luck.randrange(len(hours))] = 365 * 24
    return [
        {
            "id": f"id-of-post-{number}",
            "text": f"{text} zq{'abcde'[number % 5]}{'abcde'[number // 5]}x",
            "time": (start + timedelta(hours=hour)).isoformat(),
            "author": f"account{number}",
            "desk": "north" if number % 2 else "south",
        }
        for number, (text, hour) in enumerate(zip(texts, hours, strict=True))
    ]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("by", ["update", "watch"])
def test_any_batches_edits_and_restarts(by, seed, tmp_path, write):
    luck, output, folder = random.Random(seed), tmp_path / "out.json", tmp_path / "in"
    waiting, sent, withdrawn, dropped, reviewed = made_up(luck), [], [], set(), set()
    luck.shuffle(waiting)
    asked = SETTINGS | QUICK | ({"group_by": "desk"} if seed == 2 else {})
    load = (mbsum.Summaries if seed == 2 else mbsum.Summary).load
    for step in range(6):
        batch = [waiting.pop() for _ in range(min(luck.randint(4, 6), len(waiting)))]
        batch += luck.sample(sent, min(len(sent), 3))
        sent += [post for post in batch if post not in sent]
        if step:
            shown = [post for post in sent if post["id"] in reviewed]
            withdrawn.append(luck.choice(shown if step % 2 and shown else sent))
            batch.append({"deletes": withdrawn[-1]["id"]})
        if step in (2, 4) and (droppable := reviewed - {post["id"] for post in withdrawn}):
            dropped.add(drop := luck.choice(sorted(droppable)))
            asked = {"drop": drop}
        if step == 3:  # The notices go, and a later file brings their posts again.
            for file in folder.iterdir():
                file.unlink()
            batch += withdrawn[:-1]
        file = write(f"in/{step}.jsonl", batch)
        if by == "watch":
            list(mbsum.watch(folder, output, config=asked, once=True))
        else:
            mbsum.run(file, config=asked, update=output if step else None, jobs=1).save(output)
        asked, result = {}, load(output)

        entries = [entry for section in result.sections for entry in section.findings.entries]
        now, gone = {entry.id for entry in entries}, {post["id"] for post in withdrawn}
        assert now >= reviewed - gone - dropped
        assert not now & (gone | dropped)
        everything = " ".join(result.render(format, folder=tmp_path) for format in FORMATS)
        assert not [post for post in withdrawn if post["text"][-5:] in everything]
        assert "Lovely" not in everything
        assert str(tmp_path) not in everything
        assert result.config.to_dict().items() >= SETTINGS.items()
        assert {*result.config.drop} == dropped
        # An entry may leave with the correction that an editor drops.
        reviewed = {entry.id for entry in entries if not entry.superseded_by}
    assert len(now | gone | dropped) > 7


@pytest.fixture(scope="module")
def halves(stream):
    early = [post for post in stream[::3] if post["time"] < "2024-11-08"]
    return early, stream[::3][len(early) :]


def test_a_stray_date_hides_no_later_news(halves, later, fire, write):
    stray = later(["Happy new year"], hours=365 * 24)
    before = mbsum.run(write("posts.jsonl", halves[1] + stray), budget="3posts", **QUICK)
    after = mbsum.run(write("posts.jsonl", fire), update=before)
    assert ["Orlock" in entry.text for entry in after.entries if entry.new] == [True]


def test_late_posts_are_searched_even_beside_a_later_one(halves, later, write):
    early, late = halves
    before = mbsum.run(write("late.jsonl", late), budget="3posts", **QUICK)
    alone, together = (
        ids(mbsum.run(write(f"{len(more)}.jsonl", early + more), update=before)) - ids(before)
        for more in ([], later(["good night all"]))
    )
    assert len(together) >= len(alone) - 1 > 1


def test_publishing_an_updated_summary_gives_its_entries(halves, write, command, tmp_path):
    before = mbsum.run(write("posts.jsonl", halves[0]), budget="3posts", **QUICK)
    (after := mbsum.run(write("more.jsonl", halves[1]), update=before)).save(tmp_path / "s.json")
    assert len(after.entries) > 3
    published = json.loads(command("run", "--config", "s.json", "--format", "json").stdout)
    assert [(e["id"], e["new"]) for e in published["entries"]] == [
        (entry.id, entry.new) for entry in after.entries
    ]


def test_a_dropped_post_is_not_quoted(fire):
    before = mbsum.run(fire, budget="1posts", **QUICK)
    quoted = before.evidence.posts[before.entries[0].related[0]]
    for after in (
        mbsum.run(fire, update=before, drop=quoted.id),
        mbsum.run(fire, config=before.config, drop=quoted.id),
    ):
        assert quoted.text not in after.render("html")


@pytest.mark.parametrize("as_update", [False, True])
def test_a_rumour_never_stands_without_the_correction_that_was_dropped(later, as_update):
    rumours = later(["The Ardle dam has burst and the town is flooding"] * 5, hours=1)
    denials = later(["Police say the Ardle dam has not burst, the reports are false"] * 4, hours=2)
    other = later(["Council: no, the dam at Ardle did not burst. That is a hoax."] * 4, hours=3)
    for posts in (rumours + denials + other, rumours + denials):
        before = mbsum.run(posts, **QUICK)
        denial = before.entries[0].superseded_by
        after = mbsum.run(posts, drop=denial, update=before if as_update else None, **QUICK)
        assert denial not in ids(after)
        assert all(e.superseded_by for e in after.entries if e.text == rumours[0]["text"])


def test_a_sampled_rumour_comes_with_the_denial_that_few_gave(later, write):
    chatter = later([f"Pass number {n} and what a game, come on" for n in range(3000)], hours=1)
    stem = "Reports that the east stand has collapsed, dozens of fans hurt"
    rumours = later([f"{stem} {word}" for word in ("", "omg", "wow", "terrible") * 50], hours=9)
    denials = later(["Police say the east stand has not collapsed, it is a hoax"] * 3, hours=13)
    file = write("posts.jsonl", chatter + rumours + denials)
    summary = mbsum.run(file, max_posts=1000, budget="4posts", jobs=1, **QUICK)
    [rumour] = [entry for entry in summary.entries if stem in entry.text]
    assert summary.input.sampled
    assert summary.successor_of(rumour).text == denials[0]["text"]
