"""A summary as one HTML page that needs no script and no other file, or as a notebook's output."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup

from mbsum.config import Config
from mbsum.data.clock import Clock
from mbsum.data.episodes import Episode
from mbsum.data.summary import Result, Summary
from mbsum.groups.summaries import Summaries
from mbsum.render import escaping, templating
from mbsum.render.chart import Chart, bars_path
from mbsum.render.data import versions
from mbsum.render.evidence import Evidence
from mbsum.render.settings import as_toml

_COLOURS = 6
_MOST_LEFT_OUT = 10
_SUBJECT_SHARE, _SUBJECT_TERMS = 0.25, 3


@dataclass(frozen=True)
class _LifeCycle:
    episode: Episode
    alone: str
    """An SVG path."""
    stacked: str
    """The same bars, on top of those of the episodes before it."""
    top: int


def as_html(summary: Summary) -> str:
    page = _pages(summary).get_template("timeline.html")
    return page.render(**_stream(summary), **_method(summary.config), subject=_subject(summary))


def groups_as_html(groups: Summaries) -> str:
    pages, posts = _pages(groups), groups.posts
    clock = Clock.fit(posts.seconds)
    chart = Chart(clock, groups.zone) if clock.size else None
    sections = []
    for number, (name, summary) in enumerate(groups.items(), 1):
        stream = _stream(summary, f"g{number}-")
        heights = chart.heights(summary.corpus.posts.seconds) if chart else np.zeros(1, np.int64)
        label, notes = groups.label(name), groups.notes_on(name)
        own = pages.get_template("group.html").render(**stream, label=label, notes=notes)
        row = {"label": label, "path": bars_path(heights), "top": max(heights.max(), 1)}
        sections.append({**stream, **row, "html": Markup(own)})
    return pages.get_template("groups.html").render(
        groups=groups, sections=sections, chart=chart, **_method(groups.config)
    )


def as_fragment(summary: Summary) -> str:
    """Unstyled, so that it takes on the notebook's theme."""
    return _pages(summary).get_template("notebook.html").render(summary=summary)


def groups_as_fragment(groups: Summaries) -> str:
    return _pages(groups).get_template("notebook_groups.html").render(groups=groups)


def _pages(result: Result) -> jinja2.Environment:
    zone = result.zone

    def minute(time: datetime) -> str:
        local = time.astimezone(zone)
        return f"{local.day} {local:%b %Y, %H:%M}"

    pages = templating.environment()
    pages.filters.update(minute=minute, url=escaping.url)
    pages.globals.update(zone=zone.key)
    return pages


def _stream(summary: Summary, prefix: str = "") -> dict[str, Any]:
    """What a page shows of one summary. ``prefix`` keeps its anchors apart from other groups'."""
    corpus, evidence = summary.corpus, Evidence(summary)
    chart = Chart(corpus.clock, summary.zone) if corpus.clock.size else None
    told = [evidence.episodes[label] for label in evidence.told]
    left_out = evidence.left_out[:_MOST_LEFT_OUT]
    volume = chart.heights(corpus.posts.seconds) if chart else np.zeros(1, np.int64)
    return {
        "summary": summary,
        "prefix": prefix,
        "evidence": evidence,
        "stream": evidence.crowd(np.arange(len(corpus))),
        "times": corpus.posts["time"].drop_nulls(),
        "chart": chart,
        "volume": bars_path(volume),
        "top": int(volume.max()),
        "life_cycles": _life_cycles(chart, summary, [*told, *left_out]) if chart else {},
        "colours": {episode.id: number % _COLOURS for number, episode in enumerate(told)},
        "left_out": left_out,
    }


def _method(config: Config) -> dict[str, Any]:
    return {
        # A page is for sending on, and the reader has no use for the sender's folders.
        "files": [Path(path).name for path in config.input],
        "settings": as_toml(replace(config, input=())).splitlines(),
        "versions": versions(),
    }


def _subject(summary: Summary) -> list[str]:
    """The terms that run through the whole stream, which are usually what was searched for."""
    corpus = summary.corpus
    uses = np.bincount(corpus.presence.indices, minlength=len(corpus.terms))
    commonest = np.argsort(-uses, kind="stable")[:_SUBJECT_TERMS]
    is_common = uses[commonest] >= max(_SUBJECT_SHARE * len(corpus.leads), 3)
    return corpus.terms.names.gather(commonest[is_common]).to_list()


def _life_cycles(chart: Chart, summary: Summary, shown: list[Episode]) -> dict[int, _LifeCycle]:
    floor, cycles = np.zeros(chart.bars, np.int64), {}
    for episode in shown:
        heights = chart.heights(summary.corpus.posts.seconds[summary.episodes.labels == episode.id])
        paths = bars_path(heights), bars_path(heights, floor)
        cycles[episode.id] = _LifeCycle(episode, *paths, top=max(int(heights.max()), 1))
        floor = floor + heights
    return cycles
