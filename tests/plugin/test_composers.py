"""What holds for all bundled composers, through `Selection`, and what sets each apart."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mbsum
from mbsum_baselines.top import TopPosts
from mbsum_editor.composer.coverage import CoverageComposer
from mbsum_timeline_sumy.per_episode import BestPerEpisode
from streams import corpus_of, planted, truth_of

COMPOSERS = [CoverageComposer(), TopPosts(), BestPerEpisode()]


def compose(composer, texts, budget, labels=None, groups=None, **edits):
    """The chosen rows, where earlier posts score higher."""
    corpus = corpus_of(*texts)
    episodes = mbsum.Episodes.from_labels(corpus, labels or [-1] * len(texts))
    scores = mbsum.Scores(-np.arange(len(texts), dtype=float), groups)
    picks = composer.compose(
        corpus, episodes, scores, mbsum.Budget.parse(budget), mbsum.Edits(**edits)
    )
    return sorted(pick.row for pick in picks)


@pytest.mark.parametrize("composer", COMPOSERS)
@given(
    st.lists(
        st.lists(st.sampled_from(["dam", "the", "7", "#x", "https://a.example", "🙂"]), min_size=1),
        min_size=1,
    ),
    st.integers(1, 25),
)
def test_a_word_budget_is_a_hard_limit(composer, posts, limit):
    rows = compose(composer, [" ".join(words) for words in posts], f"{limit}words")
    assert sum(word[:5] != "https" for row in rows for word in posts[row]) <= limit
    assert len(set(rows)) == len(rows)


def test_top_skips_what_does_not_fit_and_links_are_free():
    texts = ["dam bursts tonight", "far too many words to fit", "town evacuated https://a.example"]
    assert compose(TopPosts(), texts, "5words") == [0, 2]


@pytest.mark.parametrize("composer", COMPOSERS)
def test_a_rewording_is_skipped_but_a_new_figure_or_a_denial_is_not(composer):
    claim = "Police say 3 dead after crane collapse beside the old market hall"
    assert len(compose(composer, [claim, claim.replace("say", "report")], "2posts")) == 1
    assert len(compose(composer, [claim.replace("3", "three"), claim], "2posts")) == 1
    assert compose(composer, [claim, claim.replace("3", "four")], "2posts")[-1] == 1
    assert compose(composer, [claim, claim.replace("3", "30")], "2posts")[-1] == 1
    assert compose(composer, [claim, claim.replace("say", "did not say")], "2posts")[-1] == 1


def test_a_running_count_does_not_fill_the_summary():
    ticks = [f"Death toll in Thorn bridge collapse rises to {n}, police say" for n in range(2, 11)]
    others = [f"{word} closed" for word in ("school", "road", "pier", "shop", "park", "zoo")]
    rows = compose(TopPosts(too_similar=0.4), ticks + others, "8posts")
    assert [row for row in rows if row < 9] == [0, 8]


def test_per_episode_takes_the_best_of_each_and_nothing_from_the_background():
    texts = ["idle talk", "mill fire", "smoke rises", "river flood", "water rises"]
    assert compose(BestPerEpisode(), texts, "9posts", [-1, 0, 0, 1, 1]) == [1, 3]


@pytest.mark.parametrize("composer", [CoverageComposer(), BestPerEpisode()])
def test_every_planted_episode_is_told_even_if_one_has_all_the_best_scores(composer):
    posts = planted(0, episodes=5)
    corpus = mbsum.Corpus(mbsum.read(posts))
    labels = np.unique(truth_of(corpus, posts), return_inverse=True)[1] - 1
    scores = mbsum.Scores(np.random.default_rng(0).random(len(corpus)) + (labels == 0))
    episodes = mbsum.Episodes.from_labels(corpus, labels)
    rows = [
        p.row
        for p in composer.compose(corpus, episodes, scores, mbsum.Budget(5, "posts"), mbsum.Edits())
    ]
    assert sorted(labels[rows]) == [0, 1, 2, 3, 4]


NEWS = [
    "Fire closes the airport road",
    "Airport road closed by a fire, police say",
    "Mayor resigns over the harbour budget",
    "Hospital opens a new cancer ward",
]


@pytest.mark.parametrize("composer", COMPOSERS)
def test_no_twin_takes_the_place_of_a_dropped_or_a_kept_post(composer):
    assert compose(composer, NEWS, "3posts", drops=(0,)) == [2, 3]
    assert compose(composer, NEWS, "4posts", pins=(1,)) == [1, 2, 3]


def test_the_rankers_weight_can_overrule_the_editors():
    assert compose(CoverageComposer(score_weight=1000), NEWS[::-1], "1posts") == [0]
    assert compose(CoverageComposer(score_weight=0), ["Shop opens", *NEWS], "1posts") != [0]


@pytest.mark.parametrize("composer", COMPOSERS)
def test_a_flood_of_near_duplicates_does_not_empty_the_summary(composer):
    flood = [f"Dam bursts and kills nine, police tell @user{n}" for n in range(1300)]
    assert len(compose(composer, flood + NEWS[1:], "10posts")) == 4


@pytest.mark.parametrize("composer", COMPOSERS)
def test_a_tight_budget_finds_the_one_post_that_fits(composer):
    long = [post["text"] for post in planted(0, episodes=0, chatter=1300)]
    assert compose(composer, [*long, "Dam bursts"], "5words") == [1300]


def test_a_long_story_gets_an_entry_for_each_of_its_moments():
    posts = planted(0)
    summary = mbsum.run(posts, detector="none", ranker="centroid", budget="4posts")
    episode = {post["id"]: post["episode"] for post in posts}
    assert [episode[entry.id] for entry in summary.entries] == [f"episode {n}" for n in range(4)]


@pytest.mark.parametrize("budget", ["12posts", "24posts"])
def test_a_larger_budget_drops_no_notable_moment(budget):
    posts = planted(0, episodes=12, size=25, chatter=3000, days=60)
    episode = {post["id"]: post["episode"] for post in posts}
    told = {episode[entry.id] for entry in mbsum.run(posts, budget=budget).entries}
    assert told >= {f"episode {n}" for n in range(12)}


REVISED = [
    "Thirty passengers hurt as ferry runs aground",
    *(f"{place} closed" for place in ("School", "Road", "Pier", "Market", "Library", "Zoo")),
    "Police lower the count of ferry passengers hurt from 30 to 12",
    *(f"{animal} spotted" for animal in ("Otter", "Heron", "Badger", "Puffin")),
]


def test_a_figure_is_followed_by_its_revision():
    assert compose(CoverageComposer(score_weight=100), REVISED, "2posts", [0] * len(REVISED)) == [
        0,
        7,
    ]


@pytest.mark.parametrize("budget", ["1posts", "15words"])
def test_a_claim_is_left_out_if_its_correction_would_not_fit(budget):
    chosen = compose(CoverageComposer(score_weight=100), REVISED, budget, [0] * len(REVISED))
    assert chosen
    assert 0 not in chosen


def test_a_later_post_that_merely_repeats_a_figure_is_no_revision():
    texts = [
        *REVISED[:7],
        "Ferry passengers hurt: crews from thirty boats, 12 divers",
        *REVISED[8:],
    ]
    assert compose(CoverageComposer(score_weight=100), texts, "2posts", [0] * len(texts))[1] != 7
