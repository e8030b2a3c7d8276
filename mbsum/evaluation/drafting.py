"""A first draft of a pyramid, for a person to correct."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer

from mbsum.core.errors import InputError
from mbsum.evaluation.matching import content_words, sentences
from mbsum.evaluation.passages import parse_passages

_LEAST_COSINE = 0.25
_LONGEST_POST = 280


@dataclass(frozen=True)
class DraftUnit:
    text: str
    """The wording most like the others."""
    weight: int
    """How many references give it."""
    wordings: tuple[str, ...]


@dataclass(frozen=True)
class Draft:
    units: tuple[DraftUnit, ...]

    def to_json(self) -> str:
        """The content of a ``pyramid.json``."""
        return json.dumps({"judged": "some", **asdict(self)}, ensure_ascii=False, indent=1) + "\n"


def draft_pyramid(references: Sequence[str]) -> Draft:
    """Group the references' lines that share their rarer words. Each group is a unit."""
    lines = [
        (source, text)
        for source, reference in enumerate(references)
        for passage in parse_passages(reference)
        for text in _statements(passage.text)
        if any(content_words([text]))
    ]
    if len({source for source, _ in lines}) < 2:
        raise InputError("A pyramid needs two or more references with words in them. Give more.")
    sources, texts = zip(*lines, strict=True)
    vectors = TfidfVectorizer(analyzer=sorted).fit_transform(content_words(texts))
    cosines = (vectors @ vectors.T).toarray()
    groups = AgglomerativeClustering(
        None, metric="precomputed", linkage="average", distance_threshold=1 - _LEAST_COSINE
    ).fit_predict(np.maximum(1 - cosines, 0))

    units = []
    for group in dict.fromkeys(groups):
        members = np.flatnonzero(groups == group)
        centrality = cosines[np.ix_(members, members)].sum(axis=0).round(6)
        wordings = tuple(dict.fromkeys(texts[member] for member in members))
        weight = len({sources[member] for member in members})
        units.append(DraftUnit(texts[members[centrality.argmax()]], weight, wordings))
    return Draft(tuple(sorted(units, key=lambda unit: -unit.weight)))


def _statements(line: str) -> list[str]:
    """A line too long for a post is a paragraph."""
    return sentences(line) if len(line) > _LONGEST_POST else [line]
