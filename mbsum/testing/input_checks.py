"""The checks of readers and sources."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from mbsum.api import read
from mbsum.core.errors import OptionError
from mbsum.inputs.sources.fetching import fetch
from mbsum.plugin.registry import HOST, Registered
from mbsum.plugin.source import Source
from mbsum.testing.checks import Checks, require

_FETCHED = 200
_OTHER_FILES = {
    "empty.txt": b"",
    "posts.txt": b"The bridge is shut\nThe ferry is late\n",
    "posts.csv": b"id,text\n1,The bridge is shut\n",
    "posts.jsonl": b'{"id": "1", "text": "The bridge is shut"}\n',
}


def reader_checks(origin: Registered, example: str | os.PathLike[str] | None) -> Checks:
    if example is None or not Path(example).is_file():
        raise OptionError("A reader is checked on a file in its format. Give example=PATH.")
    reader = origin.build({})

    def reads() -> None:
        with origin.blamed():
            require(reader.recognises(Source(str(example), Path(example))), "It is not recognised.")
        read(example)

    def declines(source: Source) -> None:
        with origin.blamed():
            # The host's readers come last, in an order that settles whose a file is.
            is_claimed = reader.recognises(source) and origin.plugin != HOST
            require(not is_claimed, "It claims this file, so no other reader will see it.")

    yield "the example", reads
    for name, other in _OTHER_FILES.items():
        yield f"an ordinary {name}", partial(declines, Source(name, other))


def source_checks(origin: Registered, options: Mapping[str, Any], query: object) -> Checks:
    if not isinstance(query, str):
        raise OptionError("A source is checked on a query that finds posts. Give example=QUERY.")

    def gives_posts_and_takes_them_back() -> None:
        records = fetch({**options, "name": origin.name}, query, limit=_FETCHED)
        require(len(records) > 1, "It finds fewer than two posts.")
        require(len(read(records)) == len(records), "mbsum does not read each record as a post.")
        with origin.blamed(), origin.build(options).connect(query) as feed:
            posts = [feed.parse(record) for record in records]
            require(all(posts), "It cannot parse what it wrote, so no file can be resumed.")
            newest, notice = posts[0], feed.deletion(posts[0].id)
            require(newest.listed >= posts[-1].listed, "Its pages do not start with the newest.")
            require(feed.look_up([newest.id]).get(newest.id), "It cannot look up a listed post.")
            is_known = not feed.parse(notice) and feed.deleted_by(notice) == newest.id
            require(is_known, "It does not know its own notice of a deletion.")
        require(len(read([*records, notice])) < len(records), "mbsum does not obey its deletions.")

    yield "the example", gives_posts_and_takes_them_back
