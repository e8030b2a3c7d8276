"""Time mbsum beside its peers, and print Markdown tables.

    python benchmarks/speed DATA [--only targets growth] [--python bertopic=VENV/bin/python]

A peer that is not installed leaves its error in the table. Run this on a quiet machine.
"""

import argparse
import os
import platform
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import Bench
from sections import growth, stages, targets

SECTIONS = {"targets": targets, "stages": stages, "growth": growth}


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks/speed", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the benchmark data")
    add("--only", nargs="+", choices=SECTIONS, default=SECTIONS, help="these sections")
    add("--python", nargs="+", default=[], metavar="PEER=PATH", help="a peer's own interpreter")
    add("--inputs", type=Path, help="keep the generated inputs here, for the next run")
    add("--sizes", nargs="+", type=int, default=Bench.sizes, help="posts, for stages")
    add("--largest", type=int, default=Bench.largest, help="posts, for growth")
    add("--limit", type=float, default=Bench.limit, help="seconds for each peer in stages")
    options = parser.parse_args()
    pythons = dict(choice.split("=", 1) for choice in options.python)

    print(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}.")
    print("Wall times. Memory is the peak of a process and its children.")
    with TemporaryDirectory() as scratch:
        folder = options.inputs or Path(scratch)
        bench = Bench(options.data, folder, pythons, options.sizes, options.largest, options.limit)
        bench.warm_up()
        for name, section in SECTIONS.items():
            if name in options.only:
                section(bench)


if __name__ == "__main__":
    main()
