"""Scoring the relation extractors against TimeML's links. Each sentence stands for a post."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import Self, TypeAlias

import networkx as nx
import polars as pl

from mbsum_event_structure_em.annotation.relations import identities, precedences
from mbsum_event_structure_em.annotation.tagging import Annotator
from mbsum_event_structure_em.annotation.words import Words
from mbsum_event_structure_em.training.corpora import Gold

Articles: TypeAlias = Iterable[tuple[Gold, pl.DataFrame]]
Pairs: TypeAlias = set[tuple[str, str]]


@dataclass(frozen=True)
class LinkAccuracy:
    """TimeML leaves most pairs of events unlinked, so only some found pairs can be judged."""

    found: int = 0
    judged: int = 0
    correct: int = 0
    wanted: int = 0

    def plus(self, found: Pairs, wanted: Pairs, links: pl.DataFrame) -> Self:
        linked = wanted | {pair for a, b, _ in links.rows() for pair in ((a, b), (b, a))}
        return type(self)(
            self.found + len(found),
            self.judged + len(found & linked),
            self.correct + len(found & wanted),
            self.wanted + len(wanted),
        )


def precedence_accuracy(annotator: Annotator, articles: Articles) -> LinkAccuracy:
    """From raw text, against the links within a sentence. The direction must match."""
    accuracy = LinkAccuracy()
    for gold, links in articles:
        tagging = annotator.tag(gold.texts)
        tokens = _tokens(gold, tagging.words)
        events = tokens.join(tagging.events, on="token", maintain_order="left")
        key = pl.coalesce("id", pl.col("token").cast(pl.String))
        found = precedences(tagging.words, events.with_columns(key=key))
        text_of = dict(tokens.select("id", "text").rows())
        ordered = links.filter(type="precedes").rows()
        wanted = {(a, b) for a, b, _ in ordered if text_of.get(a, -1) == text_of.get(b)}
        accuracy = accuracy.plus(set(found.select("source", "target").rows()), wanted, links)
    return accuracy


def identity_accuracy(annotator: Annotator, articles: Articles) -> LinkAccuracy:
    """From TimeML's own events, against its chains of identity across sentences."""
    accuracy = LinkAccuracy()
    for gold, links in articles:
        tagging = annotator.tag(gold.texts)
        tokens = _tokens(gold, tagging.words)
        events = tokens.drop_nulls("id").unique("id", keep="first", maintain_order=True)
        names = tagging.entities.select(token=pl.int_ranges("token", "stop")).explode("token")
        entities = tokens.join(names, on="token", maintain_order="left")
        same = identities(events, entities).join(events.select("token", "id"), on="token")
        chains = nx.Graph(links.filter(type="identity").select("source", "target").rows())
        found = _across_sentences(same.group_by("source", "target").agg("id")["id"], events)
        wanted = _across_sentences(nx.connected_components(chains), events)
        accuracy = accuracy.plus(found, wanted, links)
    return accuracy


def _tokens(gold: Gold, words: Words) -> pl.DataFrame:
    columns = {"text": words.text_of, "key": words.stems.gather(words.ids)}
    return pl.DataFrame(columns).with_columns(token=pl.int_range(pl.len()), id=gold.labels(words))


def _across_sentences(groups: Iterable[Iterable[str]], events: pl.DataFrame) -> Pairs:
    text_of = dict(events.select("id", "text").rows())
    pairs = (pair for group in groups for pair in combinations(sorted(text_of.keys() & group), 2))
    return {(a, b) for a, b in pairs if text_of[a] != text_of[b]}
