"""A result as an Atom feed (RFC 4287), with the newest entry first."""

import re
import textwrap
import uuid
from datetime import UTC, datetime
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from mbsum.core.entries import Entry
from mbsum.core.text import escaping
from mbsum.outputs.prose import BY_MODEL, credit_of, follow_up_of, title_of
from mbsum.outputs.result import Result, Section

_UNDATED = datetime(1970, 1, 1, tzinfo=UTC)
_NOT_IN_XML = re.compile("[\ufffe\uffff]")
_LONGEST_TITLE = 100
_HEAD = re.compile(r"<generator>mbsum</generator>\s*<id>(urn:uuid:[0-9a-f-]{36})</id>")


def as_atom(result: Result) -> str:
    entries = [
        (section, entry) for section in result.sections for entry in section.findings.entries
    ]
    entries.sort(key=lambda each: each[1].time or _UNDATED)
    ends = (section.findings.evidence.end or _UNDATED for section in result.sections)
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _add(feed, "generator", "mbsum")
    _add(feed, "id", _id(result))
    _add(feed, "title", title_of(result))
    if result.notes:
        _add(feed, "subtitle", " ".join(result.notes))
    _add(feed, "updated", max(ends).isoformat())
    _add(SubElement(feed, "author"), "name", "Unknown")
    feed.extend(_entry(*each) for each in reversed(entries))
    ElementTree.indent(feed)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(feed, "unicode")}\n'


def with_id_of(earlier: str, feed: str) -> str:
    """A feed that takes the place of an earlier one is the same feed to its readers."""
    old, new = _HEAD.search(earlier), _HEAD.search(feed)
    return feed.replace(new[1], old[1], 1) if old and new else feed


def _id(result: Result) -> str:
    """The default titles stand for the kind of feed, so that untitled feeds keep their ids."""
    kind = "Timeline" if result.sections[0].findings.is_dated else "Summary"
    return _urn(result.config.group_by or kind, *result.config.input[:1])


def _opening(text: str) -> str:
    """Cut at a space, unless that loses most of it, as in a script without spaces."""
    text = " ".join(text.split())
    words = textwrap.shorten(text, _LONGEST_TITLE, placeholder="…")
    is_enough = words == text or len(words) > _LONGEST_TITLE // 2
    return words if is_enough else f"{text[: _LONGEST_TITLE - 1]}…"


def _entry(section: Section, entry: Entry) -> Element:
    """Its id never changes, so that a feed reader shows it once."""
    item, later = Element("entry"), section.findings.successor_of(entry)
    time = entry.time or _UNDATED
    _add(item, "id", _urn(section.name or "", entry.id, time.isoformat()))
    mark = f" ({BY_MODEL})" * entry.heading_by_model
    _add(item, "title", entry.heading + mark if entry.heading else _opening(entry.text))
    _add(item, "published", time.isoformat())
    _add(item, "updated", ((later and later.time) or time).isoformat())
    if entry.author:
        _add(SubElement(item, "author"), "name", entry.author)
    if entry.url:
        SubElement(item, "link", href=escaping.url(entry.url))
    for term in filter(None, [section.label, "new" * entry.new, "pinned" * entry.pinned]):
        SubElement(item, "category", term=_plain(term))
    credit, follow_up = credit_of(entry), follow_up_of(section.findings, entry)
    parts = [entry.text, credit and f"— {credit}", follow_up and f"({follow_up})"]
    _add(item, "content", " ".join(filter(None, parts)))
    return item


def _add(parent: Element, tag: str, text: str) -> None:
    SubElement(parent, tag).text = _plain(text)


def _plain(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", escaping.one_line(text))


def _urn(*names: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, ascii(names)).urn
