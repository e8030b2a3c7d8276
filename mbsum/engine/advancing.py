"""From one state to the next, with groups or without."""

from dataclasses import replace

from mbsum.core.errors import OptionError
from mbsum.engine.groups import ONE_FILE, advance_groups
from mbsum.engine.pseudonyms import reidentified
from mbsum.engine.reading import Samples
from mbsum.engine.states import State
from mbsum.engine.streams import advance_stream
from mbsum.outputs.summary import Summaries, Summary
from mbsum.pipeline.config import Config
from mbsum.pipeline.findings import Memory
from mbsum.pipeline.parallel.workers import Workers
from mbsum.pipeline.seen import Seen
from mbsum.pipeline.stages import Stages
from mbsum.plugin import stage_files

_PARTIAL = "The earlier posts are not all at hand, so the counts and the chart leave some out."


def stages_for(config: Config) -> Stages:
    """Checks every name and option, so that a mistake shows before any post is read."""
    if config.top_groups and not config.group_by:
        raise OptionError("--top-groups is for groups. Add --group-by COLUMN, or leave it out.")
    if not config.group_by:
        return Stages(config)
    with stage_files.refusing(ONE_FILE):
        return Stages(config)


def advance(
    state: State | None,
    samples: Samples,
    stages: Stages,
    workers: Workers,
    *,
    is_capped: bool = False,
) -> State:
    """With real posts, whatever the config says of pseudonyms: `published` gives those."""
    whole, config = samples.whole, stages.config
    if state is not None:
        if state.is_masked:
            state, config = reidentified(state, whole.posts, config)
        config = replace(config, barred=config.barred | state.config.barred)
    config = replace(config, barred=config.barred | whole.posts.barred)

    after: State
    if samples.groups is None:
        assert not isinstance(state, Summaries)
        after = Summary.of(
            advance_stream(state, whole, stages.with_edits(config), is_capped=is_capped)
        )
    else:
        assert not isinstance(state, Summary)
        after = advance_groups(state, whole, samples.groups, config, workers, is_capped=is_capped)

    seen = whole.totals.seen if whole.totals else Seen.of(whole.posts.frame)
    if state is None:
        return replace(after, memory=Memory(seen))
    notes = (*after.notes, *[_PARTIAL] * _lacks_earlier_posts(state, samples, after.config))
    return replace(after, notes=notes, memory=Memory(seen | (state.memory.seen or Seen()), True))


def _lacks_earlier_posts(state: State, samples: Samples, config: Config) -> bool:
    if samples.earlier_posts is None:
        return False
    withdrawn = len(config.barred) - len(state.config.barred)
    was_partial = _PARTIAL in state.notes and samples.earlier_posts <= state.input.posts
    return was_partial or samples.earlier_posts + withdrawn < state.input.posts
