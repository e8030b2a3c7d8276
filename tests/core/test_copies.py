import pytest
from hypothesis import given
from hypothesis import strategies as st

import mbsum
from streams import corpus_of, records

CLAIM = "Police say 3 dead after a crane fell on the market hall"


@pytest.mark.parametrize(
    "copy",
    [
        f"RT @desk: {CLAIM}",
        f"RT @one: RT @desk: {CLAIM}",
        CLAIM.upper() + "!!! 😱",
        f"BREAKING: {CLAIM} https://news.example/a",
        f"{CLAIM} via @desk",
        f"@friend {CLAIM} #crane #news",
        CLAIM.replace("crane", "#crane"),
        f"RT @desk: {CLAIM[:-9]}…",
        f"RT @desk: {CLAIM[:-9]} ...",
    ],
)
def test_decoration_makes_a_copy(copy):
    assert corpus_of(CLAIM, copy).copies.tolist() == [2]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (CLAIM, CLAIM.replace("3", "30")),
        (CLAIM, CLAIM.replace("say", "deny")),
        (CLAIM, CLAIM.replace("say", "did not say")),
        (CLAIM, f"FALSE: {CLAIM}"),
        (CLAIM, f"{CLAIM} #hoax"),
        (CLAIM, f"{CLAIM}?"),
        ("Shares move -3% at the open", "Shares move +3% at the open"),
        ("Output fell by 1.5 tonnes", "Output fell by 15 tonnes"),
        ("Flood warning issued for #Leeds", "Flood warning issued for #York"),
        ("@north has left the league", "@south has left the league"),
        ("It is −5 degrees tonight", "It is 5 degrees tonight"),
        ("Turnout was >50% there", "Turnout was <50% there"),
        ("A loan of ¥500 million", "A loan of ₹500 million"),
        ("Prices 📈 5% today", "Prices 📉 5% today"),
        (CLAIM, f"{CLAIM} #unconfirmed"),
        ("Rovers beat United", "United beat Rovers"),
        (
            "The toll of the fire at the mill is now 3...",
            "The toll of the fire at the mill is now 30",
        ),
        ("https://a.example/1", "https://a.example/2"),
    ],
)
def test_a_changed_meaning_does_not(one, other):
    assert corpus_of(one, other).copies.tolist() == [1, 1]


def test_the_first_author_is_credited_with_the_whole_count():
    posts = records(
        {"text": CLAIM, "author": "desk"},
        {"text": f"{CLAIM} https://x.example", "author": "copycat", "likes": 9000},
        {"text": "RT @desk: Police say…", "author": "fan", "repost_of": "p0"},
    )
    (entry,) = mbsum.run(posts[::-1]).entries
    assert (entry.id, entry.author, entry.reposted_by, entry.copies) == ("p0", "desk", None, 3)


def test_without_the_original_a_whole_repost_stands_in_and_credits_its_author():
    posts = records(
        {"text": f"RT @desk: {CLAIM[:40]}…", "author": "early"},
        {"text": f"RT @desk: {CLAIM}", "author": "late"},
    )
    (entry,) = mbsum.run(posts).entries
    assert (entry.id, entry.author, entry.reposted_by) == ("p1", "desk", "late")


def test_reposts_in_a_cycle_are_survived():
    corpus = corpus_of({"text": "one", "repost_of": "p1"}, {"text": "two", "repost_of": "p0"})
    assert corpus.copies.sum() == 2


@given(
    st.lists(st.lists(st.sampled_from(["fire", "not", "3", "30", "mill"]), min_size=1), min_size=1)
)
def test_plain_texts_fold_exactly_when_they_are_equal(posts):
    texts = [" ".join(words) for words in posts]
    first_seen = list(dict.fromkeys(texts))
    corpus = corpus_of(*texts)
    assert corpus.text_of.tolist() == [first_seen.index(text) for text in texts]
    assert corpus.leads.tolist() == [texts.index(text) for text in first_seen]


def test_a_cut_post_never_stands_in_for_the_whole_one():
    whole = f"{CLAIM}, and reports of a second collapse near the main railway station are false"
    corpus = corpus_of(f"{whole[:110]}… https://a.example", whole)
    assert corpus.leads.tolist() == [1]


def test_a_cut_repost_joins_neither_of_two_endings():
    opening = "The harbour office has confirmed that the pilot is"
    corpus = corpus_of(f"{opening} dead", f"{opening} not hurt", f"RT @desk: {opening}…")
    assert corpus.copies.tolist() == [1, 1, 1]


def test_rival_tags_on_a_few_words_are_the_news():
    order = "Evacuation order now in effect"
    assert corpus_of(order, f"{order} #Leeds", f"{order} #York").copies.tolist() == [1, 1, 1]
