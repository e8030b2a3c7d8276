"""Advancing the summary of one stream."""

from dataclasses import replace

from mbsum.core.usage import Usage, metered
from mbsum.pipeline.analysis import Earlier
from mbsum.pipeline.estimates import estimated
from mbsum.pipeline.evidence import findings_of
from mbsum.pipeline.findings import MODEL, Findings
from mbsum.pipeline.outside import analyse_within
from mbsum.pipeline.partitions.tracing import traced
from mbsum.pipeline.published import emptied, with_shown
from mbsum.pipeline.sample import Sample
from mbsum.pipeline.stages import Stages


def advance_stream(
    state: Findings | None, sample: Sample, stages: Stages, *, is_capped: bool = False
) -> Findings:
    """The state's entries stay, and new posts add what is news, beyond the budget unless capped."""
    with metered() as used:
        return _with_usage(_advanced(state, sample, stages, is_capped), state, used)


def _advanced(state: Findings | None, sample: Sample, stages: Stages, is_capped: bool) -> Findings:
    config, earlier, fingerprint = stages.config, None, None
    if state is not None:
        edited = (*state.config.pin, *state.config.drop)
        has_same_judge = state.config.without_secrets().judge == config.without_secrets().judge
        shown = state.entries, state.evidence.posts
        earlier = Earlier(*shown, edited, sample.new_ids, is_capped, state.overview, has_same_judge)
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
    with metered() as used:
        found = findings_of(stages.revise(state.analysis), stages.config)
    return _with_usage(replace(found, input=state.input, memory=state.memory), state, used)


def _with_usage(found: Findings, state: Findings | None, used: Usage) -> Findings:
    """A model that had a part in the earlier entries is still credited."""
    earlier = state.versions.get(MODEL, "").split(", ") if state else []
    models = ", ".join(sorted({*earlier, *used.models} - {""}))
    versions = {**found.versions, MODEL: models} if models else found.versions
    return replace(found, versions=versions, tokens=used.tokens)
