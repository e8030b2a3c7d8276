"""The scripts of an X account archive. They are parsed as data, and never run."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import polars as pl

from mbsum.core.text.links import LINK_PATTERN
from mbsum.inputs.containers.json_blocks import uncollected
from mbsum.inputs.containers.json_values import json_blocks
from mbsum.inputs.formats.paths import Record, objects_in, value_at
from mbsum.inputs.formats.records import tabulate_blocks
from mbsum.plugin.source import NoPostsError, Source

_ASSIGNMENT = re.compile(r"\s*window\.YTD\.(\w+)\.part\d+\s*=")
_LINKS_AND_MENTIONS = re.compile(rf"{LINK_PATTERN}|@\w+|&\w+;|\W+")
_OPENING = 30


class XArchiveReader:
    def recognises(self, source: Source) -> bool:
        return bool(_ASSIGNMENT.match(source.head))

    def read(self, source: Source) -> Iterator[pl.DataFrame]:
        part = _ASSIGNMENT.findall(source.head)[0]
        if part not in ("tweet", "tweets", "community_tweet"):
            raise NoPostsError(
                f"This is the {part} part of an X archive, not its public posts. "
                "Give tweets.js, or the whole zip."
            )
        account = next(_objects(source.beside("account.js")), {})
        user = {"screen_name": value_at(account, "account.username")}
        notes = _long_posts(source.beside("note-tweet.js"))
        tweets = ([_completed(entry, user, notes) for entry in block] for block in _blocks(source))
        yield from uncollected(tabulate_blocks(tweets, source))


def _blocks(source: Source | None) -> Iterator[list[Any]]:
    if source and (assignment := _ASSIGNMENT.match(source.head)):
        yield from json_blocks(source, len(assignment[0].encode()), "X archive")


def _objects(source: Source | None) -> Iterator[Record]:
    return (entry for block in _blocks(source) for entry in objects_in(block))


def _long_posts(source: Source | None) -> dict[str, list[tuple[float, str]]]:
    """Their ids are of another kind than tweets', so they are found by opening words and time."""
    notes = defaultdict(list)
    for note in _objects(source):
        text, time = value_at(note, "noteTweet.core.text"), value_at(note, "noteTweet.createdAt")
        if isinstance(text, str):
            notes[_opening(text)].append((_seconds(time, "%Y-%m-%dT%H:%M:%S.%f%z"), text))
    return dict(notes)


def _completed(entry: Any, user: Record, notes: dict[str, list[tuple[float, str]]]) -> Any:
    tweet = entry.get("tweet", entry) if isinstance(entry, dict) else None
    if not isinstance(tweet, dict):
        return None
    if notes and isinstance(text := tweet.get("full_text"), str):
        for time, whole in notes.get(_opening(text), ()):
            if abs(time - _seconds(tweet.get("created_at"), "%a %b %d %H:%M:%S %z %Y")) <= 2:
                tweet["full_text"] = whole
                break
    return {"tweet": tweet, "archive_owner": user}


def _opening(text: str) -> str:
    return _LINKS_AND_MENTIONS.sub("", text)[:_OPENING]


def _seconds(time: Any, layout: str) -> float:
    try:
        return datetime.strptime(str(time), layout).timestamp()
    except ValueError:
        return float("nan")
