"""Advancing every group as a stream of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from mbsum.core.corpus import Corpus
from mbsum.core.errors import MbsumError
from mbsum.core.posts import Posts
from mbsum.core.progress import quietly
from mbsum.engine.streams import advance_stream
from mbsum.outputs.summary import Summaries
from mbsum.pipeline.config import Config
from mbsum.pipeline.editing import edits_of, with_own_edits, with_real_ids
from mbsum.pipeline.findings import Findings, GroupFindings, InputCounts, current_versions
from mbsum.pipeline.parallel.workers import Workers
from mbsum.pipeline.sample import Sample
from mbsum.pipeline.stages import Stages
from mbsum.pipeline.volume import Volume
from mbsum.plugin import stage_files

ONE_FILE = "each group would replace it. Drop that option, or --group-by."
Name = str | None
"""None is for the posts without a value."""


def advance_groups(
    state: Summaries | None,
    whole: Sample,
    groups: Mapping[Name, Sample],
    config: Config,
    workers: Workers,
    *,
    is_capped: bool,
) -> Summaries:
    """A group of the state stays even if it has no posts at hand. A new one gets a summary."""
    before, posts = dict(state or {}), whole.posts
    each = with_real_ids(config, posts["id"]).for_one_group()
    known = [entry.id for group in before.values() for entry in group.entries]
    known += [*state.config.pin, *state.config.drop] if state else []
    _, notes = edits_of(each, posts, optional=known)

    nothing = Sample(Corpus(Posts(posts.frame.clear(), barred=posts.barred)))
    samples = dict.fromkeys(before, nothing) | dict(groups)
    found: dict[Name, Findings] = {
        name: replace(before[name], tokens=0)
        for name, sample in samples.items()
        if sample.is_unchanged and name in before and before[name].has_posts
    }
    due = [name for name in samples if name not in found]
    items = [(name, _to_send(before.get(name)), samples[name]) for name in due]
    sizes = [len(samples[name].posts) for name in due]
    job = _Advance([each], accounts_to_hide(config, posts), is_capped, state is not None)
    found |= zip(due, workers.map(job, items, sizes, "Summarising groups"), strict=True)
    summaries = {name: replace(found[name], config=each) for name in samples}
    return gathered(whole, samples, summaries, config, notes)


def gathered(
    whole: Sample,
    samples: Mapping[Name, Sample],
    groups: Mapping[Name, Findings],
    config: Config,
    notes: Sequence[str] = (),
) -> Summaries:
    posts, parts = whole.posts, dict(enumerate(samples.values()))
    if whole.totals:
        counts = {number: sample.by_time for number, sample in parts.items()}
        volume = Volume.of_counts(whole.totals.by_time, counts, config.zone)
    else:
        times = {number: sample.posts.seconds for number, sample in parts.items()}
        volume = Volume.of(posts.seconds, times, config.zone)
    size = InputCounts(posts=whole.size, skipped=posts.skipped, fingerprint=posts.fingerprint)
    said = (*posts.notes, *notes)
    versions = current_versions() | dict(
        each for g in groups.values() for each in g.versions.items()
    )
    return Summaries.gathering(GroupFindings(config, said, size, volume, versions, posts), groups)


def accounts_to_hide(config: Config, posts: Posts) -> tuple[str, ...] | None:
    """A post in one group may name an account that posts only in another."""
    return tuple(posts["author"].drop_nulls().unique().sort()) if config.pseudonymise else None


def _to_send(state: Findings | None) -> Findings | None:
    return state and replace(state, _analysis=None)


@dataclass(frozen=True)
class _Advance:
    configs: Sequence[Config]
    hidden: tuple[str, ...] | None
    is_capped: bool
    is_update: bool

    def __call__(self, group: tuple[Name, Findings | None, Sample]) -> Findings:
        name, state, sample = group
        entries = [entry.id for entry in state.entries] if state else []
        try:
            with quietly(), stage_files.refusing(ONE_FILE):
                stages = Stages(with_own_edits(self.configs[0], sample.posts, entries))
                stages = stages.hiding(self.hidden)
                found = advance_stream(state, sample, stages, is_capped=self.is_capped)
        except MbsumError as error:
            which = "the posts in no group" if name is None else f"the group {name[:80]!r}"
            raise type(error)(f"For {which}: {error}") from error
        if self.is_update and state is None:
            return replace(found, entries=tuple(replace(e, new=True) for e in found.entries))
        return found
