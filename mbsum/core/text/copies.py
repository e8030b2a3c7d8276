"""Folding reposts and near-copies into one text.

Two posts are copies if they differ only in decoration: letter case, punctuation, emoji, links, a
repost prefix, "BREAKING", "via @name", a cut end, or hashtags and mentions added around the
other's words. One changed word keeps them apart, because it may be the figure or the "not".
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from mbsum.core.arrays import Bools, Ints, follow, read_only
from mbsum.core.posts import Posts
from mbsum.core.text.links import LINK_PATTERN
from mbsum.core.text.tokens import TokenKind, Tokens
from mbsum.core.text.wordlists import DENIAL

REPOST_PREFIX = r"^\s*(?i:RT) ?@([\w.@-]*\w):?\s*"
CUT_END = rf"\s*(?:…|\.\.\.)\s*(?:{LINK_PATTERN}\s*)?$"
_NESTED_PREFIXES = rf"^(?:{REPOST_PREFIX[1:]})+"
_LABEL = r"^\W*(?i:breaking(?: news)?|just in|update|urgent)\s*[:|!–—-]+\s*"
_CREDIT = r"(?i:via) @\w+\W*$"
_SHORTEST_CUT_POST = 100  # A shorter one ends in dots for effect, unless it is a repost.
_SHORTEST_STEM = 30
_SHORTEST_CORE, _TELLING_CORE = 3, 8
_BATCH = 10_000
_BASE = 0x9E3779B97F4A7C15


@dataclass(frozen=True, eq=False)
class Copies:
    text_of: Ints
    """Each post's text. Texts are numbered in the order of their leads."""
    leads: Ints
    """The post that stands for each text: the first to say it in full."""
    counts: Ints
    """How many posts share each text, the lead included."""


def fold_copies(posts: Posts, reposted: Ints) -> tuple[Copies, Tokens]:
    """Group the posts, and tokenise each group's lead.

    ``reposted`` is the row of the post that each one reposts, or -1.
    """
    frame = _bodies(posts)
    body_of, first_use = _number(frame["body"])
    bodies = frame["body"].gather(first_use)
    tokens = Tokens.of(bodies.str.replace(_LABEL, "").str.replace(_CREDIT, ""))
    keys = _keys(tokens)[body_of]

    rows = np.arange(len(posts))
    keys = keys[follow(np.where(reposted >= 0, reposted, rows))]
    leads = (
        frame.with_columns(key=keys, row=rows, has_original=reposted >= 0, time=posts["time"])
        .sort(
            "has_original",
            pl.col("is_cut") & (pl.col("is_repost") | pl.col("was_completed")),
            "time",
            "is_repost",
            "row",
            nulls_last=True,
        )
        .unique("key", keep="first")
        .sort("row")
    )
    text_of = pl.Series(keys).replace_strict(leads["key"], np.arange(leads.height)).to_numpy()
    lead_rows = leads["row"].to_numpy()
    copies = Copies(read_only(text_of), read_only(lead_rows), read_only(np.bincount(text_of)))
    return copies, tokens.take(body_of[lead_rows])


def _bodies(posts: Posts) -> pl.DataFrame:
    """Each post's words without the repost prefix, made whole where another post has the rest."""
    text, body = pl.col("text"), pl.col("body")
    is_repost = pl.col("original_author").is_not_null() | pl.col("repost_of").is_not_null()
    could_be_cut = is_repost | (text.str.len_chars() >= _SHORTEST_CUT_POST)
    frame = posts.frame.select(
        body=text.str.replace(_NESTED_PREFIXES, ""),
        is_repost=is_repost,
        is_cut=could_be_cut & text.str.contains(CUT_END),
    )
    stems = (
        frame.filter("is_cut")
        .select(body.unique())
        .with_columns(stem=body.str.replace(CUT_END, ""))
        .filter(pl.col("stem").str.len_chars() >= _SHORTEST_STEM)
    )
    if stems.is_empty():
        return frame.with_columns(was_completed=False)
    openings = stems["stem"].str.head(_SHORTEST_STEM).implode()
    whole = frame.filter(~pl.col("is_cut"), body.str.head(_SHORTEST_STEM).is_in(openings))["body"]
    completed = _completed(stems["stem"], whole)
    is_longer = body.is_in(stems["body"].filter(completed != stems["stem"]).implode())
    return frame.with_columns(
        body=pl.when("is_cut").then(body.replace(stems["body"], completed)).otherwise(body),
        was_completed=pl.col("is_cut") & is_longer,
    )


