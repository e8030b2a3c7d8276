"""Streams that are not in English."""

import random
from datetime import timedelta

import polars as pl
import pytest

import mbsum
from exports import TIME
from mbsum.core.budget import count_words

pytestmark = pytest.mark.usefixtures("shallow_judge")

# Two stories' words, and words of grammar.
LANGUAGES = {
    "es": (
        "terremoto sismo edificios heridos rescate escombros",
        "elecciones votos candidato urnas partido campaña",
        "con son también cuando todos tiene de la",
    ),
    "ar": (
        "زلزال ضحايا إنقاذ أنقاض مباني هزة",
        "انتخابات أصوات مرشح صناديق حزب حملة",
        "في من على هذا التي بعد",
    ),
    "zh": (
        "地震 救援 倒塌 伤亡 废墟 灾区",
        "选举 投票 候选 政党 竞争 总统",
        "的 了 是 在 我们 已经",
    ),
}


def stream(code):
    rng, (*stories, grammar) = random.Random(0), (words.split() for words in LANGUAGES[code])
    for number in range(400):
        story = number % 2
        words = rng.sample(stories[story], 4) + rng.sample(grammar, 3)
        rng.shuffle(words)
        time = TIME + timedelta(days=3 * story, hours=rng.expovariate(0.3))
        yield {"id": number, "time": time, "text": ("" if code == "zh" else " ").join(words)}


@pytest.mark.parametrize("code", LANGUAGES)
def test_terms_are_the_words_that_carry_meaning(code):
    corpus = mbsum.Corpus(mbsum.read(stream(code)))
    assert corpus.tokens.language == code
    assert set(corpus.terms.names) == set(" ".join(LANGUAGES[code][:2]).split())


@pytest.mark.parametrize("code", LANGUAGES)
def test_stories_become_episodes_and_the_budget_holds(code):
    summary = mbsum.run(stream(code), ranker="centroid", budget="30words")
    stories = [set(words.split()) for words in LANGUAGES[code][:2]]
    told = {
        [set(e.terms[:3]) <= story for story in stories].index(True) for e in summary.episodes.items
    }
    assert told == {0, 1}
    assert 2 <= len(summary.entries) <= 5


def words(*texts):
    tokens = mbsum.Tokens.of(pl.Series(texts))
    ids = tokens.take(pl.Series([0]).to_numpy()).ids
    return [tokens.vocabulary[int(i)] for i in ids if tokens.kinds[i] != mbsum.TokenKind.STOP_WORD]


def test_a_stop_word_of_another_language_is_a_word_in_english():
    assert words("My son will die in the war", *["con el que la de los"] * 2) == [
        "son",
        "die",
        "war",
    ]


def test_lists_spare_the_words_of_news():
    news = ["fire", "found", "two", "back", "won", "help", "down"]
    assert words(f"They've said it isn't {' '.join(news)}") == news


def test_a_minority_languages_stop_words_are_known_by_their_company():
    english = ["The war is over and they are home"] * 30
    assert words("Die Brücke ist nicht mehr da und war alt", *english) == [
        "brücke",
        "mehr",
        "war",
        "alt",
    ]


SENTENCES = {
    "en": "The ferry is cancelled this morning because of the fog",
    "pl": "Prom jest dziś rano odwołany z powodu gęstej mgły",
    "sv": "Färjan är inställd i dag på grund av dimman",
    "fi": "Lautta on peruttu tänä aamuna sumun vuoksi",
}


@pytest.mark.parametrize("code", SENTENCES)
def test_unlabelled_posts_are_identified(code):
    posts = [{"text": text} for text in SENTENCES.values()]
    assert mbsum.read(posts, lang=code)["text"].to_list() == [SENTENCES[code]]


def test_a_language_may_be_given_by_name():
    labels = ["English", "eng", "['en']", "en-GB", "Español", "Suomi"]
    posts = [{"id": n, "text": SENTENCES["fi"], "lang": label} for n, label in enumerate(labels)]
    assert mbsum.read(posts, lang="english")["id"].to_list() == ["0", "1", "2", "3"]
    assert mbsum.read(posts, lang="es,fi")["id"].to_list() == ["4", "5"]


def test_scripts():
    assert words("#地震#救援 http://t.example/x", "救援")[:2] == ["#地震", "救援"]
    assert words("東京でニュースがありました") == ["東京", "ニュース"]
    assert words("زِلْزَال زلـــزال") == ["زلزال", "زلزال"]


def test_words_without_spaces_stay_whole():
    assert words("消防車と渡し船が消えている") == ["消防車", "渡し船", "消え"]
    assert words("武汉的疫情") == ["武汉", "疫情"]
    assert words("สะพานและโรงเรียน") == ["สะพาน", "โรงเรียน"]


def test_forms_of_a_word_are_one_term_in_the_streams_language():
    posts = [*stream("es"), {"text": "inundación"}, {"text": "inundaciones"}, {"text": "inundado"}]
    names = mbsum.Corpus(mbsum.read(posts)).terms.names
    assert names.str.starts_with("inund").sum() == 1


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Él llegó ツ https://t.example/x", 3),
        ("大桥因洪水关闭，请绕行", 5),
        ("大 桥 关", 3),
        ("https://t.example/x大桥关闭", 0),
        ("สะพานปิดแล้ว", 3),
    ],
)
def test_a_text_without_spaces_costs_its_words_and_never_less_than_its_tokens(text, count):
    assert count_words(text) == count
