"""Replays streams through a watch, and says how many known events it told, and how soon.

python benchmarks/replay.py DATA [--only matches|covid-london|speed] [--show]

The matches are the two that no model was trained on. The first batch has a budget of one post.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import polars as pl
import psutil

import mbsum
from mbsum.live.history import Arrived, as_held
from mbsum.live.timeline import Batch, Timeline
from mbsum_measures.known_events import FILE, Event, events_of, naming

_UNSEEN_MATCHES = ("cameroonbrazil", "usaslovenia")
_WAVE_SECONDS, _WAVE_SHARE, _DAYS_TIMED = 10, 0.25, 5


def replay(folder: Path, step: timedelta, show: bool) -> tuple[pl.DataFrame, list, dict]:
    """The posts, the final entries, and by id the time at which each was published."""
    posts, timeline, published = mbsum.read(folder).frame, Timeline(), {}
    pipeline = mbsum.Pipeline(mbsum.Config(budget="1posts"))
    steps = posts.with_columns(step=pl.col("time").dt.truncate(step))
    for (start,), batch in steps.partition_by("step", as_dict=True).items():
        timeline = timeline.after(Batch(Arrived(as_held(batch))), pipeline)
        published = {entry.id: start + step for entry in timeline.state.entries} | published
    for entry in timeline.state.entries * show:
        print(f"  {entry.time:%m-%d %H:%M} {entry.why[:14]}: {' '.join(entry.text.split())[:130]}")
    return posts, timeline.state.entries, published


def wave_time(posts: pl.DataFrame, event: Event) -> datetime:
    """When the posts that name it first come at a quarter of their peak rate."""
    start, span = event.start, event.span
    times = posts.filter(
        pl.col("time").is_between(start, start + span),
        pl.col("text").str.contains(f"(?i){event.pattern.pattern}"),
    )["time"]
    counts = np.bincount((times - start).dt.total_seconds() // _WAVE_SECONDS)
    first = int((counts >= _WAVE_SHARE * counts.max()).argmax())
    return start + timedelta(seconds=_WAVE_SECONDS * first)


def matches(data: Path, show: bool) -> None:
    delays, goals = [], 0
    for folder in (data / "matches" / name for name in _UNSEEN_MATCHES):
        posts, entries, published = replay(folder / "posts.jsonl.gz", timedelta(minutes=1), show)
        events = events_of(mbsum.Topic(folder))
        named, goals = naming(entries, events), goals + len(events)
        for number, entry in named.items():
            starts = wave_time(posts, events[number]), events[number].start
            delays.append([(published[entry.id] - start).total_seconds() for start in starts])
        print(f"{folder.name}: {len(named)} of {len(events)} goals in {len(entries)} entries")
    wave, listed = map(statistics.median, zip(*delays, strict=True))
    print(f"{len(delays)} of {goals} goals. Median delay: {wave:.0f} s after the wave of posts,")
    print(f"and {listed:.0f} s after the listed time.")


def covid(data: Path, show: bool) -> None:
    _, entries, _ = replay(data / "streams" / "covid-london", timedelta(days=1), show)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(data / "streams" / "covid-london.known-events.csv", Path(folder, FILE))
        events = events_of(mbsum.Topic(Path(folder)))
    named = naming(entries, events)
    print(f"covid-london: {len(named)} of {len(events)} events in {len(entries)} entries")


def speed(data: Path, show: bool) -> None:
    """CPU seconds of a running watch for each of the last days, beside those of a whole run."""
    stream = data / "streams" / "covid-london"
    files, command = sorted(stream.iterdir()), [sys.executable, "-m", "mbsum"]
    with tempfile.TemporaryDirectory() as scratch:
        page, folder = Path(scratch, "page.html"), Path(scratch, "posts")
        before = sum(psutil.Process().cpu_times()[2:4])
        subprocess.run([*command, "run", stream, "-o", page], check=True, capture_output=not show)
        whole = sum(psutil.Process().cpu_times()[2:4]) - before
        page.unlink()
        folder.mkdir()
        quiet = None if show else subprocess.DEVNULL
        arriving = [files[:-_DAYS_TIMED], *([file] for file in files[-_DAYS_TIMED:])]
        for file in arriving[0]:
            shutil.copy(file, folder)
        watching = [*command, "watch", folder, "-o", page, "--state", Path(scratch, "state")]
        watch = psutil.Popen(watching, stdout=quiet, stderr=quiet)
        try:
            used = []
            for number, batch in enumerate(arriving):
                written = page.stat().st_mtime_ns if number else 0
                for file in batch * bool(number):
                    shutil.copy(file, folder)
                while not page.exists() or page.stat().st_mtime_ns == written:
                    assert watch.poll() is None, "The watch has stopped."
                    time.sleep(0.05)
                used.append(sum(watch.cpu_times()[:2]))
            memory = watch.memory_info().rss / 1e9
        finally:
            watch.kill()
    days = np.diff(used)
    print(f"A whole run: {whole:.1f} s. A day: {days.round(1)} s, {days.mean() / whole:.2f} of it.")
    print(f"The watch then holds {memory:.1f} GB.")


if __name__ == "__main__":
    parts = {"matches": matches, "covid-london": covid, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--show", action="store_true", help="Also print the entries.")
    given = parser.parse_args()
    for name in [given.only] if given.only else parts:
        parts[name](given.data, given.show)
