"""Running one pipeline on every group."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mbsum.config import Config
from mbsum.data.corpus import Corpus
from mbsum.data.posts import Posts
from mbsum.data.summary import Summary
from mbsum.errors import MbsumError
from mbsum.fanout.workers import Workers
from mbsum.groups.summaries import Summaries
from mbsum.pipeline import Pipeline
from mbsum.readers.grouping import read_groups
from mbsum.readers.loading import Input
from mbsum.stages import outputs
from mbsum.stages.progress import quietly

_ONE_FILE = "each group would replace it. Drop that option, or --group-by."


def run_groups(posts: Input, config: Config, workers: Workers) -> Summaries:
    with outputs.refusing(_ONE_FILE):
        config = Pipeline(config).config
    # Pseudonyms come last, so that they are the same in all groups.
    each = replace(config, input=(), group_by=None, top_groups=None, pseudonymise=False)
    with workers:
        whole, groups = read_groups(posts, config)
        sizes = list(map(len, groups.values()))
        done = workers.map(_Summarise([each]), list(groups.items()), sizes, "Summarising groups")
    by_name = {name: replace(one, config=each) for name, one in zip(groups, done, strict=True)}
    summaries = Summaries(by_name, config, whole.notes, whole)
    return summaries.pseudonymised() if config.pseudonymise else summaries


@dataclass(frozen=True)
class _Summarise:
    configs: Sequence[Config]

    def __call__(self, group: tuple[str | None, Posts]) -> Summary:
        name, posts = group
        try:
            with quietly(), outputs.refusing(_ONE_FILE):
                return Pipeline(self.configs[0]).run(Corpus(posts))
        except MbsumError as error:
            which = "the posts in no group" if name is None else f"the group {name[:80]!r}"
            raise type(error)(f"For {which}: {error}") from error
