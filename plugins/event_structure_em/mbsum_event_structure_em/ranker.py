"""The ranker ``event-em``."""

from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.random import Generator

from mbsum import (
    Corpus,
    Episodes,
    Ints,
    OptionError,
    PostKind,
    Scores,
    check_outputs,
    expand_home,
    option,
    progress,
    rank_within,
    write_whole,
)
from mbsum_event_structure_em.annotation.annotations import Annotations
from mbsum_event_structure_em.annotation.builtin import BuiltinAnnotator
from mbsum_event_structure_em.annotation.mentions import EVENT, IS_ENTITY
from mbsum_event_structure_em.annotation.tagging import Annotator
from mbsum_event_structure_em.structures.graphs import as_graphml, as_node_link, structure_graphs
from mbsum_event_structure_em.structures.observations import Observations, author_pools
from mbsum_event_structure_em.structures.relevance import GraphCover, backing_of, merit
from mbsum_event_structure_em.structures.search import choose_count, fit_best
from mbsum_event_structure_em.structures.threads import stray_discount
from mbsum_event_structure_em.structures.timeliness import prompt_posters

_BURST_ODDS = 4
_ONE_ACCOUNTS_SHARE = 0.01
_LEGIBLE_POWER = 0.25  # Worth spans many powers of ten, and most of it would be printed as 0.
_FOREIGN_WORTH_A_NOTE = 0.05


@dataclass(frozen=True)
class EventEmRanker:
    annotator: str = option("builtin", "builtin, or a spaCy pipeline's name or folder")
    structures: int | None = option(
        None, "N: how many structures; chosen from the data if not given", at_least=1, at_most=256
    )
    relations: bool = option(True, "Observe precedence and identity between events")
    restarts: int = option(3, "Random starts of EM, of which the best is kept", at_least=1)
    pool: int = option(5, "Observe up to this many texts of one author together", at_least=1)
    max_texts: int | None = option(
        None, "Annotate at most this many texts: 30,000, or 5,000 with spaCy", at_least=100
    )
    graphml: str | None = option(None, "Also write the structures to this .graphml file")

    def __post_init__(self) -> None:
        """Fail before the posts are read, and not after."""
        if self.graphml:
            # The suffix keeps a slip from overwriting the posts or the summary.
            if not self.graphml.lower().endswith(".graphml"):
                raise OptionError(f"Will not write {self.graphml}. Give a name ending in .graphml.")
            check_outputs([expand_home(self.graphml)])
        self._load_annotator()

    def rank(self, corpus: Corpus, episodes: Episodes, rng: Generator) -> Scores:
        annotator = self._load_annotator()
        posters = prompt_posters(corpus)
        texts = _shortlist(corpus, episodes, posters, self.max_texts or annotator.most_texts, rng)
        progress(f"Finding events in {len(texts):,} texts", slow=self.annotator != "builtin")
        annotations = Annotations.of(corpus, texts, annotator)
        if not self.relations:
            annotations = replace(annotations, relations=annotations.relations.clear())
        observed = Observations.of(annotations, author_pools(corpus, episodes, texts, self.pool))

        progress("Inducing event structures")
        count = self.structures or choose_count(observed.pooled, rng)
        fit = fit_best(observed.pooled, count, self.restarts, rng)
        mixture = fit.mixture.largest_first()
        posterior, _ = mixture.expect(observed.texts)
        mentions = observed.texts[0].counts
        structures = np.where(mentions.sum(axis=1), posterior.argmax(axis=1), -1)

        news, seconds = corpus.kinds.news[texts], corpus.posts.seconds[corpus.leads[texts]]
        backing = backing_of(corpus.kinds, posters)[texts]
        cover = GraphCover.of(mixture, observed.texts, structures, backing, seconds)
        merits = backing * merit(structures, news, seconds, annotations.lengths)
        scores = cover.scores(merits * stray_discount(corpus, texts))
        # Texts that were not read come last, the most repeated first.
        values, groups = -1 / posters, np.full(len(corpus.leads), -1)
        values[texts], groups[texts] = (scores / (scores.max() or 1)) ** _LEGIBLE_POWER, structures

        sizes = np.bincount(groups + 1, corpus.copies, count + 1)[1:].astype(np.int64)
        graphs = structure_graphs(mixture, observed, posterior, sizes)
        graphs = [graph for graph in graphs if graph.graph["posts"]]
        if self.graphml:
            write_whole({expand_home(self.graphml): as_graphml(graphs)})
        details = {
            "annotation": _census(annotations, corpus.kinds.probabilities[texts].argmax(axis=1)),
            "em": {"structures": count, "steps": fit.steps, "converged": fit.converged},
            "structures": [as_node_link(graph) for graph in graphs],
        }
        notes = _notes(annotations, annotator, len(corpus.leads))
        return Scores(values[corpus.text_of], groups[corpus.text_of], details, notes)

    def _load_annotator(self) -> Annotator:
        if self.annotator == "builtin":
            return BuiltinAnnotator.load()
        if not find_spec("spacy"):
            raise OptionError(
                f"The annotator {self.annotator!r} needs spaCy. In mbsum's checkout, run: "
                'pip install ".[spacy]"'
            )
        from mbsum_event_structure_em.annotation.spacy_pipeline import SpacyAnnotator

        return SpacyAnnotator.load(self.annotator)


