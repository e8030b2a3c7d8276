"""The rankers ``topic`` and ``hybrid``: Lin and Hovy's signatures, as in Harabagiu & Hickl."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.random import Generator
from scipy.special import xlogy

from mbsum import Corpus, Episodes, Floats, Scores, option, percentiles, sum_by

GENERAL_WORDS = Path(__file__).with_name("general_words.tsv")
"""How often each word occurs in posts on no one topic. The empty word stands for all rare ones."""


@dataclass(frozen=True)
class SignatureRanker:
    """The whole stream is the topic, and general posts are its background."""

    cutoff: float = option(
        10.83, "A signature term's least −2 log λ; 10.83 is p < 0.001", at_least=0
    )

    def rank(self, corpus: Corpus, episodes: Episodes, rng: Generator) -> Scores:
        inside = (corpus.words + corpus.hashtags).sum(axis=0, dtype=np.float64)
        inside_total = max(inside.sum(), 1)
        outside, outside_total = general_counts(corpus)
        ratio = log_likelihood_ratio(inside, inside_total, outside, outside_total)
        is_signature = (ratio > self.cutoff) & (inside * outside_total > outside * inside_total)
        if not is_signature.any():
            note = "No term stands out enough for a topic signature, so all posts rank equally."
            return Scores(np.zeros(len(corpus)), notes=(note,))
        weights = ratio * is_signature / ratio[is_signature].max()
        return Scores((corpus.presence @ weights)[corpus.text_of])


@dataclass(frozen=True)
class HybridRanker(SignatureRanker):
    """The mean of a text's percentiles by topic signature and by repetitions."""

    def rank(self, corpus: Corpus, episodes: Episodes, rng: Generator) -> Scores:
        # Rounded, so that scores that differ only by the order of a sum are ties.
        topical = super().rank(corpus, episodes, rng).values[corpus.leads].round(12)
        return Scores(((percentiles(topical) + percentiles(corpus.copies)) / 2)[corpus.text_of])


def log_likelihood_ratio(
    inside: Floats, inside_total: float, outside: Floats, outside_total: float
) -> Floats:
    """−2 log λ for a term having one rate inside the topic and another outside it."""

    def fitted(hits: Floats, total: float) -> Floats:
        likelihood: Floats = xlogy(hits, hits / total) + xlogy(total - hits, 1 - hits / total)
        return likelihood

    apart = fitted(inside, inside_total) + fitted(outside, outside_total)
    return 2 * (apart - fitted(inside + outside, inside_total + outside_total))


def general_counts(corpus: Corpus) -> tuple[Floats, float]:
    """How often general posts use each of the corpus's terms, and how many terms they hold."""
    table = pl.read_csv(GENERAL_WORDS, separator="\t")
    spellings = pl.DataFrame(
        {"word": corpus.tokens.vocabulary.str.strip_prefix("#"), "term": corpus.terms.of_token}
    )
    known = spellings.filter(pl.col("term") >= 0).unique().join(table, on="word")
    counts = sum_by(known["term"].to_numpy(), known["count"].to_numpy(), len(corpus.terms))
    return counts, float(table["count"].sum())
