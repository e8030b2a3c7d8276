"""Fitting the taggers."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from mbsum import Floats, Sparse, membership
from mbsum_event_structure_em.annotation.builtin import BuiltinAnnotator
from mbsum_event_structure_em.annotation.features import Features
from mbsum_event_structure_em.annotation.maxent import MaxEnt, Table
from mbsum_event_structure_em.annotation.words import Words
from mbsum_event_structure_em.training.corpora import Gold, headline_case

_SPELLING = ("form", "stem", "prefix4", "suffix2", "suffix3", "suffix4", "shape casing")
_CONTEXT = ("form:-2", "form:-1", "form:1", "form:2")
_EVENT = (*_SPELLING, *_CONTEXT, "suffix2:-1", "suffix2:1", "form:-1 suffix2", "suffix2 form:1")
_TENSE = (
    "form",
    "suffix1",
    "suffix2",
    "suffix3",
    "form:-3",
    "form:-2",
    "form:-1",
    "form:-1 suffix2",
)
_ENTITY = (*_SPELLING, *_CONTEXT, "shape:-1 shape casing", "shape shape:1 casing", "form:-1 shape")

_CASES = (str, str.lower, headline_case)
_CASE_WEIGHTS = (1, 0.4, 0.3)
_INVERSE_PENALTY = 0.7
_SMALLEST_WEIGHT = 0.3


def fit_annotator(events: Gold, entities: Gold) -> BuiltinAnnotator:
    timeml, posts = _Examples(events), _Examples(entities)
    is_event = timeml.labels.is_not_null()
    return BuiltinAnnotator(
        events=timeml.fit(_EVENT, is_event.replace_strict({True: "event", False: "none"})),
        tenses=timeml.fit(_TENSE, timeml.labels),
        entities=posts.fit(_ENTITY, posts.labels.fill_null("none")),
    )


class _Examples:
    """A corpus as written, in lower case and in headline case, since posts come in all three."""

    def __init__(self, gold: Gold) -> None:
        copies = [gold.recased(change) for change in _CASES]
        words = Words.split(pl.concat([copy.texts for copy in copies]))
        self.labels = pl.concat([copy.labels(Words.split(copy.texts)) for copy in copies])
        self._features = Features(words)
        self._weights = np.array(_CASE_WEIGHTS)[words.text_of // len(gold.texts)]

    def fit(self, templates: Sequence[str], labels: pl.Series) -> MaxEnt:
        """Fit on the tokens with a label; then drop the small weights and fit again."""
        tokens = np.flatnonzero(labels.is_not_null().to_numpy())
        names = sorted(labels.drop_nulls().unique(), key=lambda name: (name != "none", name))
        targets = labels.gather(tokens).cast(pl.Enum(names)).to_physical().to_numpy()
        columns = [self._features.column(template, tokens) for template in templates]
        blocks = [membership(column.codes, len(column.names)) for column in columns]
        design = sparse.csr_array(sparse.vstack(blocks)).astype(np.float64)

        def solve(rows: Sparse) -> tuple[Floats, Floats]:
            fitted = LogisticRegression(C=_INVERSE_PENALTY, max_iter=300, tol=1e-5)
            fitted.fit(rows.T.tocsr(), targets, self._weights[tokens])
            weights = np.column_stack([fitted.coef_, fitted.intercept_]).T
            if len(names) == 2:
                weights = np.column_stack([np.zeros(len(weights)), weights])
            return weights[:-1], weights[-1]

        # A feature must occur twice in the corpus itself, so that no weight stands for one post.
        kept = np.flatnonzero(design.sum(axis=1) > len(_CASES))
        kept = kept[np.ptp(solve(design[kept])[0], axis=1) > _SMALLEST_WEIGHT]
        weights, bias = solve(design[kept])
        template_of = np.repeat(templates, [len(column.names) for column in columns])[kept]
        values = pl.concat([column.names for column in columns]).gather(kept)
        tables = {
            template: Table(
                values.filter(template_of == template), weights[template_of == template]
            )
            for template in templates
        }
        return MaxEnt(tuple(names), bias, tables)
