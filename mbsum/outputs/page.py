"""A result as one HTML page that needs no script and no other file, or as a notebook's output."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup

from mbsum.core.entries import Support
from mbsum.core.text import escaping
from mbsum.core.text.wording import clock, credited
from mbsum.outputs import templating
from mbsum.outputs.chart import Chart, bars_path
from mbsum.outputs.result import Result, Section
from mbsum.pipeline.config_toml import as_toml
from mbsum.pipeline.findings import GroupFindings, Volume

_COLOURS = 6


@dataclass(frozen=True)
class _Bars:
    alone: str
    """An SVG path."""
    stacked: str
    """The same bars, on top of those of the parts before it."""
    top: int


def as_html(result: Result) -> str:
    pages = _pages(result)
    method = {
        "result": result,
        # A page is for sending on, and the reader has no use for the sender's folders.
        "files": [Path(path).name for path in result.config.input],
        "settings": as_toml(replace(result.config, input=())).splitlines(),
    }
    if not isinstance(result, GroupFindings):
        return pages.get_template("timeline.html").render(**_stream(result.sections[0]), **method)
    streams = [_stream(each, f"g{number}-") for number, each in enumerate(result.sections, 1)]
    groups = [s | {"html": Markup(pages.get_template("group.html").render(s))} for s in streams]
    chart = _chart(result.volume, result.sections[0])
    return pages.get_template("groups.html").render(groups=groups, **chart, **method)


def as_fragment(result: Result) -> str:
    """Unstyled, so that it takes on the notebook's theme."""
    return _pages(result).get_template("notebook.html").render(result=result)


def _pages(result: Result) -> jinja2.Environment:
    zone = result.zone

    def minute(time: datetime) -> str:
        local = time.astimezone(zone)
        return f"{local.day} {local:%b %Y}{clock(local, ', ')}"

    pages = templating.environment()
    pages.filters.update(minute=minute, credited=credited, url=escaping.url)
    pages.globals.update(zone=zone.key, Support=Support)
    return pages


def _stream(section: Section, prefix: str = "") -> dict[str, Any]:
    """What a page shows of one stream. ``prefix`` keeps its anchors apart from other groups'."""
    found = section.findings
    return {
        "section": section,
        "summary": found,
        "prefix": prefix,
        "evidence": found.evidence,
        "stream": Support(found.input.posts, found.evidence.accounts),
        "colours": {label: number % _COLOURS for number, label in enumerate(found.told)},
        **_chart(found.evidence.volume, section),
    }


def _chart(volume: Volume | None, section: Section) -> dict[str, Any]:
    if volume is None:
        return {"chart": None}
    floor, parts = np.zeros(len(volume.total), np.int64), {}
    for number, counts in volume.parts.items():
        heights = np.array(counts)
        parts[number] = _Bars(bars_path(heights), bars_path(heights, floor), max(*counts, 1))
        floor = floor + heights
    return {
        "chart": Chart(np.array(volume.starts, float), volume.width, section.findings.config.zone),
        "volume": bars_path(np.array(volume.total)),
        "top": max(volume.total),
        "parts": parts,
    }
