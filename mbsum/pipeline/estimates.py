"""From what was found in a weighted sample to what holds for the whole stream.

The totals are exact. Episodes exist only in the sample, so their sizes are estimates.
"""

from dataclasses import replace

import numpy as np

from mbsum.core.arrays import Floats, Ints, sum_by
from mbsum.core.episodes import Episode
from mbsum.core.numbering import group_sizes
from mbsum.pipeline.findings import Coverage, Findings, InputCounts, stories_among
from mbsum.pipeline.sample import Totals
from mbsum.pipeline.volume import Volume


def estimated(found: Findings, totals: Totals) -> Findings:
    posts, held = found.corpus.posts, len(found.corpus)
    size = max(totals.posts, held)
    weights = posts.weights * min(size / max(posts.weights.sum(), 1), 1)
    items = _episodes(found, weights)
    stories = stories_among(items, size)
    told = sum(stories[label].size for label in stories.keys() & {e.episode for e in found.entries})
    left_out = sum(story.size for story in stories.values()) - told
    _, distinct = np.unique(found.corpus.text_of[found.rows], return_index=True)
    copies = sum(found.entries[place].copies for place in distinct)
    evidence = replace(
        found.evidence,
        accounts=totals.accounts,
        start=min(totals.span, default=None),
        end=max(totals.span, default=None),
        undated=totals.posts - int(totals.by_time.drop_nulls()["posts"].sum()),
        episode_accounts={
            label: accounts and items[label].accounts
            for label, accounts in found.evidence.episode_accounts.items()
        },
        volume=_volume(found, totals),
    )
    return replace(
        found,
        notes=(totals.note.format(held=held, posts=totals.posts), *found.notes),
        episodes=replace(found.episodes, items=items),
        input=InputCounts(
            posts=totals.posts, sampled=held, skipped=posts.skipped, fingerprint=totals.fingerprint
        ),
        coverage=Coverage(told, left_out, max(totals.posts - told - left_out, 0), copies),
        evidence=evidence,
    )


def _episodes(found: Findings, weights: Floats) -> tuple[Episode, ...]:
    """No episode is smaller than what was seen of it."""
    items, labels = found.episodes.items, found.episodes.labels + 1
    seen = np.bincount(labels, minlength=len(items) + 1)
    unseen = np.maximum(sum_by(labels, weights, len(seen)) - seen, 0)
    sizes = seen + _apportioned(max(round(weights.sum()) - len(labels), 0), unseen)
    # An account that was seen once stands for others. One that was seen again is only itself.
    is_seen_once = group_sizes(labels, found.corpus.accounts) == 1
    new_accounts = sum_by(labels, is_seen_once * 1, len(seen)) / np.maximum(seen, 1)
    more = (new_accounts * (sizes - seen)).astype(int)
    return tuple(
        replace(item, size=int(sizes[item.id + 1]), accounts=item.accounts + int(more[item.id + 1]))
        for item in items
    )


def _apportioned(total: int, shares: Floats) -> Ints:
    """Whole numbers that add up to the total."""
    reached = np.cumsum(shares) / max(shares.sum(), 1e-9)
    return np.diff(np.append(0, (total * reached).round())).astype(np.int64)


def _volume(found: Findings, totals: Totals) -> Volume | None:
    """Each episode gets its share of the weight that a bar has in the sample."""
    volume = Volume.of_counts(totals.by_time, {}, found.config.zone)
    if volume is None or found.evidence.volume is None:
        return volume
    posts, bars = found.corpus.posts, volume.axis.bars
    places = np.searchsorted(volume.axis.edges, posts.seconds, "right")

    def heights(weights: Floats) -> Floats:
        return sum_by(places, weights, bars + 2)[1:-1]

    scale = volume.total / np.maximum(heights(posts.weights), 1e-9)
    parts = {
        label: (heights(posts.weights * (found.episodes.labels == label)) * scale).astype(int)
        for label in found.evidence.volume.parts
    }
    shares = {label: part.tolist() for label, part in parts.items()}
    return replace(volume, parts=shares).explained_by(found.corpus)