def _shortlist(
    corpus: Corpus, episodes: Episodes, posters: Ints, most: int, rng: Generator
) -> Ints:
    """A sample that favours repeated texts and bursts. Episodes share half of it equally.

    However many texts one account has, they have the odds of a small share of the sample.
    """
    if len(corpus.leads) <= most:
        return np.arange(len(corpus.leads))
    voices = corpus.voices[corpus.leads]
    odds = np.minimum(_ONE_ACCOUNTS_SHARE * most / np.bincount(voices)[voices], 1)
    odds *= posters * np.where(episodes.in_burst[corpus.leads], _BURST_ODDS, 1)
    waits = rng.exponential(1 / odds)
    quota = most / 2 / (len(episodes) + 1)
    is_reserved = rank_within(episodes.labels[corpus.leads], -waits) < quota
    return np.sort(np.lexsort((waits, ~is_reserved))[:most])


def _census(annotations: Annotations, kinds: Ints) -> dict[str, Any]:
    """How many texts have each kind of annotation. A text's kind is its discourse type."""
    mentions, relations = annotations.mentions, annotations.relations
    found = {
        "with_events": mentions.filter(kind=EVENT),
        "with_entities": mentions.filter(IS_ENTITY),
        "with_precedence": relations.filter(type="precedes"),
        "with_identity": relations.filter(type="identity"),
    }
    types = np.bincount(kinds, minlength=len(PostKind))
    return {
        "texts": len(annotations),
        "in_another_language": int((~annotations.is_understood).sum()),
        **{name: int(annotations.having(rows).sum()) for name, rows in found.items()},
        "discourse": {kind.name.lower(): int(types[kind]) for kind in PostKind},
    }


def _notes(annotations: Annotations, annotator: Annotator, all_texts: int) -> tuple[str, ...]:
    notes = []
    if len(annotations) < all_texts:
        notes.append(
            f"event-em read {len(annotations):,} of {all_texts:,} distinct texts, drawn from every "
            "episode; the rest rank last. Set ranker.max_texts to read more."
        )
    if (foreign := 1 - annotations.is_understood.mean()) > _FOREIGN_WORTH_A_NOTE:
        notes.append(
            f"{foreign:.0%} of the texts are not in the language that event-em's annotator knows "
            f"({annotator.language}), so they are ranked by the words that they share and not by "
            "events. Set ranker.annotator to a spaCy pipeline for their language."
        )
    return tuple(notes)
