"""`mbsum.fetch`: from a query to a service's records."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from datetime import date, timedelta
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict, Unpack, overload

from mbsum.core.errors import OptionError, ServiceError
from mbsum.core.files import expand_home
from mbsum.core.interrupts import if_stopped
from mbsum.core.progress import progress
from mbsum.inputs.filters import time_bound
from mbsum.inputs.sources.collecting import Batches, Collector, Request, Tally
from mbsum.inputs.sources.destinations import destination
from mbsum.inputs.sources.ledger import Ledger
from mbsum.plugin.feeds import Feed, Record
from mbsum.plugin.options import Choice
from mbsum.plugin.registry import Registered, installed

SourceChoice: TypeAlias = str | Mapping[str, Any]
_PathLike: TypeAlias = str | os.PathLike[str]
_LONGEST_PAUSE = 86_400


class _Options(TypedDict, total=False):
    server: str | None
    since: str | date | None
    until: str | date | None
    limit: int | None
    threads: bool
    every: float


@overload
def fetch(
    source: SourceChoice,
    query: str,
    *,
    output: _PathLike,
    follow: bool = False,
    **options: Unpack[_Options],
) -> Path: ...
@overload
def fetch(
    source: SourceChoice, query: str, *, follow: Literal[True], **options: Unpack[_Options]
) -> Iterator[Record]: ...
@overload
def fetch(
    source: SourceChoice, query: str, *, follow: Literal[False] = False, **options: Unpack[_Options]
) -> list[Record]: ...
def fetch(
    source: SourceChoice,
    query: str,
    *,
    output: _PathLike | None = None,
    follow: bool = False,
    server: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    limit: int | None = None,
    threads: bool = False,
    every: float = 30,
) -> Path | list[Record] | Iterator[Record]:
    """Gather posts that match words, a ``#tag`` or an ``@account``. See docs/guide/get-posts.md.

    The result is a list of the service's records, or with ``follow`` an iterator that waits for
    more. With ``output`` they are added to that file as they come, and the result is its path.
    """
    choice = Choice("").updated(source).updated({} if server is None else {"server": server})
    origin = installed().find("source", choice.name)
    stage = origin.build(choice.options)
    request = _request(query, since, until, limit, threads, follow, every)
    if output is None:
        records = _records(origin, stage, request)
        return records if follow else list(records)
    path, tally = expand_home(output), Tally()
    with (
        _connected(origin, stage, request.query) as feed,
        destination(path, origin, feed) as (ledger, write),
        _reporting(tally),
    ):
        for batch in _blamed(origin, Collector(request, feed, ledger, tally)):
            write(batch)
    return path


def _request(
    query: str,
    since: str | date | None,
    until: str | date | None,
    limit: int | None,
    threads: bool,
    follow: bool,
    every: float,
) -> Request:
    if not query.strip():
        raise OptionError("The query is empty. Give words, '#tag' or @account.")
    if query.encode(errors="ignore").decode() != query:
        raise OptionError("The query holds bytes that are no text. Type it again in UTF-8.")
    if limit is not None and limit < 1:
        raise OptionError("--limit must be at least 1. Leave it out for all posts.")
    if not 0 < every <= _LONGEST_PAUSE:
        raise OptionError(f"--every must be over 0 and at most {_LONGEST_PAUSE:,} seconds.")
    first = None if since is None else time_bound(str(since), "since", None)
    last = None if until is None else time_bound(str(until), "until", None)
    if first and last and first > last:
        raise OptionError("--since is later than --until. Swap them.")
    # No day follows the last one that a date can name.
    end = last + timedelta(microseconds=1) if last and last.year < date.max.year else None
    return Request(query.strip(), first, end, limit, threads, follow, every)


def _records(origin: Registered, stage: Any, request: Request) -> Iterator[Record]:
    tally = Tally()
    with _connected(origin, stage, request.query) as feed, closing(Ledger()) as ledger:
        for batch in _blamed(origin, Collector(request, feed, ledger, tally)):
            yield from batch
    progress(f"Fetched {tally}", slow=True)


@contextmanager
def _connected(origin: Registered, stage: Any, query: str) -> Iterator[Feed]:
    with ExitStack() as stack:
        with origin.blamed():
            feed = stack.enter_context(stage.connect(query))
        yield feed


def _blamed(origin: Registered, collector: Collector) -> Batches:
    with origin.blamed():
        yield from collector.batches()


@contextmanager
def _reporting(tally: Tally) -> Iterator[None]:
    """Say what was written, however the work ends."""

    def report() -> None:
        progress(f"Fetched {tally}", slow=True)

    try:
        with if_stopped(report):
            yield
    except ServiceError:
        if tally.posts:
            report()
        raise
    report()
