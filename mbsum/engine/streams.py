"""Advancing the summary of one stream."""

from dataclasses import replace

from mbsum.pipeline.analysis import Earlier
from mbsum.pipeline.estimates import estimated
from mbsum.pipeline.evidence import findings_of
from mbsum.pipeline.findings import Findings
from mbsum.pipeline.outside import analyse_within
from mbsum.pipeline.partitions.tracing import traced
from mbsum.pipeline.published import emptied, with_shown
from mbsum.pipeline.sample import Sample
from mbsum.pipeline.stages import Stages


def advance_stream(
    state: Findings | None, sample: Sample, stages: Stages, *, is_capped: bool = False
) -> Findings:
    """The state's entries stay, and new posts add what is news, beyond the budget unless capped."""
    config, earlier, fingerprint = stages.config, None, None
    if state is not None:
        edited = (*state.config.pin, *state.config.drop)
        earlier = Earlier(state.entries, state.evidence.posts, edited, sample.new_ids, is_capped)
        fingerprint = sample.posts.fingerprint
        posts = with_shown(sample.posts, state, config.barred | sample.posts.barred)
        sample = replace(sample, corpus=sample.corpus.with_posts(posts))
        if not len(posts):
            return emptied(replace(state, config=config), sample.corpus)
    elif sample.share < 1 and not config.pin:
        stages = stages.with_share(sample.share)

    if sample.has_outside:
        analysis = analyse_within(sample, stages, earlier)
    else:
        analysis = stages.analyse(sample.corpus, earlier=earlier)
    found = findings_of(analysis, config)
    if fingerprint:
        found = replace(found, input=replace(found.input, fingerprint=fingerprint))
    if sample.stream:
        found = traced(found, sample.stream)
    return estimated(found, sample.totals) if sample.totals else found


def edit_stream(state: Findings, stages: Stages) -> Findings:
    """With other pins and drops, and no new post. Only the composer runs."""
    found = findings_of(stages.revise(state.analysis), stages.config)
    return replace(found, input=state.input, memory=state.memory)
