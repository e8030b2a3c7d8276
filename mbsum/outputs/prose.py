"""Formats for reading: plain text and Markdown."""

import textwrap
from collections.abc import Iterable
from datetime import datetime

from mbsum.core.budget import Budget
from mbsum.core.entries import Entry
from mbsum.core.text import escaping
from mbsum.core.text.wording import clock, counted, credited
from mbsum.outputs.layout import own_heading
from mbsum.outputs.result import Result
from mbsum.pipeline.findings import Findings

_WIDTH = 88
BY_MODEL, _OVERVIEW = "heading by a language model", "Overview, written by a language model"


def as_text(result: Result) -> str:
    blocks = (
        [escaping.one_line(title_of(result))] if result.is_grouped or result.config.title else []
    )
    blocks += [_extent(result)] if result.is_grouped else []
    for section in result.sections:
        found, rule = section.findings, ""
        if section.label is not None:
            # A name never starts a line, so that it cannot pose as an entry.
            rule = "\n" + f"== {escaping.one_line(section.label)} ".ljust(_WIDTH, "=") + "\n"
        blocks.append(rule + _counts(found))
        if sentences := [_indented(sentence) for sentence in _overview(found)]:
            blocks.append("\n".join([f"{_OVERVIEW}:", *sentences]))
        blocks += [text_entry(found, each) for each in found.entries]
    return "\n\n".join(blocks) + "\n"


def as_markdown(result: Result) -> str:
    blocks, notes = [f"# {escaping.markdown(title_of(result))}"], _italic(result.notes)
    if result.is_grouped:
        blocks, notes = [*blocks, _extent(result), *notes], []
    for section in result.sections:
        found = section.findings
        if section.label is not None:
            blocks.append(f"## {escaping.markdown(section.label)}")
        blocks.append(_counts(found))
        if sentences := [f"- {escaping.markdown(sentence)}" for sentence in _overview(found)]:
            blocks += [f"**{_OVERVIEW}**", "\n".join(sentences)]
        blocks += [_markdown_entry(found, each) for each in found.entries]
        blocks += _italic(section.notes)
    return "\n\n".join([*blocks, *notes]) + "\n"


def text_entry(found: Findings, entry: Entry) -> str:
    post = _indented(entry.text)
    credit = " · ".join(filter(None, [credit_of(entry), entry.url or f"id {entry.id}"]))
    heading, later = escaping.one_line(_heading(found, entry)), follow_up_of(found, entry)
    return "\n".join(
        filter(None, [heading, post, f"  — {escaping.one_line(credit)}", later and f"  ! {later}"])
    )


def _indented(text: str) -> str:
    return textwrap.fill(
        escaping.one_line(text),
        _WIDTH,
        initial_indent="  ",
        subsequent_indent="  ",
        break_long_words=False,
        break_on_hyphens=False,
    )


def _markdown_entry(found: Findings, entry: Entry) -> str:
    source = escaping.markdown(f"id {entry.id}")
    if entry.url:
        source = f"[link]({escaping.url(entry.url)})"
    credit = " · ".join(filter(None, [escaping.markdown(credit_of(entry)), source]))
    quote = f"> {escaping.markdown(entry.text)}\n>\n> — {credit}"
    heading, later = escaping.markdown(_heading(found, entry)), follow_up_of(found, entry)
    return "\n\n".join(
        filter(None, [heading and f"### {heading}", quote, later and f"**{later}**"])
    )


def title_of(result: Result) -> str:
    if result.config.title:
        return result.config.title
    if result.is_grouped:
        return f"{counted(len(result.sections), 'group')} by {result.config.group_by}"
    return "Timeline" if result.sections[0].findings.is_dated else "Summary"


def _extent(result: Result) -> str:
    budget = Budget.parse(result.config.budget)
    limit = counted(budget.limit, budget.unit[:-1])
    return f"{counted(result.input.posts, 'post')} · up to {limit} a group"


def _italic(notes: Iterable[str]) -> list[str]:
    return [f"*{escaping.markdown(note)}*" for note in notes]


def _overview(found: Findings) -> list[str]:
    numbers = {entry.id: str(number) for number, entry in enumerate(found.entries, 1)}
    return [f"{s.text} [{', '.join(numbers[id_] for id_ in s.entries)}]" for s in found.overview]


def _counts(found: Findings) -> str:
    parts = [f"{len(found.entries):,} of {counted(found.input.posts, 'post')}"]
    if (start := found.evidence.start) and (end := found.evidence.end):
        parts.append(f"{_minute(found, start)} to {_minute(found, end)} {found.config.zone}")
    if len(found.episodes) > 1:
        parts.append(counted(len(found.episodes), "episode"))
    return " · ".join(parts)


def _heading(found: Findings, entry: Entry) -> str:
    title = own_heading(entry)
    title = title and f"{title} ({BY_MODEL})" if entry.heading_by_model else title
    number = f"[{found.entries.index(entry) + 1}]" if found.overview else ""
    time = _minute(found, entry.time) if entry.time else ""
    marks = [*["NEW"] * entry.new, *["pinned"] * entry.pinned]
    return " · ".join(filter(None, [number, time, title, *marks]))


def follow_up_of(found: Findings, entry: Entry) -> str:
    later = found.successor_of(entry)
    if later is None:
        return ""
    return f"Updated or disputed {f'at {_minute(found, later.time)}' if later.time else 'below'}."


def credit_of(entry: Entry) -> str:
    parts = [credited(entry.author)] if entry.author else []
    if entry.reposted_by:
        parts.append(f"reposted by {credited(entry.reposted_by)}")
    if entry.support and entry.support.posts > 1:
        parts.append(f"one of at least {entry.support}")
    return ", ".join(parts)


def _minute(found: Findings, time: datetime) -> str:
    local = time.astimezone(found.config.zone)
    return f"{local:%Y-%m-%d}{clock(local, ' ')}"
