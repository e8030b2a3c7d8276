"""What is said about entries, against streams small enough to count by eye."""

from datetime import timedelta
from unittest.mock import patch

import numpy as np

import mbsum
from mbsum.core.entries import Support
from mbsum.pipeline.analysis import Analysis
from mbsum.pipeline.evidence import findings_of
from mbsum.pipeline.findings import Coverage
from mbsum.plugin.judging import ConfiguredJudge
from streams import START

BARGE = [
    (0, "ann", "Lovely barge trip last summer"),
    (600, "bob", "What was that bang"),
    (601, "cat", "A barge has hit the bridge"),
    (602, "dan", "Barge wedged under the bridge, road closed"),
    (603, "eve", "Barge wedged under the bridge, road closed"),
    (603, "dan", "Road closed until the barge is moved"),
    (604, "fay", "Police say the barge broke loose near the bridge"),
    (605, "fay", "Tugs are coming for the barge"),
]
MATCH = [(900, "gus", "Town win the cup"), (901, "hal", "Cup parade on Sunday")]
CHATTER = [(minute, "ida", f"chat{minute}") for minute in range(10, 1000, 100)]


def evidence_for(*chosen):
    posts = [
        {"id": f"{label}:{n}", "time": START + timedelta(minutes=at), "author": by, "text": text}
        for label, group in ((0, BARGE), (1, MATCH), (-1, CHATTER))
        for n, (at, by, text) in enumerate(group)
    ]
    corpus = mbsum.Corpus(mbsum.read(posts))
    ids = corpus.posts["id"].to_list()
    episodes = mbsum.Episodes.from_labels(corpus, [int(id_.split(":")[0]) for id_ in ids])
    scores = mbsum.Scores(corpus.posts["text"].str.len_chars().to_numpy().astype(float))
    picks = tuple(mbsum.Pick(ids.index(id_), f"Because of {id_}.") for id_ in chosen)
    return findings_of(Analysis(corpus, episodes, scores, picks, mbsum.Edits(), ()), mbsum.Config())


def test_support_and_the_first_report_are_the_claims_and_not_the_episodes():
    def relate(self, pairs):
        same = {BARGE[n][2] for n in (2, 3, 5)}
        return np.array([[1, 0, 0, 0] if {*pair} <= same else [0, 0, 0, 1] for pair in pairs])

    with patch.object(ConfiguredJudge, "screen", relate):
        found = evidence_for("0:3")
    assert (found.evidence.episode_accounts[0], found.entries[0].support) == (6, Support(4, 3))
    assert found.evidence.posts[found.entries[0].first_report].author == "cat"


def test_related_posts_are_other_texts_from_other_accounts():
    found = evidence_for("0:3")
    assert [found.evidence.posts[id_].author for id_ in found.entries[0].related] == ["cat", "fay"]


def test_why_gives_the_composers_reason_and_the_true_standing():
    chatter, first = evidence_for("0:3", "-1:0").entries
    assert "10th of 10 distinct texts outside the episodes" in chatter.why
    assert first.why.startswith("Because of 0:3. The ranker placed it 2nd of 7 distinct texts")
    assert (first.importance, chatter.importance) == (1, 2)


def test_coverage_accounts_for_every_post():
    found = evidence_for("0:3")
    assert found.coverage == Coverage(8, 2, 10, with_a_chosen_text=2)
    assert found.evidence.left_out == {1: "1:1"}


def test_one_episode_of_everything_is_not_full_coverage(awkward):
    assert awkward.coverage.in_episodes_told == 0


def test_unknown_authors_are_not_counted_as_accounts():
    summary = mbsum.run([{"text": "Bridge shut"}] * 3, detector="none")
    assert str(summary.entries[0].support) == "3 posts"
