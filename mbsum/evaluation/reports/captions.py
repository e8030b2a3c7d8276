"""The sentences around the tables: what was measured, and what may be concluded."""

from collections.abc import Mapping

from mbsum.core.text.wording import counted
from mbsum.evaluation.comparison import measures
from mbsum.evaluation.comparison.bounds import DRAWS
from mbsum.evaluation.comparison.measures import Metric
from mbsum.evaluation.comparison.results import Comparison
from mbsum.evaluation.rouge import wording_of
from mbsum.evaluation.statistics import RESAMPLES, SIGNIFICANT, Difference, fewest_topics

_MARKS = {
    "†": "† Includes automatic matching by shared words, which only approximates people.",
    "‡": "‡ Units as assessors found them.",
}
_LISTED = "Listed: the modified score from the posts that pyramid.json lists, alone."
_MODELS = {
    "retrained": "Retrained: for each topic, on the other judged topics.",
    "shipped": "Shipped: the model that comes with the ranker; it saw no topic it is scored on.",
    "given": "Given: the model that the pipeline names; it saw no topic it is scored on.",
}


def overview(comparison: Comparison) -> str:
    budgets = {topic.budget for topic in comparison.topics if topic.needs_summaries}
    parts = [counted(len(comparison.topics), "topic")]
    if len(budgets) == 1:
        [budget] = budgets
        parts.append(f"budget {counted(budget.limit, budget.unit[:-1])}")
    elif budgets:
        unit = "posts" if comparison.rules.budget == "reference-posts" else "words"
        parts.append(f"budget: as many {unit} as each topic's references")
        if not all(topic.topic.references for topic in comparison.topics if topic.needs_summaries):
            parts[-1] += ", or else 250 words"
    seed, seeds = comparison.seed, comparison.seeds
    parts.append(f"mean of {seeds} seeds from {seed}" if seeds > 1 else f"seed {seed}")
    return " · ".join(parts)


def reading_guide(comparison: Comparison) -> str:
    floor = (
        f"The floor is the mean of {DRAWS} random draws; an oracle picks with the answers in view."
    )
    if len(comparison.topics) == 1:
        return f"One topic gives no intervals or tests, so a lead here may be luck. {floor}"
    return (
        f"Scores are means over topics. CI: percentile bootstrap, {RESAMPLES:,} resamples. "
        "Δ and p: against the table's first complete system, by a two-sided paired permutation "
        f"test with Holm's correction within the table. {floor}"
    )


def verdict(comparison: Comparison, metric: Metric, means: Mapping[str, float]) -> str:
    """Who leads, and which differences from it and from the first system are more than chance."""
    if not means:
        return ""
    sign, topics = -1 if metric.lower_is_better else 1, len(comparison.topics_for(metric))
    top = max(sign * mean for mean in means.values())
    best = [name for name, mean in means.items() if sign * mean > top - 1e-9]
    sentences = [f"{'Highest' if sign > 0 else 'Lowest'} score: {', '.join(best)}."] * (
        len(means) > 1
    )
    for system in dict.fromkeys([best[0], next(iter(means))]):
        if topics == 1 or not (gaps := comparison.against(system, metric.headline)):
            break
        if topics < (needed := fewest_topics(len(gaps))):
            sentences.append(
                f"{topics} topics are too few for any difference to be significant: "
                f"{counted(len(gaps), 'comparison')} would take at least {needed}."
            )
            break
        sentences.append(f"At p < {SIGNIFICANT}, {system} is {_standing(gaps, sign)}.")
    return " ".join(sentences)


def _standing(gaps: Mapping[str, Difference], sign: int) -> str:
    sure = {n: sign * gap.estimate.mean for n, gap in gaps.items() if (gap.p or 1) < SIGNIFICANT}
    groups = {
        "better than": [name for name, gap in sure.items() if gap < 0],
        "worse than": [name for name, gap in sure.items() if gap > 0],
        "not told apart from": [name for name in gaps if name not in sure],
    }
    return "; ".join(f"{how} {', '.join(names)}" for how, names in groups.items() if names)


def method(comparison: Comparison, metric: Metric, marks: str, shows_listed: bool) -> list[str]:
    rules = comparison.rules
    if metric is measures.ROUGE:
        references = "the best reference" if rules.best_reference else "mean over references"
        return [f"F-scores, {references}. Words ({rules.rouge}): {wording_of(rules.rouge)}."]
    if not marks:
        return [metric.method + " Lower is better." * metric.lower_is_better]
    notes = [meaning for mark, meaning in _MARKS.items() if mark in marks]
    return [*notes, _LISTED] if shows_listed else notes


def systems(comparison: Comparison) -> list[str]:
    used = {outcome.model for each in comparison.outcomes.values() for outcome in each.values()}
    return [
        "Mean words and median seconds per topic. Shared steps count in full for each pipeline; "
        "reading and tokenising do not count.",
        *["Seed SD: the standard deviation of a table's first score over the seeds."]
        * (comparison.seeds > 1),
        *(meaning for model, meaning in _MODELS.items() if model in used),
    ]
