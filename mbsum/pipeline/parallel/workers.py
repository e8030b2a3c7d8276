"""Where a job's items are done."""

import pickle
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from typing import TYPE_CHECKING, Self, TypeVar

from mbsum.core.errors import OptionError
from mbsum.core.progress import progress
from mbsum.pipeline.parallel.jobs import Job, PackedJob, can_travel
from mbsum.plugin.options import convert

if TYPE_CHECKING:
    from mbsum.pipeline.parallel.cluster import Cluster

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_OVERHEAD_POSTS = 1000
"""What any item costs, however few posts it has."""
_START_UP_SECONDS = 4.0
"""A generous time for a process to load the libraries and the compiled code."""


class Workers(ExitStack):
    """Entering connects to the cluster, if there is one, so that a wrong address shows at once."""

    def __init__(self, jobs: int | None = None, dask: str | None = None) -> None:
        super().__init__()
        if jobs is not None and (jobs := convert(jobs, int, "number of jobs")) < 1:
            raise OptionError("--jobs must be 1 or more. Leave it out to use every core.")
        if dask is not None and jobs is not None:
            raise OptionError("--jobs is for this machine, and --dask for a cluster. Give one.")
        if dask is not None and find_spec("distributed") is None:
            raise OptionError("--dask needs Dask. Install it with: pip install 'mbsum[dask]'")
        self._jobs, self._address = jobs, dask
        self._cluster: Cluster | None = None

    @property
    def are_remote(self) -> bool:
        return self._address is not None

    def __enter__(self) -> Self:
        if self._address is not None:
            from mbsum.pipeline.parallel.cluster import connected

            self._cluster = self.enter_context(connected(self._address))
        return self

    def map(
        self, job: Job[_Item, _Result], items: Sequence[_Item], sizes: Sequence[int], doing: str
    ) -> list[_Result]:
        """The results in order. ``sizes`` are numbers of posts, and ``doing`` is for progress."""
        results = dict(self.each(job, items, sizes, doing))
        return [results[place] for place in range(len(items))]

    def each(
        self, job: Job[_Item, _Result], items: Sequence[_Item], sizes: Sequence[int], doing: str
    ) -> Iterator[tuple[int, _Result]]:
        """As `map`, but each result comes when it is ready, with its item's place."""
        progress(f"{doing}: 0 of {len(items):,}")
        for done, result in enumerate(self._results(job, items, sizes), 1):
            progress(f"{doing}: {done:,} of {len(items):,}")
            yield result

    def _results(
        self, job: Job[_Item, _Result], items: Sequence[_Item], sizes: Sequence[int]
    ) -> Iterator[tuple[int, _Result]]:
        """The smallest are done here, until their pace shows that workers would pay."""
        costs = [size + _OVERHEAD_POSTS for size in sizes]
        waiting = sorted(range(len(items)), key=costs.__getitem__)
        paces: list[float] = []
        while waiting and not self._sends([costs[place] for place in waiting], paces):
            place, start = waiting.pop(0), time.perf_counter()
            result = job(items[place])
            seconds = time.perf_counter() - start - (0 if paces else _START_UP_SECONDS)
            paces.append(max(seconds, 0) / costs[place])
            yield place, result
        if not waiting:
            return
        # The largest go first, so that none is left to run alone at the end.
        packed = PackedJob.of(job)
        pickled = ((place, pickle.dumps(items[place], 5)) for place in reversed(waiting))
        if self._cluster:
            answers = self._cluster.perform(packed, pickled)
        else:
            from mbsum.pipeline.parallel import cores

            self._jobs = self._jobs or cores.count()
            answers = cores.perform(packed, pickled, min(self._jobs, len(items)))
        for place, answer in answers:
            yield place, pickle.loads(answer)

    def _sends(self, costs: Sequence[int], paces: Sequence[float]) -> bool:
        if self._cluster:
            return True
        if len(costs) == 1 or not can_travel():
            return False
        if self._jobs:
            return self._jobs > 1
        # The lower of two, as a stage that is new to an item may pay for an import.
        pace = min(paces[1:][-2:] or paces, default=0)
        if pace * sum(costs) < _START_UP_SECONDS:
            return False
        from mbsum.pipeline.parallel import cores

        saved = sum(costs) - max(sum(costs) / cores.count(), max(costs))
        return pace * saved > _START_UP_SECONDS