def _completed(stems: pl.Series, whole: pl.Series) -> pl.Series:
    """Each stem's continuation, or the stem itself if it has none or they disagree."""
    # In sorted order, the texts that continue a stem come straight after it.
    pool = pl.concat([whole, stems]).unique().sort()
    is_continued = pl.first().shift(-1).str.starts_with(pl.first())
    continued = pool.to_frame().select(is_continued).to_series() & ~pool.is_in(whole.implode())
    ends = follow(np.arange(len(pool)) + continued.fill_null(False).to_numpy())
    rivals = pl.DataFrame(
        {
            "stem": stems,
            "first": pool.gather(ends[pool.search_sorted(stems).to_numpy()]),
            "last": pool.gather(pool.search_sorted(stems + chr(0x10FFFF)) - 1),
        }
    )
    first, last = (pl.col(end).str.replace(r"(?s)\W*https?:.*", "") for end in ("first", "last"))
    return rivals.select(pl.when(last == first).then("first").otherwise("stem")).to_series()


def first_rows(values: pl.Series) -> Ints:
    """The row in which each value first appears. A missing value appears only in its own row."""
    row, value = pl.col("index"), pl.col("value")
    first = pl.when(value.is_null()).then(row).otherwise(row.min().over(value))
    return read_only(values.to_frame("value").with_row_index().select(first).to_series().to_numpy())


def _number(values: pl.Series) -> tuple[Ints, Ints]:
    """Number the distinct values by first appearance, and say where each first appears."""
    first = first_rows(values)
    is_first = first == np.arange(len(values))
    return (np.cumsum(is_first) - 1)[first], np.flatnonzero(is_first)


def _keys(tokens: Tokens) -> Ints:
    """A number per text that only its copies share."""
    spellings = tokens.vocabulary.str.strip_prefix("#").rank("dense").to_numpy()
    codes = np.random.default_rng(0).integers(2**64, size=len(spellings) + 1, dtype=np.uint64)
    denies = tokens.are(TokenKind.HASHTAG) & tokens.vocabulary.str.contains(DENIAL).to_numpy()
    is_tag = tokens.are(TokenKind.HASHTAG, TokenKind.MENTION) & ~denies
    is_word, codes = ~tokens.are(TokenKind.LINK), codes[spellings]

    # In batches whose arrays stay in the processor's cache.
    batches = np.array_split(np.arange(len(tokens)), 1 + len(tokens) // _BATCH)
    parts = (part.filter(is_word[part.ids]) for part in map(tokens.take, batches))
    hashes = pl.concat(_hashes(part, codes, is_tag) for part in parts).with_row_index()

    # Posts without words, such as a bare link, are copies only if they are identical.
    hashes = hashes.with_columns(pl.col("whole").fill_null(pl.col("index").cast(pl.UInt64)))
    # Added tags are decoration only if the bare words were posted too. Otherwise they may be the
    # news: "Floods in #Leeds" and "Floods in #York". So may rival tags on just a few words.
    whole, core = pl.col("whole"), pl.col("core")
    folding = hashes.filter(core != whole, core.is_in(hashes["whole"].implode())).filter(
        (pl.col("size") >= _TELLING_CORE) | (whole.n_unique().over(core) == 1)
    )
    return hashes["whole"].scatter(folding["index"], folding["core"]).to_numpy()


def _hashes(words: Tokens, codes: Ints, is_tag: Bools) -> pl.DataFrame:
    """Hashes of each ``whole`` text, and of its ``core`` between opening and closing tags."""
    # A polynomial hash modulo 2⁶⁴, whose running sums give the hash of any stretch of a text.
    places = np.arange(len(words.ids)) - np.repeat(words.offsets[:-1], words.lengths)
    longest = int(words.lengths.max())
    sums = np.zeros(len(words.ids) + 1, np.uint64)
    np.cumsum(codes[words.ids] * _powers(_BASE, longest)[places], out=sums[1:])
    shift_back = _powers(pow(_BASE, -1, 2**64), longest)

    def column(texts: Ints, values: Ints) -> pl.Series:
        return pl.repeat(None, len(words), dtype=pl.UInt64, eager=True).scatter(texts, values)

    def hashed(starts: Ints, stops: Ints) -> Ints:
        return (sums[stops] - sums[starts]) * shift_back[places[starts]]

    worded = np.flatnonzero(words.lengths)
    plain = np.flatnonzero(~is_tag[words.ids])
    bounds = np.searchsorted(plain, words.offsets)
    cored = np.flatnonzero(np.diff(bounds) >= _SHORTEST_CORE)
    starts, stops = plain[bounds[cored]], plain[bounds[cored + 1] - 1] + 1
    return pl.DataFrame(
        {
            "whole": column(worded, hashed(words.offsets[worded], words.offsets[worded + 1])),
            "core": column(cored, hashed(starts, stops)),
            "size": column(cored, stops - starts),
        }
    )


def _powers(base: int, count: int) -> Ints:
    return np.uint64(base) ** np.arange(count, dtype=np.uint64)
