import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mbsum.plugin.bundled.composers import BestPerEpisode, TopPosts
from mbsum_editor.composer.content import ContentObjective
from mbsum_editor.composer.penalties import penalties
from mbsum_editor.composer.timeline import NO_REPORT

import mbsum
from mbsum.plugin.selection import Selection
from mbsum_editor.composer.coverage import CoverageComposer
from streams import corpus_of, planted, truth_of

COMPOSERS = [CoverageComposer(), TopPosts(), BestPerEpisode()]


def compose(composer, texts, budget, labels=None, groups=None):
    """The chosen rows, where earlier posts score higher."""
    corpus = corpus_of(*texts)
    episodes = mbsum.Episodes.from_labels(corpus, labels or [-1] * len(texts))
    scores = mbsum.Scores(-np.arange(len(texts), dtype=float), groups)
    picks = composer.compose(corpus, episodes, scores, mbsum.Budget.parse(budget))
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
    assert compose(composer, [claim, claim.replace("3", "four")], "2posts") == [0, 1]
    assert compose(composer, [claim, claim.replace("3", "30")], "2posts") == [0, 1]
    assert compose(composer, [claim, claim.replace("say", "did not say")], "2posts") == [0, 1]


def retellings():
    """Two reports of one speech that share a single word, and the posts that link them."""
    first, second = "Mayor condemns cowardly arson", "Mayor vows swift justice"
    links = [
        f"Mayor condemns cowardly arson, vows swift justice {a}{b}" for a in "bcd" for b in "fghk"
    ]
    return first, second, links


def test_top_skips_a_paraphrase_that_shares_few_words():
    first, second, links = retellings()
    assert compose(TopPosts(), [first, second, "Pier closed", *links], "2posts") == [0, 2]
    assert compose(TopPosts(too_similar=1), [first, second, *links], "2posts") == [0, 1]


@pytest.mark.parametrize("news", ["{} for 12", "Not true: {}"])
def test_a_paraphrase_with_a_new_figure_or_a_denial_is_kept(news):
    first, second, links = retellings()
    assert compose(TopPosts(), [first, news.format(second), *links], "2posts") == [0, 1]


def test_top_keeps_similar_posts_when_there_is_room_for_all():
    texts = ["Mill fire spreads north", "Mill fire closes school", "Pier shut"]
    assert compose(TopPosts(too_similar=0.5), texts, "2posts") == [0, 2]
    assert compose(TopPosts(too_similar=0.5), texts, "3posts") == [0, 1, 2]


def test_one_neighbour_in_common_makes_no_paraphrase():
    texts = ["Mill fire spreads", "River flood rises", "Photos show mill, river, town and crowds"]
    assert compose(TopPosts(), texts, "2posts") == [0, 1]


def test_a_running_count_does_not_fill_the_summary():
    ticks = [f"River level at the old mill gauge near Thorn bridge reads {n} cm" for n in range(9)]
    others = [f"{word} closed" for word in ("school", "road", "pier", "shop", "park", "zoo")]
    rows = compose(TopPosts(too_similar=0.4), ticks + others, "8posts")
    assert sum(row < 9 for row in rows) == 2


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
    rows = [p.row for p in composer.compose(corpus, episodes, scores, mbsum.Budget(5, "posts"))]
    assert sorted(labels[rows]) == [0, 1, 2, 3, 4]


def test_coverage_follows_a_rumour_with_its_denial():
    rumour = ["Reservoir dam leaking tonight"] * 5
    others = ["Mill fire spreads", "Reservoir dam rumour is false, engineers state", "Tea", "Cake"]
    texts = [*rumour, *[others[0]] * 3, *others[1:]]
    assert compose(CoverageComposer(), texts, "2posts") == [0, 8]


def test_coverage_spreads_over_a_rankers_groups():
    texts = [f"{word} closed" for word in ("school", "road", "pier", "shop", "park", "zoo", "inn")]
    assert compose(CoverageComposer(), texts, "2posts") == [0, 1]
    assert compose(CoverageComposer(), texts, "2posts", groups=np.array([0, 0, 1, 1, 1, 1, 1])) == [
        0,
        2,
    ]


