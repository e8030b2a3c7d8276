"""Workers of a Dask cluster that is already running. The scheduler redoes a lost worker's items."""

import asyncio
import logging
import pickle
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import dask.config
import distributed
from distributed.comm.addressing import get_address_host

from mbsum.core.errors import OptionError, WorkerError
from mbsum.core.progress import progress
from mbsum.pipeline.parallel.jobs import PackedJob

_CONNECT_SECONDS, _EMPTY_SECONDS = 3, 60
_SETTINGS = {
    "distributed.admin.large-graph-warning-threshold": "1 TB",
    "distributed.comm.timeouts.connect": _CONNECT_SECONDS,
}
_MUST_MATCH = ("mbsum", "polars")


@contextmanager
def connected(address: str) -> Iterator["Cluster"]:
    progress(f"Connecting to {address}")
    log = logging.getLogger("distributed")
    with ExitStack() as stack:
        # Its log repeats, with tracebacks, what the errors here say.
        stack.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL + 1)
        stack.enter_context(dask.config.set(_SETTINGS))
        try:
            get_address_host(address)
        except ValueError:
            raise OptionError(
                f"Cannot use {address!r} for --dask. Write tcp://HOST:PORT."
            ) from None
        try:
            with ThreadPoolExecutor(1) as thread:  # A notebook's own thread has a loop already.
                thread.submit(asyncio.run, _greet(address)).result()
            client = distributed.Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
        except Exception as error:  # Whatever else listens there fails in its own way.
            raise WorkerError(
                f"No Dask scheduler answers at {address}. Check that it runs, and that this is "
                "its own port and not its dashboard's."
            ) from error
        stack.callback(client.close)
        yield Cluster(client, address)


async def _greet(address: str) -> None:
    """A client would wait for ever on a port that accepts the call and says nothing."""
    credentials = distributed.Security().get_connection_args("client")  # type: ignore[no-untyped-call]
    async with asyncio.timeout(_CONNECT_SECONDS):
        await (await distributed.connect(address, **credentials)).close()  # type: ignore[no-untyped-call]


@dataclass(frozen=True)
class Cluster:
    client: Any
    address: str

    def perform(
        self, packed: PackedJob, items: Iterable[tuple[int, bytes]]
    ) -> Iterator[tuple[int, bytes]]:
        task, submit = _task({name: version(name) for name in _MUST_MATCH}), self.client.submit
        try:
            # As a task and not scattered data, so that it outlives the worker that holds it.
            shared = submit(bytes, pickle.dumps(packed, 5), key=f"mbsum-{packed.token}")
            places = {
                submit(task, shared, item, key=f"mbsum-{packed.token}-{place}"): place
                for place, item in items
            }
            for future in self._as_done(set(places)):
                if isinstance(answer := future.result(), str):
                    raise WorkerError(f"A worker of {self.address} has {answer} on every worker.")
                yield places.pop(future), answer
        except distributed.KilledWorker:
            raise WorkerError(
                "The same work killed several Dask workers, most often for want of memory. "
                "Give each more, or narrow the input."
            ) from None
        except (OSError, CancelledError, distributed.client.ClosedClientError):
            raise WorkerError(
                f"Lost the Dask scheduler at {self.address}. Check it, and run this again."
            ) from None

    def _as_done(self, futures: set[Any]) -> Iterator[Any]:
        last_seen = time.monotonic()
        while futures:
            try:
                with self.client.as_current():
                    done, futures = distributed.wait(futures, 1, "FIRST_COMPLETED")  # type: ignore[no-untyped-call]
            except TimeoutError:
                if self.client.nthreads():
                    last_seen = time.monotonic()
                    continue
                progress(f"Waiting for a worker to join {self.address}")
                if time.monotonic() - last_seen > _EMPTY_SECONDS:
                    raise WorkerError(
                        f"{self.address} has no workers. Start one: dask worker {self.address}"
                    ) from None
            else:
                yield from done


def _task(versions: dict[str, str]) -> Callable[[bytes, bytes], bytes | str]:
    """A closure is sent whole, so a scheduler or worker without mbsum can still open it."""

    def task(packed: bytes, item: bytes) -> bytes | str:
        from importlib import metadata

        for name, wanted in versions.items():
            found = next((each.version for each in metadata.distributions(name=name)), None)
            if found != wanted:
                return f"{f'{name} {found}' if found else f'no {name}'}. Install {name}=={wanted}"
        from mbsum.pipeline.parallel.jobs import perform

        return perform(pickle.loads(packed), item, distributed.get_worker().state.nthreads)

    return task
