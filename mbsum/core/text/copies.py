"""Folding reposts and near-copies into one text.

Two posts are copies if they differ only in decoration: letter case, punctuation, emoji, links, a
repost prefix, "BREAKING", "via @name", a cut end, or hashtags and mentions added around the
other's words. One changed word keeps them apart, because it may be the figure or the "not".
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from mbsum.core.arrays import Bools, Ints, follow, read_only
from mbsum.core.compiling import compiled
from mbsum.core.numbering import MIXER, numbered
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
    is_repost = posts["repost_of"].is_not_null().to_numpy()
    is_repost = is_repost | posts["original_author"].is_not_null().to_numpy()
    bodies, is_partial = _bodies(posts["text"].rechunk(), is_repost)
    body_of, first_use = numbered(bodies.hash().to_numpy())
    tokens = Tokens.of(_without(_without(bodies.gather(first_use), _LABEL), _CREDIT))
    rows = np.arange(len(posts))
    group_of, _ = numbered(_keys(tokens)[body_of][follow(np.where(reposted >= 0, reposted, rows))])

    times = posts["time"].rle_id().to_numpy()
    best_first = np.lexsort((is_repost, times, is_partial, reposted >= 0))
    leads = np.sort(best_first[numbered(group_of[best_first])[1]])
    text_of = np.argsort(group_of[leads])[group_of]
    copies = Copies(read_only(text_of), read_only(leads), read_only(np.bincount(text_of)))
    return copies, tokens.take(body_of[leads])


def _without(texts: pl.Series, pattern: str) -> pl.Series:
    """Unlike a plain replace, this copies only the texts that match."""
    rows = texts.str.contains(pattern).arg_true()
    if rows.is_empty():
        return texts
    return texts.clone().scatter(rows, texts.gather(rows).str.replace(pattern, ""))


def _bodies(texts: pl.Series, is_repost: Bools) -> tuple[pl.Series, Bools]:
    """Each post's words without the repost prefix, made whole where another post has the rest.

    Also which posts are known to hold only a part of their text.
    """
    bodies, is_partial = _without(texts, _NESTED_PREFIXES), np.zeros(len(texts), bool)
    cut = texts.str.contains(CUT_END).arg_true().to_numpy()
    lengths = texts.gather(cut).str.len_chars().to_numpy()
    cut = cut[is_repost[cut] | (lengths >= _SHORTEST_CUT_POST)]
    if not len(cut):
        return bodies, is_partial
    is_partial[cut] = is_repost[cut]
    body_of, first_use = numbered(bodies.gather(cut).hash().to_numpy())
    stems = bodies.gather(cut[first_use]).str.replace(CUT_END, "")
    is_long = (stems.str.len_chars() >= _SHORTEST_STEM).to_numpy()
    if not is_long.any():
        return bodies, is_partial
    stems = stems.filter(is_long)
    may_continue = bodies.str.head(_SHORTEST_STEM).is_in(stems.str.head(_SHORTEST_STEM).implode())
    completed = _completed(stems, bodies.filter(may_continue.scatter(cut, False)))
    rows, stem_of = cut[is_long[body_of]], (np.cumsum(is_long) - 1)[body_of[is_long[body_of]]]
    is_partial[rows] |= (completed != stems).to_numpy()[stem_of]
    return bodies.clone().scatter(rows, completed.gather(stem_of)), is_partial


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


def _keys(tokens: Tokens) -> Ints:
    """A number per text that only its copies share."""
    codes = tokens.vocabulary.str.strip_prefix("#").hash().to_numpy().copy()
    denies = tokens.are(TokenKind.HASHTAG) & tokens.vocabulary.str.contains(DENIAL).to_numpy()
    is_tag = tokens.are(TokenKind.HASHTAG, TokenKind.MENTION) & ~denies
    codes[tokens.are(TokenKind.LINK)] = 0
    wholes, cores, sizes = _hashes(tokens.ids, tokens.offsets, codes, is_tag)

    # Added tags are decoration only if the bare words were posted too. Otherwise they may be the
    # news: "Floods in #Leeds" and "Floods in #York". So may rival tags on just a few words.
    tagged = np.flatnonzero(cores != wholes)
    numbers, firsts = numbered(np.append(wholes, cores[tagged]))
    tagged = tagged[firsts[numbers[len(wholes) :]] < len(wholes)]
    core_of, _ = numbered(cores[tagged])
    rivals = np.bincount(core_of[numbered(wholes[tagged])[1]])[core_of]
    folding = tagged[(sizes[tagged] >= _TELLING_CORE) | (rivals == 1)]
    wholes[folding] = cores[folding]
    return wholes


@compiled
def _hashes(ids: Ints, offsets: Ints, codes: Ints, is_tag: Bools) -> tuple[Ints, Ints, Ints]:
    """Hashes of each whole text and of its core between opening and closing tags, and its size.

    Tokens whose code is 0 are passed over. A text with too few words is its own core. One with
    none, such as a bare link, gets a number that no other text has.
    """
    count = len(offsets) - 1
    wholes, cores = np.empty(count, np.uint64), np.empty(count, np.uint64)
    sizes = np.zeros(count, np.int64)
    for text in range(count):
        whole = since_opening = core = np.uint64(0)
        length = plain = 0
        for token in ids[offsets[text] : offsets[text + 1]]:
            if not codes[token]:
                continue
            whole = ((whole ^ whole >> np.uint64(32)) + codes[token]) * MIXER
            plain += not is_tag[token]
            if plain:
                since_opening ^= since_opening >> np.uint64(32)
                since_opening, length = (since_opening + codes[token]) * MIXER, length + 1
            if not is_tag[token]:
                core, sizes[text] = since_opening, length
        wholes[text] = whole if whole else np.uint64(text)
        cores[text] = core if plain >= _SHORTEST_CORE else wholes[text]
    return wholes, cores, sizes
