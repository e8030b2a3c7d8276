"""What the ranker knows about a text. A count that the input lacks is NaN, never zero."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import chain
from operator import call

import numpy as np
import polars as pl

from mbsum import (
    LINK_PATTERN,
    Bools,
    Corpus,
    Episodes,
    Floats,
    Ints,
    PostKind,
    TokenKind,
    centroid_cosines,
    in_threads,
    max_by,
    membership,
    row_sums,
    sum_by,
)

POPULARITY = ("replies", "reposts", "likes", "followers")
_OFF_BURST_WEIGHT = 0.2
_MANY_TEXTS = 10
_STRETCHES, _WORTH_THREADS = 64, 5000
_DOUBT = 3
"""A term's company is averaged as if it had this many more uses, all of them ordinary."""

_MORE_IS_BETTER = (
    *("centroid", "centroid_of_best", "stream_centroid", "novelty", "wording", "linking_company"),
    *(
        "words",
        "numbers",
        "links",
        "density",
        "main_language",
        "news",
        "report",
        "warning",
        "correction",
    ),
    *(*POPULARITY, "copies", "audience", "spread", "own_texts", "mentioned"),
)
_MORE_IS_WORSE = (
    *("peak_gap", "lone_terms", "stop_word_share", "tag_share", "mentions", "marks"),
    *("personal", "personal_company", "exclamations", "pictographs", "is_reply"),
    *("reaction", "promotion", "machine", "fragment"),
)
DIRECTIONS = dict.fromkeys(_MORE_IS_BETTER, 1) | dict.fromkeys(_MORE_IS_WORSE, -1)
"""The way that a score may move with a feature. A few dozen topics are too few to learn it from."""


def centrality(corpus: Corpus, episodes: Episodes) -> Floats:
    """Each text's cosine with the centroid of its episode, in which the main burst counts most."""
    groups = episodes.labels[corpus.leads] + 1
    weights = np.sqrt(corpus.copies) * np.where(
        episodes.in_burst[corpus.leads], 1, _OFF_BURST_WEIGHT
    )
    return centroid_cosines(corpus.tfidf, groups, weights)


def describe(corpus: Corpus, episodes: Episodes, texts: Ints, central: Floats) -> pl.DataFrame:
    """A row for each of these texts. ``central`` is `centrality`, for all texts."""
    parts: list[Callable[[], Mapping[str, Floats | Ints | pl.Series]]] = [
        partial(_timing, corpus, episodes, texts),
        partial(_content, corpus, episodes, texts, central),
        partial(_style, corpus, texts),
        partial(_popularity, corpus, episodes, texts),
        partial(_source, corpus, texts),
        partial(_kinds, corpus, texts),
    ]
    found = in_threads(call, parts) if len(texts) > _WORTH_THREADS else map(call, parts)
    return pl.DataFrame(dict(chain.from_iterable(part.items() for part in found))).cast(pl.Float32)


def _timing(corpus: Corpus, episodes: Episodes, texts: Ints) -> dict[str, Floats]:
    """The gap to the episode's peak, in units of the episode's length."""
    rows = corpus.leads[texts]
    times = [(item.onset, item.peak, item.end) for item in episodes.items] + [(None,) * 3]
    seconds = np.array([[time.timestamp() if time else np.nan for time in row] for row in times])
    onset, peak, end = seconds[episodes.labels[rows]].T
    gap = (corpus.posts.seconds[rows] - peak) / (end - onset + corpus.clock.width)
    return {"peak_gap": np.abs(gap), "after_peak": gap}


def _content(corpus: Corpus, episodes: Episodes, texts: Ints, central: Floats) -> dict[str, Floats]:
    groups = episodes.labels[corpus.leads] + 1
    vectors = corpus.tfidf[texts]
    stream = np.ones(len(corpus.leads), np.float32) @ corpus.tfidf
    best = max_by(groups, central)
    # Uses are counted in the whole corpus, so that a text's features do not depend on its company.
    uses, cells = corpus.term_uses, vectors.tocoo()
    total, later = uses[cells.col], _later_uses(corpus, texts[cells.row], cells.col)

    def averaged(per_use: Floats) -> Floats:
        return sum_by(cells.row, per_use * cells.data**2, len(texts))

    return {
        "centroid": central[texts],
        "centroid_of_best": central[texts] / np.maximum(best[groups[texts]], 1e-9),
        "stream_centroid": vectors @ stream / max(np.linalg.norm(stream), 1e-9),
        "novelty": averaged(later / total),
        "lone_terms": averaged((total == 1) * 1.0),
    }


