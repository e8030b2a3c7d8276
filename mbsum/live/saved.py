"""``run --update``: which posts a saved summary has not seen, in one stream or in each group."""

import os
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from mbsum.core.corpus import Corpus
from mbsum.core.errors import InputError, OptionError
from mbsum.core.posts import SCHEMA, Posts
from mbsum.core.progress import quietly
from mbsum.inputs.grouping import read_groups
from mbsum.inputs.loading import Input, Records, read_posts
from mbsum.inputs.settings import MOST_GROUPS
from mbsum.outputs.saved import read_saved
from mbsum.outputs.summary import Summaries, Summary
from mbsum.pipeline.config import Config
from mbsum.pipeline.editing import edits_of
from mbsum.pipeline.findings import Findings, GroupFindings
from mbsum.pipeline.groups import ONE_FILE, with_own_edits
from mbsum.pipeline.parallel.workers import Workers
from mbsum.pipeline.partitions.opening import opened
from mbsum.pipeline.partitions.recounting import recounted
from mbsum.pipeline.partitions.sampling import sample_of
from mbsum.pipeline.partitions.stream import Census, digest_of
from mbsum.pipeline.published import emptied
from mbsum.pipeline.stages import Stages
from mbsum.pipeline.updating import Update
from mbsum.plugin import stage_files

_UNNAMED = "-"
_PARTIAL = "The earlier posts are not all at hand, so the counts and the chart leave some out."
_UNDATED_AND_LARGE = (
    "Without times, the new posts are found only by holding them all. Add --max-posts 0."
)
_NOT_LATER = (
    "The added posts are no later than the earlier ones, so they were counted but not searched for "
    "news. To search them, update the earlier summary again with --max-posts 0."
)


