"""The few sentences that a judge may write about a summary's entries."""

from collections.abc import Sequence

import numpy as np

from mbsum.core.entries import Entry, Sentence
from mbsum.pipeline.analysis import Analysis

_MOST_ENTRIES = 20


def overview_of(analysis: Analysis, entries: Sequence[Entry]) -> tuple[Sentence, ...]:
    """Of the weightiest entries that still stand. An update with no new one asks nothing."""
    standing = sorted((e for e in entries if not e.superseded_by), key=lambda e: e.importance or 0)
    if (earlier := analysis.earlier) and earlier.has_same_judge:
        texts = {entry.id: entry.text for entry in earlier.entries}
        if all(texts.get(entry.id) == entry.text for entry in entries):
            ids = {entry.id for entry in standing}
            return tuple(each for each in earlier.overview if ids >= {*each.entries})
    places = [place for place, entry in enumerate(entries) if entry in standing[:_MOST_ENTRIES]]
    sentences = analysis.corpus.answers.overview(analysis.rows[np.array(places, np.int64)])
    return tuple(
        Sentence(text, tuple(entries[places[each]].id for each in sorted({*cited})))
        for text, cited in sentences
    )
