"""The tables of a report, in no particular format."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from mbsum.core.budget import count_words
from mbsum.core.text.wording import counted
from mbsum.evaluation.comparison import measures
from mbsum.evaluation.comparison.measures import Metric
from mbsum.evaluation.comparison.results import Comparison
from mbsum.evaluation.comparison.systems import System, stages_of
from mbsum.evaluation.reports import captions
from mbsum.evaluation.statistics import Estimate

_MARKS = {"automatic matching": "†", "assessors": "‡"}


@dataclass(frozen=True)
class Cell:
    text: str
    is_best: bool = False


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    verdict: str = ""
    text_columns: int = 1
    """How many columns, from the left, hold words and not numbers."""


def all_tables(comparison: Comparison) -> Iterator[Table]:
    for metric in comparison.metrics:
        yield scores_table(comparison, metric)
        if metric is measures.ROUGE:
            yield precision_and_recall(comparison)
    yield systems_table(comparison)


def systems_in(comparison: Comparison, metric: Metric) -> list[System]:
    """Those with a score, and those that ought to have one."""

    def belongs(system: System) -> bool:
        if system.is_bound:
            outcomes = comparison.outcomes_of(system.name).values()
            return any(metric.headline in outcome.scores for outcome in outcomes)
        return system.role == "pipeline" or metric is not measures.EPISODES

    return list(filter(belongs, comparison.systems))


def means_in(comparison: Comparison, metric: Metric, measure: str) -> dict[str, Estimate]:
    """The mean of each system that has the measure on all of the metric's topics."""
    if measure not in comparison.measures:
        return {}
    topics = comparison.topics_for(metric)
    return {
        system.name: mean
        for system in systems_in(comparison, metric)
        if list(comparison.scores(system.name, measure)) == topics
        and (mean := comparison.mean(system.name, measure))
    }


def scores_table(comparison: Comparison, metric: Metric) -> Table:
    systems, topics = systems_in(comparison, metric), comparison.topics_for(metric)
    marks = {system.name: _marks(comparison, system, metric) for system in systems}
    means = {measure: means_in(comparison, metric, measure) for measure in metric.measures}
    # Without marks, the listed posts are all that the modified score counts anyway.
    if not (any(marks.values()) and means.get("pyramid-listed")):
        means.pop("pyramid-listed", None)
    headline = means[metric.headline]
    rivals = [system.name for system in systems if not system.is_bound and system.name in headline]
    gaps = comparison.against(rivals[0], metric.headline) if rivals else {}

    def score(name: str, measure: str) -> Cell:
        if name not in means[measure]:
            return Cell(_absence(comparison, name, metric) if measure == metric.headline else "")
        shown = {rival: round(means[measure][rival].mean, 3) for rival in rivals}
        best = (min if metric.lower_is_better else max)(shown.values(), default=None)
        is_best = len(rivals) > 1 and shown.get(name) == best
        return Cell(f"{means[measure][name].mean:.3f}", is_best)

    columns = {"System": [Cell(f"{name} {mark}".strip()) for name, mark in marks.items()]}
    for measure in means:
        columns[metric.measures[measure]] = [score(name, measure) for name in marks]
        if measure == metric.headline and len(topics) > 1 and rivals:
            columns["95% CI"] = [Cell(interval(headline.get(name))) for name in marks]
            found = [gaps.get(name) for name in marks]
            columns["Δ"] = [Cell(f"{gap.estimate.mean:+.3f}" if gap else "") for gap in found]
            columns["p"] = [Cell(p_value(gap.p if gap else None)) for gap in found]
        if measure == metric.headline and comparison.seeds > 1:
            spreads = (comparison.seed_spread(name, measure) for name in marks)
            columns["Seed SD"] = [Cell("" if each is None else f"{each:.3f}") for each in spreads]
    return Table(
        f"{metric.title}, {counted(len(topics), 'topic')}",
        list(columns),
        list(zip(*columns.values(), strict=True)),
        captions.method(comparison, metric, "".join(marks.values()), "pyramid-listed" in means),
        captions.verdict(comparison, metric, {name: headline[name].mean for name in rivals}),
    )


