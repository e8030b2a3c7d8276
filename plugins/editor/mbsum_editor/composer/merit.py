"""What speaks for each candidate. ``weights.json`` says how much, and training fits that."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse

from mbsum import LINK_PATTERN, Corpus, Floats, Ints, Moments, Selection, Sparse, group_sizes
from mbsum_editor.composer.shortlist import log_odds, size_of

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS: dict[str, dict[str, float]] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
"""Those of ``choice`` pick the entries, and those of ``importance`` order them."""

Signs = dict[str, Floats]
_CUT_OFF = rf"(?:…|\.\.\.)\s*(?:{LINK_PATTERN}\s*|#\w+\s*)*$"
_HEADLINE_WORDS = 10
"""Being shorter than this earns nothing."""
_OWN_WORDS = 5
"""A moment with fewer different texts is partly one pasted text."""
_BY_CHANCE, _AT_ONCE = 0.3, 500


@dataclass(frozen=True, eq=False)
class Candidates:
    """The arrays follow a selection's texts."""

    signs: Signs
    """Those that no choice changes."""
    likeness: Sparse
    moments: Ints

    @classmethod
    def of(cls, corpus: Corpus, selection: Selection, moments: Moments, ranked: Floats) -> Self:
        texts, rows, reading = selection.texts, selection.rows, selection.reading
        blocks = map(selection.likeness, np.array_split(texts, 1 + len(texts) // _AT_ONCE))
        likeness = sparse.csr_array(sparse.hstack(list(map(sparse.csr_array, blocks))))
        # A pasted text counts little more than once, and so does an account that keeps posting.
        voices = (1 + np.log(corpus.copies[texts])) / np.sqrt(group_sizes(corpus.voices[rows]))
        moment_of, fit = moments.of_text[texts], moments.fit[texts]
        wordings = np.bincount(moments.of_text + 1, minlength=len(moments.salience) + 1)[1:]
        size = size_of(moments.salience) * np.minimum(wordings / _OWN_WORDS, 1)
        is_cut_off = corpus.posts["text"][rows].str.contains(_CUT_OFF).to_numpy()
        signs = {
            "worth": log_odds(reading.worth),
            "news": log_odds(reading.news).clip(max=2),
            "support": np.log(likeness @ voices),
            "ranker": ranked[texts],
            "moment": np.append(size, 0)[moment_of] * np.sqrt(fit),
            "length": np.log(np.maximum(selection.costs, _HEADLINE_WORDS)),
            "hard to read": (is_cut_off | corpus.is_reply[rows] | corpus.is_foreign[rows]) * 1.0,
        }
        return cls(signs, likeness, moment_of)

    def given(self, novelty: Floats, told_moments: Ints) -> Signs:
        """The signs once some news is told."""
        is_untold = ~np.isin(self.moments, told_moments)
        return {
            **self.signs,
            "moment": self.signs["moment"] * is_untold,
            # Each new figure of a toll makes a moment too, but not a fresh one.
            "fresh moment": np.maximum(self.signs["moment"] - _BY_CHANCE, 0) * is_untold * novelty,
            "novelty": np.log(novelty + 0.01),
        }


def weighed(signs: Signs, weights: Mapping[str, float]) -> Floats:
    """Rounded, so that a sum's last bits cannot break a tie."""
    merit: Floats = np.sum([weight * signs[name] for name, weight in weights.items()], axis=0)
    return merit.round(4)
