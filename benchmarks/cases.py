"""Runs streams that can get a misleading summary, and says which do.

python benchmarks/cases.py FOLDER... [--show]

A folder's ``expected.tsv`` has a row for each file, with patterns. Each of ``must`` matches some
entry, ``never`` matches none and ``at_most_once`` no more than one. ``only_with`` and
``never_linked`` are ``A>B``: an entry that matches A needs one that matches B, or is superseded by
none that does.
"""

import argparse
import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import mbsum
from mbsum import Entry


def faults(case: dict[str, str], entries: Sequence[Entry]) -> Iterator[str]:
    def matching(pattern: str) -> list[Entry]:
        return [entry for entry in entries if re.search(pattern, entry.text)]

    yield from (f"lacks {each}" for each in case["must"].split(";") if not matching(each))
    for column, most in (("never", 0), ("at_most_once", 1)):
        if case.get(column) and len(matching(case[column])) > most:
            yield f"too often has {case[column]}"
    if case.get("only_with"):
        claims, corrections = map(matching, case["only_with"].split(">"))
        if claims and not corrections:
            yield "lacks a correction"
    if case.get("never_linked"):
        claims, others = map(matching, case["never_linked"].split(">"))
        if {entry.superseded_by for entry in claims} & {entry.id for entry in others}:
            yield "has a wrong link"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--show", action="store_true", help="Also print the entries.")
    options = parser.parse_args()
    for folder in options.folders:
        lines = (folder / "expected.tsv").read_text(encoding="utf-8").splitlines()
        for case in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            entries = mbsum.run(folder / case["file"], budget=case["budget"]).entries
            print(f"{case['file']}: {'; '.join(faults(case, entries)) or 'right'}")
            for entry in entries * options.show:
                print(f"  {entry.id} {entry.text[:120]!r} {entry.superseded_by or ''}")


if __name__ == "__main__":
    main()
