"""A result as one HTML page that needs no script and no other file, or as a notebook's output."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import jinja2
from markupsafe import Markup

from mbsum.core.entries import Support
from mbsum.core.text import escaping
from mbsum.core.text.links import LINK_PATTERN
from mbsum.core.text.wording import clock, credited
from mbsum.outputs import dates, layout, templating
from mbsum.outputs.chart import LABEL_WIDTH, Chart
from mbsum.outputs.result import Result, Section
from mbsum.pipeline.config_toml import as_toml
from mbsum.pipeline.findings import Findings, GroupFindings


def as_html(result: Result) -> str:
    pages = environment(result.zone)
    method = {
        "result": result,
        "has_written_headings": any(
            entry.heading_by_model for each in result.sections for entry in each.findings.entries
        ),
        # A page is for sending on, and the reader has no use for the sender's folders.
        "files": [Path(path).name for path in result.config.input],
        "settings": as_toml(replace(result.config, input=())).splitlines(),
    }
    if not isinstance(result, GroupFindings):
        stream = context(result.sections[0].findings)
        return pages.get_template("timeline.html").render(**stream, **method)

    def group(number: int, section: Section) -> dict[str, Any]:
        stream = context(section.findings, f"g{number}-") | {"section": section}
        return stream | {"html": Markup(pages.get_template("group.html").render(stream))}

    groups = [group(number, section) for number, section in enumerate(result.sections, 1)]
    chart = result.volume and Chart(result.volume, result.zone)
    return pages.get_template("groups.html").render(groups=groups, chart=chart, **method)


def as_fragment(result: Result) -> str:
    """Unstyled, so that it takes on the notebook's theme."""
    return environment(result.zone).get_template("notebook.html").render(result=result)


@cache
def environment(zone: ZoneInfo, *folders: Path) -> jinja2.Environment:
    """The page's templates, and any in these folders that build on them."""
    pages = templating.environment(*folders)
    pages.filters.update(
        minute=lambda time: dates.minute(time.astimezone(zone)),
        day=lambda time: dates.day(time.astimezone(zone)),
        clock=lambda time, before="": clock(time.astimezone(zone), before),
        days=lambda first, last: dates.days(first.astimezone(zone), last.astimezone(zone)),
        addresses_apart=_addresses_apart,
        credited=credited,
        url=escaping.url,
        share=lambda place: f"{100 * place:.2f}%",
    )
    pages.globals.update(zone=zone.key, Support=Support, layout=layout, label_width=LABEL_WIDTH)
    return pages


def context(found: Findings, prefix: str = "") -> dict[str, Any]:
    """What the templates show of one stream. ``prefix`` keeps its anchors apart from others'."""
    volume, zone = found.evidence.volume, found.config.zone
    years = {entry.time.astimezone(zone).year for entry in found.entries if entry.time}
    return {
        "summary": found,
        "prefix": prefix,
        "evidence": found.evidence,
        "stream": Support(found.input.posts, found.evidence.accounts),
        # Where every post is an entry, a chart has nothing to add.
        "chart": Chart(volume, zone) if volume and found.input.posts > len(found.entries) else None,
        "spans_years": len(years) > 1,
        "main_events": layout.main_events(found),
        "numbers": {entry.id: number for number, entry in enumerate(found.entries, 1)},
    }


def _addresses_apart(line: str) -> Markup:
    """An address in a post stays text, but can be set smaller than its words."""
    pieces = re.split(f"({LINK_PATTERN})", escaping.one_line(line))
    address = Markup('<span class="address">{}</span>')
    return Markup().join(address.format(each) if n % 2 else each for n, each in enumerate(pieces))
