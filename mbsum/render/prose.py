"""Formats for reading: plain text and Markdown."""

import textwrap
from collections.abc import Iterable
from datetime import datetime

from mbsum.data.budget import Budget
from mbsum.data.summary import Entry, Summary
from mbsum.groups.summaries import Summaries
from mbsum.render import escaping
from mbsum.render.wording import counted

_WIDTH = 88


def as_text(summary: Summary) -> str:
    blocks = [_overview(summary)]
    for entry in summary.entries:
        post = textwrap.fill(
            escaping.one_line(entry.text),
            _WIDTH,
            initial_indent="  ",
            subsequent_indent="  ",
            break_long_words=False,
            break_on_hyphens=False,
        )
        credit = " · ".join(filter(None, [_credit(entry), entry.url or f"id {entry.id}"]))
        heading = escaping.one_line(_heading(summary, entry))
        blocks.append("\n".join(filter(None, [heading, post, f"  — {escaping.one_line(credit)}"])))
    return "\n\n".join(blocks) + "\n"


def groups_as_text(groups: Summaries) -> str:
    blocks = [escaping.one_line(_title(groups)), _extent(groups)]
    for name, summary in groups.items():
        # A name never starts a line, so that it cannot pose as an entry.
        heading = f"== {escaping.one_line(groups.label(name))} ".ljust(_WIDTH, "=")
        blocks.append(f"\n{heading}\n{as_text(summary).rstrip()}")
    return "\n\n".join(blocks) + "\n"


def as_markdown(summary: Summary) -> str:
    title = "# Timeline" if summary.corpus.clock.size else "# Summary"
    return "\n\n".join([title, *_markdown(summary), *_italic(summary.notes)]) + "\n"


def groups_as_markdown(groups: Summaries) -> str:
    blocks = [f"# {escaping.markdown(_title(groups))}", _extent(groups), *_italic(groups.notes)]
    for name, summary in groups.items():
        blocks.append(f"## {escaping.markdown(groups.label(name))}")
        blocks += [*_markdown(summary), *_italic(groups.notes_on(name))]
    return "\n\n".join(blocks) + "\n"


def _title(groups: Summaries) -> str:
    return f"{counted(len(groups), 'group')} by {groups.config.group_by}"


def _extent(groups: Summaries) -> str:
    budget = Budget.parse(groups.config.budget)
    limit = counted(budget.limit, budget.unit[:-1])
    return f"{counted(len(groups.posts), 'post')} · up to {limit} a group"


def _italic(notes: Iterable[str]) -> list[str]:
    return [f"*{escaping.markdown(note)}*" for note in notes]


def _markdown(summary: Summary) -> list[str]:
    blocks = [_overview(summary)]
    for entry in summary.entries:
        source = escaping.markdown(f"id {entry.id}")
        if entry.url:
            source = f"[link]({escaping.url(entry.url)})"
        credit = " · ".join(filter(None, [escaping.markdown(_credit(entry)), source]))
        if heading := _heading(summary, entry):
            blocks.append(f"### {escaping.markdown(heading)}")
        blocks.append(f"> {escaping.markdown(entry.text)}\n>\n> — {credit}")
    return blocks


def _overview(summary: Summary) -> str:
    posts = summary.corpus.posts
    parts = [f"{len(summary.entries):,} of {counted(len(posts), 'post')}"]
    if len(times := posts["time"].drop_nulls()):
        first, last = (_minute(summary, times[end]) for end in (0, -1))
        parts.append(f"{first} to {last} {summary.zone}")
    if len(summary.episodes) > 1:
        parts.append(counted(len(summary.episodes), "episode"))
    return " · ".join(parts)


def _heading(summary: Summary, entry: Entry) -> str:
    parts = [_minute(summary, entry.time)] if entry.time else []
    if entry.episode is not None:
        episode = summary.episodes.items[entry.episode]
        if episode.size < len(summary.corpus):
            parts += [", ".join(episode.terms[:4]), counted(episode.size, "post")]
    return " · ".join(filter(None, parts))


def _credit(entry: Entry) -> str:
    parts = [f"@{entry.author}"] if entry.author else []
    if entry.reposted_by:
        parts.append(f"reposted by @{entry.reposted_by}")
    if entry.copies > 1:
        parts.append(f"posted {entry.copies:,} times")
    return ", ".join(parts)


def _minute(summary: Summary, time: datetime) -> str:
    return f"{time.astimezone(summary.zone):%Y-%m-%d %H:%M}"
