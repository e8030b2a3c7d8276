"""A made-up stream of any length, in which more posts bring more words and accounts."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import product

import numpy as np
import polars as pl

START, DAYS = datetime(2024, 1, 1, tzinfo=UTC), 100
REPOST_SHARE, _MOST_IN_EVENTS = 0.3, 0.3
EVENTS = np.geomspace(10_000, 100, 30)
"""The posts of each planted event. A longer stream has the same events amid more chatter."""
_PART, _BATCH = 500_000, 20_000
_STOP_WORDS = pl.Series(["the", "to", "and", "of", "a", "in", "is", "for", "on", "we", "it", "at"])
_SYLLABLES = pl.Series(map("".join, product("bdfgklmnprtvz", "aiou")), dtype=pl.String)
_COMMON_WORDS, _OWN_WORDS = 10_000, 12
_FORM_SHARES = (40, 40, 7, 6, 3, 2, 2)
"""In a hundred tokens: plain words, stop words, hashtags, names, mentions, figures and links."""


def generate(size: int, seed: int = 0) -> Iterator[pl.DataFrame]:
    """Parts of a stream. Each post has a ``relevance`` and an ``episode``, which opens its id.

    Words have a long tail, as in Zipf's law, so the vocabulary keeps growing. An event is a burst
    of posts that take a third of their words from a dozen of its own.
    """
    rng, lexicon = np.random.default_rng(seed), _lexicon(2 * _COMMON_WORDS + size // 5)
    onsets = rng.uniform(0, DAYS, len(EVENTS))
    shares = EVENTS / max((1 - REPOST_SHARE) * size, EVENTS.sum() / _MOST_IN_EVENTS)
    for first in range(0, size, _PART):
        part = _part(min(_PART, size - first), size // 2, shares, onsets, lexicon, rng)
        yield part.with_columns(
            pl.format("{}-{}", "episode", pl.col(name) + first).alias(name)
            for name in ("id", "repost_of")
        )


def events_found(summary: dict) -> tuple[set[str], set[int]]:
    """The events that have an entry, and those whose own words lead an episode's key terms."""
    told = {entry["id"].partition("-")[0] for entry in summary["entries"]} - {"background"}
    own_words = _spelled(_COMMON_WORDS + np.arange(len(EVENTS) * _OWN_WORDS))
    event_of = {word: number // _OWN_WORDS for number, word in enumerate(own_words)}
    leading = (episode["terms"][0] for episode in summary["episodes"] if episode["terms"])
    return told, {event_of[word] for term in leading if (word := term.strip("#")) in event_of}


def _part(
    size: int,
    accounts: int,
    shares: np.ndarray,
    onsets: np.ndarray,
    lexicon: pl.Series,
    rng: np.random.Generator,
) -> pl.DataFrame:
    count = size - int(REPOST_SHARE * size)
    episodes = rng.choice(len(shares) + 1, count, p=[1 - shares.sum(), *shares]) - 1
    days = np.where(
        episodes < 0, rng.uniform(0, DAYS, count), onsets[episodes] + rng.gamma(1.5, 0.3, count)
    )
    batches = np.array_split(episodes, 1 + count // _BATCH)
    originals = pl.DataFrame(
        {
            "text": pl.concat(_texts(batch, lexicon, rng) for batch in batches),
            "day": days,
            "author": "user_" + _spelled(_skewed(accounts, count, rng)),
            "reposts": rng.zipf(2.2, count) - 1,
            "episode": pl.Series(episodes).cast(pl.String).replace("-1", "background"),
            "relevance": np.where(episodes < 0, "irrelevant", rng.choice(["ok", "vital"], count)),
        }
    ).with_row_index("id")
    reposts = originals[_skewed(count, size - count, rng)].with_columns(
        id=pl.int_range(count, size, dtype=pl.UInt32),
        text=pl.format("RT @{}: {}", "author", "text"),
        day=pl.col("day") + rng.exponential(0.1, size - count),
        author="user_" + _spelled(_skewed(accounts, size - count, rng)),
        repost_of="id",
    )
    time = START + pl.duration(seconds=(pl.col("day") * 86_400).cast(pl.Int64))
    posts = pl.concat([originals, reposts], how="diagonal").with_columns(time=time)
    return posts.sort("time", "id").drop("day")


def _lexicon(size: int) -> pl.Series:
    """Every word in the first form of `_FORM_SHARES`, then in the second, and so on."""
    ranks = np.arange(size)
    word = _spelled(ranks)
    stop_word = _STOP_WORDS[ranks % len(_STOP_WORDS)]
    figure = pl.Series(ranks % 2000).cast(pl.String)
    name, link = word.str.to_titlecase() + ",", "https://example.org/" + word
    return pl.concat([word, stop_word, "#" + word, name, "@" + word, figure, link], rechunk=True)


def _texts(episodes: np.ndarray, lexicon: pl.Series, rng: np.random.Generator) -> pl.Series:
    post = np.repeat(np.arange(len(episodes)), rng.integers(6, 45, len(episodes)))
    words = len(lexicon) // len(_FORM_SHARES)
    usual = (200 * rng.pareto(0.6, len(post)) % words).astype(np.int64)
    own = _COMMON_WORDS + episodes[post] * _OWN_WORDS + usual % _OWN_WORDS
    is_own = (episodes[post] >= 0) & (rng.random(len(post)) < 1 / 3)
    form = rng.choice(np.repeat(np.arange(len(_FORM_SHARES)), _FORM_SHARES), len(post))
    tokens = lexicon[form * words + np.where(is_own, own, usual)].to_frame("token")
    by_post = tokens.group_by(pl.Series("post", post).set_sorted(), maintain_order=True)
    return by_post.agg("token")["token"].list.join(" ")


def _spelled(numbers: np.ndarray) -> pl.Series:
    """A different word for each number, of two syllables or more."""
    base = len(_SYLLABLES)
    places = (numbers + base) // base ** np.arange(5)[:, None]
    syllables = (pl.when(pl.Series(place > 0)).then(_SYLLABLES[place % base]) for place in places)
    return pl.select(pl.concat_str(syllables, ignore_nulls=True)).to_series()


def _skewed(choices: int, count: int, rng: np.random.Generator) -> np.ndarray:
    """Numbers below ``choices``, of which the low ones are by far the commonest."""
    return (choices * rng.random(count) ** 3).astype(np.int64)
