"""Splitting the input by ``--group-by``. Each group is merged and filtered as if read alone."""

import difflib
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from mbsum.core.errors import InputError
from mbsum.core.files import short_names
from mbsum.core.posts import Posts
from mbsum.core.text.languages import languages_of
from mbsum.core.text.links import LINK_PATTERN
from mbsum.inputs.columns.names import plain
from mbsum.inputs.formats.group_values import names_in
from mbsum.inputs.loading import Records, require_posts
from mbsum.inputs.merging import DUPLICATE
from mbsum.inputs.settings import MOST_GROUPS, ReadSettings
from mbsum.plugin.source import Source

_OWN = {
    "author": ("author",),
    "lang": ("lang", "language"),
    "hashtag": ("hashtag", "hashtags"),
    "file": ("file", "filename", "sourcefile"),
}
"""What records without such a field can still be grouped by, and what people call it."""
_HASHTAG = r"\B[#＃]\w*\p{L}\w*"
_MOST_CHOICES = 40


def own_field(group_by: str) -> str | None:
    return next((field for field, names in _OWN.items() if plain(group_by) in names), None)


def groups_in(
    records: Records,
    config: ReadSettings,
    known: Collection[str | None] | None = None,
    files: Sequence[Path] = (),
) -> tuple[Posts, dict[str | None, Posts]]:
    """Every post that is in a group, once, and the groups. None has those without a value.

    Groups that are ``known`` from earlier posts keep their spelling, and remain the largest.
    A file is named so as to tell it from the other ``files`` too.
    """
    assert config.group_by is not None
    whole, ledger = records.settled(is_whole=known is None)
    fates = ledger["reason"]
    if known is None:
        require_posts(whole)
        if not own_field(config.group_by) and not records.frame["group"].count():
            raise _no_such_column(config.group_by, records)
    elif not len(whole):
        return whole, {}
    members = _members(records, config.group_by, files)
    spellings = {name.casefold(): name for name in known or () if name}
    sizes = _sizes(members, records.frame, fates)
    spelt = [
        n if n in (known or ()) else n and spellings.get(n.casefold(), n) for n in sizes["name"]
    ]
    sizes = sizes.with_columns(name=pl.Series(spelt, dtype=pl.String))
    named = sizes.drop_nulls("name")
    if named.is_empty() and known is None:
        raise InputError(f"No post has a value for {config.group_by!r}. Group by another column.")
    count = len({*named["name"], *spellings.values()})
    if config.top_groups is None and count > MOST_GROUPS:
        raise InputError(
            f"{config.group_by!r} makes {count:,} groups, and the limit is {MOST_GROUPS:,}. "
            "Take the largest with --top-groups 20, or narrow the input."
        )

    chosen = sizes
    if config.top_groups:
        is_known = pl.col("name").is_in([*spellings.values()])
        chosen = named.head(config.top_groups) if known is None else named.filter(is_known)
    notes = _notes(records, chosen, count, config)
    members = members.join(chosen, on="key", nulls_equal=True).sort("row")
    if chosen.height < sizes.height:
        is_out = ~records.frame["row"].is_in(members["row"].implode()) & _is_post(fates)
        reason = pl.when(is_out).then(pl.lit("not in --top-groups")).otherwise("skipped")
        inside = replace(records, frame=records.frame.with_columns(skipped=reason))
        whole, _ = inside.settled(is_whole=False)
    rows = members.partition_by("name", as_dict=True)
    names = chosen["name"].to_list() if config.top_groups else sorted(chosen["name"], key=_natural)
    parts = {name: records.take(rows[(name,)]["row"]) for name in names}
    groups = {name: part.settled(is_whole=False)[0] for name, part in parts.items()}
    whole = replace(whole, notes=(*whole.notes, *notes))
    return whole, {name: part for name, part in groups.items() if len(part)}


