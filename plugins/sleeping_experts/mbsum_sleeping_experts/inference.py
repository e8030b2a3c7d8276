"""Finding from its text what a post answers or quotes, where the file does not say."""

import numpy as np
import polars as pl

from mbsum import Corpus, Ints, TokenKind

ADDRESSEE = r"^\.?@([\w.@-]*\w)"
QUOTED_AUTHOR = r"""(?:\b[RM]T:? ?@\w|["“]@\w+:)"""
_LONGEST_WAIT = 86_400
_QUOTED_WORDS = 5
_HASH_BASE = np.uint64(0x9E3779B97F4A7C15)


def answered(corpus: Corpus, replies: Ints) -> Ints:
    """For posts that open with @name: the row of the post that each answers, or -1.

    Within a day, that is the addressee's last post to this author, or else their last to nobody
    in particular, or else their last.
    """
    posts = corpus.posts.frame.select(
        row=pl.int_range(pl.len()),
        author=pl.col("author").str.to_lowercase(),
        to=pl.col("text").str.extract(ADDRESSEE).str.to_lowercase(),
        is_repost=pl.col("original_author").is_not_null() | pl.col("repost_of").is_not_null(),
    )
    asking = posts[replies].select("row", author="to", to="author")
    offered = posts.filter(~pl.col("is_repost"), pl.col("author").is_in(asking["author"].implode()))
    seconds = corpus.posts.seconds
    found = np.full(len(replies), -1)
    for candidates, keys in (
        (offered, ["author", "to"]),
        (offered.filter(pl.col("to").is_null()), ["author"]),
        (offered, ["author"]),
    ):
        last = asking.join_asof(
            candidates.select("row", *keys, parent="row"),
            on="row",
            by=keys,
            allow_exact_matches=False,
            check_sortedness=False,
        )
        rows = last["parent"].fill_null(-1).to_numpy()
        is_stale = seconds[replies] - seconds[rows] > _LONGEST_WAIT
        found = np.where((found < 0) & ~is_stale, rows, found)
    return found


def quoted(corpus: Corpus) -> Ints:
    """For each text: the first earlier text whose opening words it holds, or -1.

    The two must have different authors, or a feed's fixed opening would look like quotation.
    """
    tokens = corpus.tokens
    words = tokens.only(tokens.are(TokenKind.WORD, TokenKind.NUMBER))
    texts = len(words)
    text = np.repeat(np.arange(texts, dtype=np.int32), words.lengths)
    count = max(len(text) - _QUOTED_WORDS + 1, 0)
    phrases = np.zeros(count, np.uint64)
    for place in range(_QUOTED_WORDS):
        phrases *= _HASH_BASE
        phrases += words.ids[place : place + count].astype(np.uint64)

    long_enough = np.flatnonzero(words.lengths >= _QUOTED_WORDS)
    openings, first = np.unique(phrases[words.offsets[long_enough]], return_index=True)
    is_whole = text[:count] == text[_QUOTED_WORDS - 1 :]
    is_opening = pl.Series(phrases).is_in(pl.Series(openings).implode()).to_numpy()
    starts = np.flatnonzero(is_whole & is_opening)
    quoting, source = text[starts], long_enough[first[np.searchsorted(openings, phrases[starts])]]

    account = corpus.accounts[corpus.leads]
    is_quote = (source < quoting) & (account[source] != account[quoting])
    earliest = np.full(texts, texts)
    np.minimum.at(earliest, quoting[is_quote], source[is_quote])
    return np.where(earliest < texts, earliest, -1)