@dataclass(frozen=True)
class Saved:
    config: Config
    fingerprint: str
    groups: Mapping[str | None, Findings]
    """Without groups, it has one summary under None."""

    @classmethod
    def of(cls, source: str | os.PathLike[str] | Summary | Summaries | Self) -> Self:
        if isinstance(source, Saved):
            return source
        if isinstance(source, Summary | Summaries):
            groups = {section.name: section.findings for section in source.sections}
            saved = cls(source.config, source.input.fingerprint, groups)
        else:
            whole, found = read_saved(source)
            saved = cls(Config.load(source), (whole or found[None]).input.fingerprint, found)
        if saved.config.pseudonymise:
            raise InputError(
                "A pseudonymised summary has no ids by which to notice deleted posts. "
                "Update one that was saved without --pseudonymise, and add that flag then."
            )
        return saved

    @property
    def inputs(self) -> list[str]:
        """Those that are still there. They show what is usual in the stream, and so what is new."""
        is_there = os.path.isfile, os.path.isdir  # A pipe cannot be read again.
        return [name for name in self.config.input if any(test(name) for test in is_there)]

    def updated(
        self,
        given: Input | Corpus | None,
        paths: Sequence[str | os.PathLike[str]],
        config: Config,
        workers: Workers,
        *,
        is_capped: bool,
    ) -> Summary | Summaries:
        """``paths`` are those among ``given``."""
        if config.group_by != self.config.group_by:
            raise OptionError("An update keeps the summary's groups. Leave out --group-by.")
        posts = given.posts if isinstance(given, Corpus) else [] if given is None else given
        items = list(posts) if isinstance(posts, list | tuple) else [posts]
        names = [os.fspath(path) for path in paths]
        if all(isinstance(item, str | os.PathLike) or hasattr(item, "read") for item in items):
            places = set(map(os.path.realpath, names))
            earlier = [name for name in self.inputs if os.path.realpath(name) not in places]
            posts, names = [*items, *earlier], [*names, *earlier]
            if len(items) > len(paths) or len(self.inputs) < max(len(self.config.input), 1):
                names.append(_UNNAMED)
        config = replace(config, input=()).updated({"input": set(names)})
        # A stage's own file of the real posts would undo the pseudonyms.
        guard = stage_files.withholding() if config.pseudonymise else nullcontext()
        with stage_files.refusing(ONE_FILE) if config.group_by else guard:
            if config.group_by:
                summaries = self._groups(posts, Stages(config).config, is_capped)
                return summaries.pseudonymised() if config.pseudonymise else summaries
            summary = Summary.of(self._one_stream(posts, Stages(config), workers, is_capped))
            return summary.pseudonymised() if config.pseudonymise else summary

    def _one_stream(
        self, given: Input, stages: Stages, workers: Workers, is_capped: bool
    ) -> Findings:
        saved, config = self.groups[None], stages.config

        def update(posts: Posts, unseen: pl.Series) -> Update:
            return Update(stages, saved, posts, unseen, is_capped)

        if isinstance(given, Posts) or _is_nothing(given):
            posts = _read(given, config)
            return _findings(update(posts, self._unseen(posts)))
        with opened(given, config, workers) as stream:
            if isinstance(stream, Records):
                posts = stream.settled(is_whole=False)[0]
                return _findings(update(posts, self._unseen(posts)))
            if saved.last_time is None:
                raise InputError(_UNDATED_AND_LARGE)
            published = [entry.id for entry in saved.entries]
            sample = sample_of(stream, [*saved.evidence.posts, *published], saved.last_time)
            later = sample.posts["id"].filter(sample.posts["time"] > saved.last_time)
            found = _findings(update(sample.posts, later), stream.census)
            if later.is_empty() and stream.census.posts > saved.input.posts:
                found = replace(found, notes=(*found.notes, _NOT_LATER))
            is_whole = len(sample.posts) == stream.census.posts
            return found if is_whole else recounted(found, sample, stream, published)

    def _groups(self, posts: Input, config: Config, is_capped: bool) -> Summaries:
        """The largest groups stay the ones that they were. Otherwise, a new one gets a summary."""
        reading = replace(config, top_groups=config.top_groups and MOST_GROUPS)
        if _is_nothing(posts):
            raise InputError("The summary's posts are no longer there. Give them as INPUT.")
        whole, parts = read_groups(posts, reading)
        known = (
            *self.config.pin,
            *self.config.drop,
            *(e.id for g in self.groups.values() for e in g.entries),
        )
        pin, drop = (tuple(i for i in ids if i not in known) for ids in (config.pin, config.drop))
        edits_of(replace(config, pin=pin, drop=drop), whole)
        spelt = {_folded(name): name for name in self.groups if name not in parts}
        parts = {
            name if name in self.groups else spelt.get(_folded(name), name): part
            for name, part in parts.items()
        }
        unseen, each = self._unseen(whole), config.for_one_group()
        nothing, found = Posts(whole.frame.clear(), withdrawn=whole.withdrawn), {}
        for name in dict.fromkeys([*self.groups, *(() if config.top_groups else parts)]):
            saved, part = self.groups.get(name), parts.get(name, nothing)
            own = with_own_edits(each, part, [entry.id for entry in saved.entries] if saved else [])
            stages = Stages(own)
            with quietly():
                if saved:
                    update = Update(stages, saved, part, unseen, is_capped)
                else:
                    update = Update(stages, None, part, unseen.clear(), fill=stages.budget)
                if not update.is_empty:
                    found[name] = replace(_findings(update), config=each)
        every = pl.concat(group.corpus.posts.frame for group in found.values())
        frame = every.unique("id", keep="first", maintain_order=True)
        shown = replace(whole, frame=frame.sort("time", "id", nulls_last=True))
        together = GroupFindings.of(shown, list(found.values()), config, whole.notes)
        counts = replace(together.input, fingerprint=whole.fingerprint)
        return Summaries.gathering(replace(together, input=counts), found)

    def _unseen(self, posts: Posts) -> pl.Series:
        """The later posts. Where times cannot tell, those that the summary's own files lack."""
        ids, entries = posts["id"], [e for group in self.groups.values() for e in group.entries]
        if ids.is_empty() or self._is_of(posts):
            return ids.clear()
        ends = [time for group in self.groups.values() if (time := group.last_time)]
        if ends and len(later := ids.filter(posts["time"] > max(ends))):
            return later
        if self.inputs and self._is_of(earlier := _read(self.inputs, self.config)):
            known = posts.frame.join(
                earlier.frame, on=["text", "time"], how="semi", nulls_equal=True
            )
            return ids.filter(~ids.is_in(known["id"].implode()))
        if ends:
            return ids.clear()
        if posts["text"].is_in([entry.text for entry in entries]).any():
            raise InputError(
                "These posts have no times, so the new ones cannot be told from the earlier ones. "
                "Give the new ones in a file of their own."
            )
        return ids

    def _is_of(self, posts: Posts) -> bool:
        """Whether the summary was made from just these posts."""
        if any(group.input.sampled for group in self.groups.values()):
            return f"{digest_of(posts.frame):016x}" == self.fingerprint
        return posts.fingerprint == self.fingerprint


def _is_nothing(posts: Input) -> bool:
    return isinstance(posts, list | tuple) and not posts


def _read(posts: Input, config: Config) -> Posts:
    """No new post is no fault: the input may hold only deletions, or the user only edits."""
    if _is_nothing(posts):
        return Posts(pl.DataFrame(schema=SCHEMA))
    if isinstance(posts, Posts):
        return read_posts(posts, config)
    return Records.of(posts, replace(config, group_by=None)).settled(is_whole=False)[0]


def _findings(update: Update, census: Census | None = None) -> Findings:
    """``census`` is of the whole stream, if the update may hold only a sample."""
    saved = update.saved
    if saved is None:
        found = update.findings()
        return replace(found, entries=tuple(replace(entry, new=True) for entry in found.entries))
    if update.is_empty:
        return emptied(replace(saved, config=update.stages.config), update.withdrawn)
    found = update.findings()
    unseen = update.posts["id"].is_in(update.new_ids.implode()).sum()
    seen_before = (census.posts if census else len(update.posts)) - unseen
    withdrawn = census.withdrawn if census else len(update.posts.withdrawn)
    is_partial = seen_before + withdrawn < saved.input.posts
    is_partial |= _PARTIAL in saved.notes and seen_before <= saved.input.posts
    return replace(found, notes=(*found.notes, _PARTIAL)) if is_partial else found


def _folded(name: str | None) -> str | None:
    return name and name.casefold()