def _members(records: Records, group_by: str, files: Sequence[Path]) -> pl.DataFrame:
    """A ``row`` for each record in each of its groups, with the ``spelling`` and its ``key``."""
    frame, own = records.frame, own_field(group_by)
    distinct = frame["group"].drop_nulls().unique()
    lists = pl.Series(list(map(names_in, distinct)), dtype=pl.List(pl.String))
    cells = pl.DataFrame({"group": distinct, "spelling": lists})
    members = frame.select("row", "group").join(cells, on="group").drop("group")
    if (lacking := frame.filter(pl.col("group").is_null())).height:
        values = pl.concat_list(pl.lit(_own_values(own, lacking, records.sources, files)))
        members = pl.concat([members, lacking.select("row", spelling=values)])

    spelling = pl.col("spelling")
    members = members.explode("spelling")
    if own == "hashtag":
        members = members.with_columns(spelling.str.extract_all(r"[^\s,;|#＃]+"))
        members = members.explode("spelling").with_columns(spelling="#" + spelling)
    elif own == "author":
        members = members.with_columns(spelling.str.strip_chars().str.strip_prefix("@"))
    members = members.with_columns(spelling.str.replace_all(r"\s+", " ").str.strip_chars())
    members = members.filter(spelling != "")
    folded = spelling.str.normalize("NFKC").str.to_lowercase().str.strip_chars_end(".")
    # A spreadsheet or pandas may have turned 3 into 3.0.
    key = spelling if own == "file" else folded.str.replace(r"^(\d+)\.0$", "${1}")
    members = frame.select("row").join(members, on="row", how="left").with_columns(key=key)
    return members.sort("spelling").unique(["row", "key"], keep="first")


def _own_values(
    field: str | None, frame: pl.DataFrame, sources: Sequence[Source], files: Sequence[Path]
) -> pl.Series:
    match field:
        case "author":
            return frame["author"]
        case "lang":
            return languages_of(frame.with_columns(pl.col("text").fill_null("")))
        case "hashtag":
            return frame["text"].str.replace_all(LINK_PATTERN, "").str.extract_all(_HASHTAG)
        case "file":
            paths = [Path(source.name).absolute() for source in sources]
            names = short_names([*paths, *{*files} - {*paths}])
            return pl.Series(names).gather(frame["file"])
    return pl.repeat(None, frame.height, dtype=pl.String, eager=True)


def _sizes(members: pl.DataFrame, frame: pl.DataFrame, fates: pl.Series) -> pl.DataFrame:
    """The groups that the filters leave, largest first, each named by its commonest spelling."""
    kept = frame["text"].filter(fates.is_null()).implode()
    posts = frame.filter(_is_post(fates), pl.col("text").is_in(kept))
    post = pl.when(pl.col("id").is_null()).then("row").otherwise(pl.struct("id", "text").hash())
    spelling = pl.col("spelling")
    return (
        members.join(posts.select("row", post=post), on="row")
        .group_by("key")
        .agg(name=spelling.mode().min(), size=pl.n_unique("post"), spellings=spelling.n_unique())
        .sort("size", "key", descending=[True, False])
    )


def _is_post(fates: pl.Series) -> pl.Series:
    """A duplicate counts, since that is how an export lists one post under two entities."""
    return fates.is_null() | (fates == DUPLICATE).fill_null(False)


def _notes(records: Records, chosen: pl.DataFrame, found: int, config: ReadSettings) -> list[str]:
    notes = []
    if not own_field(str(config.group_by)):
        files = records.frame.group_by("file").agg(pl.count("group")).filter(group=0)["file"]
        if lacking := sorted(records.sources[file].name for file in files):
            more = f" and {len(lacking) - 1:,} more" if lacking[1:] else ""
            notes.append(f"There is no column {config.group_by!r} in {lacking[0]}{more}.")
        if mixed := (chosen["spellings"] > 1).sum():
            notes.append(
                f"Groups that join several spellings, such as upper and lower case: {mixed:,}."
            )
    if config.top_groups and config.top_groups < found:
        notes.append(f"These are the largest {config.top_groups:,} of {found:,} groups.")
    return notes


def _no_such_column(wanted: str, records: Records) -> InputError:
    keys = dict.fromkeys([*_OWN, *(key for source in records.sources for key in source.keys)])

    def likeness(key: str) -> float:
        """To the whole of a nested key, its start or its end."""
        parts = (key, key.partition(".")[0], key.rpartition(".")[2])
        return max(difflib.SequenceMatcher(None, plain(wanted), plain(p)).ratio() for p in parts)

    nearest = [key for key in sorted(keys, key=likeness, reverse=True)[:3] if likeness(key) > 0.7]
    hint = f" Did you mean {' or '.join(map(repr, nearest))}?" if nearest else ""
    choices = [key[:40] for key in keys]
    listed = ", ".join(choices[:_MOST_CHOICES]) + (", ..." if choices[_MOST_CHOICES:] else ".")
    return InputError(f"Found no column {wanted!r} to group by.{hint} Choices: {listed}")


def _natural(name: str | None) -> tuple[bool, str]:
    """As people sort: "week 2" before "Week 10", and the posts without a value last."""
    return name is None, re.sub(r"\d+", lambda n: n[0].zfill(30), name or "").lower()