def _style(corpus: Corpus, texts: Ints) -> dict[str, Floats | Ints | pl.Series]:
    tokens = corpus.tokens.take(texts)
    kinds = {kind.name.lower() + "s": tokens.count(tokens.are(kind)) for kind in TokenKind}
    length = np.maximum(tokens.lengths, 1)
    text = pl.col("text").str.replace_all(rf"{LINK_PATTERN}|^RT @\w+:", "")
    posts = corpus.posts.frame[corpus.leads[texts]].with_columns(text=text)
    text = pl.col("text")
    patterns = posts.select(
        main_language=pl.when(pl.col("lang").is_not_null()).then(
            pl.Series(~corpus.is_foreign[corpus.leads[texts]])
        ),
        characters=text.str.len_chars(),
        capitals=text.str.count_matches(r"\p{Lu}") / text.str.len_chars(),
        exclamations=text.str.count_matches("!", literal=True),
        pictographs=text.str.count_matches(r"\p{Extended_Pictographic}"),
        is_cut=text.str.contains(r"(?:…|\.\.\.)\s*$"),
        density=pl.Series(kinds["words"] + kinds["numbers"]) / (text.str.count_matches(r"\S+") + 1),
        is_repost=pl.col("original_author").is_not_null(),
    )
    return {
        **kinds,
        "stop_word_share": kinds["stop_words"] / length,
        "tag_share": (kinds["hashtags"] + kinds["mentions"]) / length,
        "personal": _is_personal(corpus)[texts] * 1,
        "is_reply": corpus.is_reply[corpus.leads[texts]] * 1,
        **patterns.to_dict(),
    }


def _popularity(corpus: Corpus, episodes: Episodes, texts: Ints) -> dict[str, Floats]:
    """Z-scores within the episode. They are of logarithms, since counts are skewed."""
    rows = corpus.leads[texts]
    counts = corpus.posts.frame[rows].select(
        pl.col(POPULARITY).log1p(), episode=episodes.labels[rows]
    )
    value = pl.col(POPULARITY)
    scores = counts.select(((value - value.mean()) / value.std(ddof=0)).over("episode"))
    return {
        **{name: scores[name].to_numpy() for name in POPULARITY},
        "copies": np.log(corpus.copies[texts]),
    }


def _source(corpus: Corpus, texts: Ints) -> dict[str, Floats | pl.Series]:
    """Signs of an account that reports: it is widely followed, active, and cited by others."""
    rows, voices = corpus.leads[texts], corpus.voices[corpus.leads]
    posts, tokens = corpus.posts.frame[rows], corpus.tokens
    handles = "@" + posts["original_author"].fill_null(posts["author"]).str.to_lowercase()
    mentions = tokens.are(TokenKind.MENTION)
    uses = np.bincount(tokens.only(mentions).ids, minlength=len(mentions))[mentions]
    mentioned = handles.replace_strict(tokens.vocabulary.filter(mentions), uses, default=0)
    return {
        "audience": posts["followers"].log1p(),
        "spread": posts["reposts"].log1p(),
        "own_texts": np.log(np.minimum(np.bincount(voices)[voices[texts]], _MANY_TEXTS)),
        "mentioned": mentioned.log1p(),
    }


def _kinds(corpus: Corpus, texts: Ints) -> dict[str, Floats]:
    has_link = corpus.tokens.count(corpus.tokens.are(TokenKind.LINK)) > 0
    return {
        **{kind.name.lower(): corpus.kinds.probabilities[texts, kind] for kind in PostKind},
        "news": corpus.kinds.news[texts],
        "linking_company": _company(corpus, texts, has_link),
        "personal_company": _company(corpus, texts, _is_personal(corpus)),
    }


def _is_personal(corpus: Corpus) -> Bools:
    return corpus.kinds.of(PostKind.REACTION) > 0.5


def _company(corpus: Corpus, texts: Ints, has_trait: Bools) -> Floats:
    """How common a trait is among all the other texts that use a text's terms.

    This tells a stream's own words for news from its words for chatter, which no lexicon knows.
    """
    uses, trait = corpus.tfidf[texts].tocoo(), (has_trait - has_trait.mean()).astype(np.float32)
    sums, counts = (trait @ corpus.presence)[uses.col], corpus.term_uses[uses.col]
    usual = (sums - trait[texts[uses.row]]) / (counts - 1 + _DOUBT)
    return sum_by(uses.row, uses.data**2 * usual, len(texts))


def _later_uses(corpus: Corpus, texts: Ints, terms: Ints) -> Floats:
    """How many texts use each term after each text, to the nearest of a few stretches of time."""
    stretch = np.arange(len(corpus.leads)) * _STRETCHES // len(corpus.leads)
    distinct, columns = np.unique(terms, return_inverse=True)
    uses = row_sums(membership(stretch, _STRETCHES), corpus.presence)[:, distinct].toarray()
    later = uses[::-1].cumsum(axis=0)[::-1] - (uses + 1) / 2
    return np.asarray(later[stretch[texts], columns], np.float64)
