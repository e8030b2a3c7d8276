"""From a sample of a table's rows to the columns of each field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mbsum.inputs.columns import identities, names, texts, times
from mbsum.inputs.columns.kinds import Column, Kind

_COUNTS = ("followers", "reposts", "likes", "replies")
_NEVER_COUNTS = (Kind.FLAG, Kind.WORDS, Kind.STRUCTURE)


@dataclass(frozen=True)
class Choice:
    fields: dict[str, list[str]]
    """For each field, the columns that may hold it, best first."""
    inferred: dict[str, str]
    """The fields whose column is not the one that the names alone would give."""
    is_of_accounts: bool = False
    """Whether the rows are accounts and not posts."""


def choose(columns: Sequence[Column], chosen: Mapping[str, str]) -> Choice:
    """``chosen`` is the user's own mapping, which overrules everything."""
    by_name = {column.name: column for column in columns}
    usual = names.recognise(by_name, chosen)
    found = {field: [by_name[name] for name in listed] for field, listed in usual.items()}
    fixed = {f for f in chosen if names.plain(chosen[f]) in map(names.plain, by_name)}
    is_nameless = "text" not in usual

    def free(*besides: str) -> list[Column]:
        taken = {c for field, held in found.items() if field not in besides for c in held}
        return [column for column in columns if column not in taken]

    def first(field: str) -> Column | None:
        return next((column for column in found.get(field, ()) if column.filled), None)

    def settle(field: str, best: list[Column]) -> None:
        if field not in fixed:
            found[field] = best

    if is_nameless and "text" not in chosen and _are_accounts(found, free()):
        fields = {f: listed for f, listed in usual.items() if f in ("author", "followers")}
        return Choice(fields | {"account": usual.get("account") or usual["id"]}, {}, True)
    if "text" not in fixed:
        found["text"] = _text(found, free("text", "author", "replies"), chosen)
    if not found["text"]:
        raise names.no_text(by_name, chosen)

    settle("url", identities.choose_url(found.get("url", []), free("id")))
    settle("id", identities.choose_id(found.get("id", []), free(), first("url"), is_nameless))
    if "lang" not in found:
        found["lang"] = identities.choose_language(free())
    authors = found.get("author", [])
    settle("author", identities.choose_author(authors, free(), first("url"), is_nameless))
    settle("time", times.choose_time(found.get("time", []), free(), first("id"), first("author")))
    if (time := first("time")) and not fixed & {"time", "date"}:
        if clock := times.clock_for(time, free("time")):
            found["date"], found["time"] = [time], [clock, time]
        elif time.kind == Kind.CLOCK and "date" not in found:
            found["date"] = times.choose_time([], free(), first("id"), first("author"))
    for count in _COUNTS:
        settle(count, [c for c in found.get(count, []) if c.kind not in _NEVER_COUNTS])

    fields = {field: [column.name for column in held] for field, held in found.items() if held}
    inferred = {
        field: held[0] for field, held in fields.items() if held[0] != usual.get(field, [None])[0]
    }
    return Choice(fields, {field: name for field, name in inferred.items() if field not in _COUNTS})


def _text(
    found: dict[str, list[Column]], columns: list[Column], chosen: Mapping[str, str]
) -> list[Column]:
    """A title stays a field of its own only beside a body."""
    named = found.get("text", [])
    headed = found.pop("title", [])
    titles = [column for column in headed if texts.is_title(column)]
    if titles and named:
        found["title"] = titles[:1]
        return [column for column in named if column.kind != Kind.FLAG] or titles
    if "text" in chosen and not named:
        return []
    best = texts.choose_text(named, columns)
    if titles and best:
        found["title"] = titles[:1]
    elif best:
        best += [column for column in headed if texts.fills_gaps(column, best[0])]
    return best or titles


def _are_accounts(found: Mapping[str, list[Column]], others: Sequence[Column]) -> bool:
    """Each id and handle comes once, and any prose is a profile's."""
    if "author" not in found or not found.keys() & {"id", "account"}:
        return False
    handles = found["author"][0]
    prose = [column for column in others if column.length > 2]
    prose = [column for column in prose if not names.is_of_something_else(column.name)]
    is_plain = all(map(texts.is_profile, prose)) and ("followers" in found or not prose)
    return is_plain and "title" not in found and handles.distinct == len(handles.cells) > 0