def test_coverage_gains_are_those_of_facility_location():
    corpus = mbsum.Corpus(mbsum.read(planted(1, 2, 15, 15)))
    texts = np.arange(len(corpus.leads))
    selection = Selection(corpus, texts, mbsum.Budget(9, "posts"), 1)
    selection.take(3)
    aim = ContentObjective(corpus, selection, np.ones(len(texts)), np.zeros(len(texts)), 9)
    cosines = (corpus.tfidf @ corpus.tfidf.T).toarray()
    for chosen in (17, 30):
        aim.take(chosen)
    covered = cosines[:, [3, 17, 30]].max(axis=1, keepdims=True)
    assert aim._gains == pytest.approx(aim._weights @ np.maximum(cosines - covered, 0), abs=1e-5)


@pytest.mark.parametrize(
    "best", [{"text": "Incendio en el molino", "lang": "es"}, "@friend mill fire spreading"]
)
def test_coverage_prefers_a_post_that_its_reader_can_follow(best):
    others = [{"text": f"{word} closed", "lang": "en"} for word in ("School", "Road", "Pier")]
    assert compose(CoverageComposer(), [best, *others], "1posts") == [1]


@pytest.mark.parametrize("composer", COMPOSERS)
def test_a_flood_of_near_duplicates_does_not_empty_the_summary(composer):
    flood = [f"Win big with @user{n} at the lucky casino tonight" for n in range(1300)]
    others = [post["text"] for post in planted(0, episodes=0, chatter=50)]
    assert len(compose(composer, flood + others, "10posts")) == 10


@pytest.mark.parametrize("composer", COMPOSERS)
def test_a_tight_budget_finds_the_one_post_that_fits(composer):
    long = [post["text"] for post in planted(0, episodes=0, chatter=1300)]
    assert compose(composer, [*long, "Dam bursts"], "5words") == [1300]


def test_coverage_prefers_the_wording_that_reports_share():
    shared = [f"red warning issued for {place}" for place in ("harbour", "valley", "island")]
    assert compose(
        CoverageComposer(score_weight=0), ["issued warning red moor", *shared], "1posts"
    ) != [0]


def test_a_long_story_gets_an_entry_for_each_of_its_moments():
    posts = planted(0)
    summary = mbsum.run(posts, detector="none", ranker="centroid", budget="4posts")
    episode = {post["id"]: post["episode"] for post in posts}
    assert [episode[entry.id] for entry in summary.entries] == [f"episode {n}" for n in range(4)]


@pytest.mark.parametrize("budget", ["12posts", "30posts", "100posts"])
def test_a_larger_budget_drops_no_notable_moment(budget):
    posts = planted(0, episodes=12, size=25, chatter=3000, days=60)
    episode = {post["id"]: post["episode"] for post in posts}
    told = {episode[entry.id] for entry in mbsum.run(posts, budget=budget).entries}
    assert told >= {f"episode {n}" for n in range(12)}


def test_a_moment_is_told_by_a_report_rather_than_a_preview():
    posts = planted(0, episodes=1)

    def choice():
        return mbsum.run(posts, ranker="centroid", budget="1posts").entries[0].id

    best = next(post for post in posts if post["id"] == choice())
    best["text"] = "Ahead of " + best["text"]
    assert choice() != best["id"]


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
    assert chosen[0] == 1


def test_a_later_post_that_merely_repeats_a_figure_is_no_revision():
    texts = [
        *REVISED[:7],
        "Ferry passengers hurt: crews from thirty boats, 12 divers",
        *REVISED[8:],
    ]
    assert compose(CoverageComposer(score_weight=100), texts, "2posts", [0] * len(texts)) == [0, 1]


@pytest.mark.parametrize(
    ("text", "is_report"),
    [
        ("Bridge closed due to flooding", True),
        ("I-95 shut near Portland, ME", True),
        ("Terremoto, i morti sono sette", True),
        ("What to expect from the budget", False),
        ("I'm stuck on the bridge", False),
        ("Hearing that the dam has gone", False),
    ],
)
def test_what_counts_as_a_report(text, is_report):
    assert pl.Series([text]).str.contains(NO_REPORT).item() != is_report


def test_an_advertisement_recurs_and_news_does_not():
    posts = planted(0, episodes=0, chatter=300)
    posts.sort(key=lambda post: post["time"])
    for post in posts[::50]:
        post["text"] = "Cheap car hire at the airport"
    for post in posts[101:107]:
        post["text"] = "Fire closes the airport road"
    corpus = mbsum.Corpus(mbsum.read(posts))
    advertisement, news = penalties(corpus, corpus.text_of[[0, 101]])
    assert advertisement > news == 0
