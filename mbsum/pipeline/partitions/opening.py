"""Reading files of any size: into memory if they fit, and else into partitions."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from mbsum.core.errors import WorkerError
from mbsum.core.interrupts import scratch_folder, tidying
from mbsum.inputs.gathering import File, Gathered, gather, read_file, read_files
from mbsum.inputs.loading import Input, Records, check_options
from mbsum.inputs.spilling import Spill
from mbsum.pipeline.config import Config
from mbsum.pipeline.parallel.jobs import Call
from mbsum.pipeline.parallel.workers import Workers
from mbsum.pipeline.partitions.stream import Stream

_Held = TypeVar("_Held")


@contextmanager
def opened(
    given: Input, config: Config, workers: Workers, settle: Callable[[Records], _Held]
) -> Iterator[_Held | Stream]:
    """What ``settle`` makes of the records, or if files hold over ``max_posts``, a stream on disk.

    The records are not kept, as they take as much memory as the posts.
    """
    check_options(config)
    with workers, ExitStack() as stack:
        folder = cache(lambda: stack.enter_context(scratch_folder()))
        if workers.are_remote:
            reading = partial(_read_on_cluster, folder=folder(), config=config, workers=workers)
        else:
            spill = Spill(config.max_posts, folder) if config.max_posts else None
            reading = partial(read_files, spill=spill)
        found = gather(given, config, reading)
        is_on_disk = any(isinstance(b.content, Path) for one in found for b in one.batches)
        if not (is_on_disk and 0 < config.max_posts < sum(one.height for one in found)):
            yield settle(Records.of_gathered(found, config))
            return
        from mbsum.pipeline.partitions.splitting import split

        stack.enter_context(tidying())
        for one in found:
            one.batches[:] = [batch.spilled(folder()) for batch in one.batches]
        yield split(found, folder(), config, workers)


def _read_on_cluster(
    files: list[File], folder: Path, config: Config, workers: Workers
) -> list[list[Gathered]]:
    """Each worker opens its own files, so no post passes through this process."""
    paths = [file.source.content for file in files]
    sizes = [path.stat().st_size if isinstance(path, Path) else len(path) for path in paths]
    return workers.map(
        Call(_read_there, [config], (folder,)), [*map(_placed, files)], sizes, "Reading files"
    )


def _placed(file: File) -> File:
    content = file.source.content
    absolute = content.absolute() if isinstance(content, Path) else content
    return replace(file, source=replace(file.source, content=absolute))


def _read_there(file: File, _: Config, folder: Path) -> list[Gathered]:
    for path in (file.source.content, folder):
        if isinstance(path, Path) and not path.exists():
            raise WorkerError(
                f"A Dask worker cannot see {path}. Put the input on storage that every machine has "
                "at the same path, and set TMPDIR to a folder there."
            )
    return read_file(file, Spill(0, lambda: folder))
