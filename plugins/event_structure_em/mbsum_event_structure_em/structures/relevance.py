"""A score for each text: what it adds to a summary that covers the structures' graphs.

The paper defines none: its model only assigns posts to structures.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from mbsum import Floats, Ints, Kinds, PostKind, Sparse, sum_by
from mbsum_event_structure_em.structures.em import Channel, Mixture
from mbsum_event_structure_em.structures.timeliness import timeliness

_OWN_WORD = 0.1  # A text is hardly a witness for itself.
_SHORTEST = 6  # In words. Being shorter still earns nothing.
_LEFT_IN_STRUCTURE, _LEFT_ANYWHERE = 0.5, 0.7
_MOST_PICKS = 200


@dataclass(frozen=True, eq=False)
class GraphCover:
    """What each text tells of its structure's graph. A *part* is a node or edge of one graph."""

    worth: Sparse
    """Texts × parts."""
    item_of: Ints
    """Each part's mention or relation, which other graphs may have too."""

    @classmethod
    def of(
        cls,
        mixture: Mixture,
        channels: Sequence[Channel],
        structures: Ints,
        backing: Floats,
        seconds: Floats,
    ) -> Self:
        """A part is worth more if it is vital, timely, and backed in its structure and beyond."""
        uses = sparse.csr_array(sparse.hstack([channel.counts for channel in channels]))
        timely = sparse.coo_array(timeliness(uses, seconds))
        texts, items = timely.row, timely.col.astype(np.int64)
        parts, part_of = np.unique(items * len(mixture) + structures[texts], return_inverse=True)
        backs = backing[texts]
        in_structure = sum_by(part_of, backs)[part_of] - (1 - _OWN_WORD) * backs
        in_stream = sum_by(items, backs)[items]
        belonging = np.vstack([emission.belonging for emission in mixture.emissions])
        # A root, so that the few items that every post has do not decide alone.
        worth = (in_structure * in_stream) ** 0.25 * belonging[items, structures[texts]]
        cells = (worth * timely.data, (texts, part_of))
        return cls(sparse.csr_array(cells, (len(structures), len(parts))), parts // len(mixture))

    def scores(self, merits: Floats) -> Floats:
        """Pick texts greedily. What a pick tells is then worth less, most of all in its own graph.

        The texts that are not picked follow in the order of their own worth.
        """
        left, scores = np.ones(len(self.item_of)), np.zeros(len(merits))
        is_open, alone = np.ones(len(merits), bool), self.worth @ left * merits
        for _ in range(min(_MOST_PICKS, len(merits))):
            gains = np.where(is_open, self.worth @ left * merits, -1)
            text = gains.argmax()
            scores[text], is_open[text] = gains[text], False
            told = self.worth[[text]].indices
            left[told] *= _LEFT_IN_STRUCTURE
            left[np.isin(self.item_of, self.item_of[told])] *= _LEFT_ANYWHERE
        return np.where(is_open, alone / (alone.max() or 1) * scores[text], scores)


def backing_of(kinds: Kinds, posters: Ints) -> Floats:
    """How much each text's word counts: more if it is news, and if many accounts posted it.

    The copies of a promotion or a template count for nothing, as a ring of accounts can make them.
    """
    earnest = 1 - kinds.of(PostKind.PROMOTION, PostKind.MACHINE)
    backing: Floats = np.sqrt(kinds.news) * posters**earnest
    return backing


def merit(structures: Ints, news: Floats, seconds: Floats, words: Ints) -> Floats:
    """Most for a short text that comes early in a structure whose texts are news."""
    texts = pl.DataFrame({"structure": structures, "news": news, "seconds": seconds})
    usual_news = (pl.col("news").sum() + float(news.mean())) / (pl.len() + 1)
    lateness = pl.col("seconds").rank("max") / pl.len()
    standing = texts.select((usual_news.sqrt() / lateness.exp()).over("structure"))
    merits: Floats = standing.to_series().to_numpy() / np.maximum(words, _SHORTEST) ** 2
    return merits
