"""Running one pipeline on every group."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mbsum.core.corpus import Corpus
from mbsum.core.errors import MbsumError
from mbsum.core.posts import Posts
from mbsum.core.progress import quietly
from mbsum.inputs.grouping import read_groups
from mbsum.inputs.loading import Input
from mbsum.pipeline.config import Config
from mbsum.pipeline.editing import edits_of, with_real_ids
from mbsum.pipeline.evidence import findings_of
from mbsum.pipeline.findings import Findings, GroupFindings
from mbsum.pipeline.parallel.workers import Workers
from mbsum.pipeline.stages import Stages
from mbsum.plugin import stage_files

ONE_FILE = "each group would replace it. Drop that option, or --group-by."


def run_groups(
    posts: Input, config: Config, workers: Workers
) -> tuple[GroupFindings, dict[str | None, Findings]]:
    with stage_files.refusing(ONE_FILE):
        config = Stages(config).config
    with workers:
        whole, groups = read_groups(posts, config)
        each = with_real_ids(config, whole["id"]).for_one_group()
        _, notes = edits_of(each, whole)
        sizes = list(map(len, groups.values()))
        done = workers.map(_Summarise([each]), list(groups.items()), sizes, "Summarising groups")
    by_name = {name: replace(one, config=each) for name, one in zip(groups, done, strict=True)}
    return GroupFindings.of(whole, done, config, (*whole.notes, *notes)), by_name


def with_own_edits(config: Config, posts: Posts, entries: Sequence[str] = ()) -> Config:
    """An edit holds in every group that has its post, if only among its saved ``entries``."""
    pin, drop = (
        tuple(i for i in ids if i in posts["id"] or i in entries)
        for ids in (config.pin, config.drop)
    )
    return replace(config, pin=pin, drop=drop)


@dataclass(frozen=True)
class _Summarise:
    configs: Sequence[Config]

    def __call__(self, group: tuple[str | None, Posts]) -> Findings:
        name, posts = group
        try:
            with quietly(), stage_files.refusing(ONE_FILE):
                stages = Stages(with_own_edits(self.configs[0], posts))
                return findings_of(stages.analyse(Corpus(posts)), stages.config)
        except MbsumError as error:
            which = "the posts in no group" if name is None else f"the group {name[:80]!r}"
            raise type(error)(f"For {which}: {error}") from error