def precision_and_recall(comparison: Comparison) -> Table:
    metric = measures.ROUGE
    sides = [
        [means_in(comparison, metric, measure[:-1] + side) for side in ("precision", "recall")]
        for measure in metric.measures
    ]
    rows = [
        [Cell(name), *(Cell(f"{p[name].mean:.3f}/{r[name].mean:.3f}") for p, r in sides)]
        for name in sides[0][0]
    ]
    return Table("ROUGE precision/recall", ["System", *metric.measures.values()], rows)


def systems_table(comparison: Comparison) -> Table:
    rows = []
    has_tokens = any(o.tokens for each in comparison.outcomes.values() for o in each.values())
    for system in comparison.systems:
        if system.is_bound:
            continue
        outcomes = comparison.outcomes_of(system.name).values()
        models = Counter(outcome.model for outcome in outcomes if outcome.model)
        lengths = [
            count_words(" ".join(line.text for line in outcome.lines))
            for outcome in outcomes
            if outcome.lines is not None
        ]
        texts = [
            system.name,
            stages_of(system.config) if system.config else "made elsewhere",
            ", ".join(m if len(models) == 1 else f"{m} ({n})" for m, n in models.items()),
            f"{fmean(lengths):.0f}" if lengths else "",
            _median([outcome.seconds for outcome in outcomes]),
            _median([outcome.training_seconds for outcome in outcomes]),
            *[f"{sum(outcome.tokens for outcome in outcomes):,}"] * has_tokens,
        ]
        rows.append(list(map(Cell, texts)))
    header = ["System", "Stages", "Model", "Words", "Run s", "Train s", *["Tokens"] * has_tokens]
    return Table("Systems", header, rows, captions.systems(comparison), text_columns=3)


def remarks(comparison: Comparison) -> list[str]:
    """Failures first, then what the stages and the comparison had to say, each thing once."""
    failed: dict[tuple[str, str], list[str]] = defaultdict(list)
    for system, topic, error in comparison.failures:
        failed[system, error].append(topic)
    noted: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for topic, each in comparison.outcomes.items():
        for system, outcome in each.items():
            for note in outcome.notes:
                noted[note][topic].append(system)
    lines = [f"FAILED: {system} on {_some(at)}. {error}" for (system, error), at in failed.items()]
    for note, where in noted.items():
        systems = dict.fromkeys(system for names in where.values() for system in names)
        lines.append(f"{', '.join(systems)} on {_some(list(where))}: {note}")
    return [*lines, *comparison.notes]


def interval(estimate: Estimate | None) -> str:
    if estimate is None or estimate.low is None:
        return ""
    return f"{estimate.low:.3f}–{estimate.high:.3f}"


def p_value(p: float | None) -> str:
    return "" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def _marks(comparison: Comparison, system: System, metric: Metric) -> str:
    sources = {outcome.units_from for outcome in comparison.outcomes_of(system.name).values()}
    marks = "".join(mark for source, mark in _MARKS.items() if source in sources)
    return marks if metric is measures.PYRAMID else ""


def _absence(comparison: Comparison, system: str, metric: Metric) -> str:
    outcomes = [comparison.outcomes[topic][system] for topic in comparison.topics_for(metric)]
    lacking = [outcome for outcome in outcomes if metric.headline not in outcome.scores]
    failed = sum(bool(outcome.error) for outcome in lacking)
    return f"{'failed' if failed else 'unscored'} {failed or len(lacking)}/{len(outcomes)}"


def _median(seconds: Sequence[float | None]) -> str:
    known = [each for each in seconds if each is not None]
    return f"{median(known):.2f}" if known else ""


def _some(topics: Sequence[str]) -> str:
    return ", ".join(topics) if len(topics) <= 3 else f"{len(topics)} topics"
