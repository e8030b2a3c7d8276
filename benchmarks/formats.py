"""Check each export file against DATA/formats/SOURCES.tsv: python benchmarks/formats.py DATA"""

import argparse
import csv
from pathlib import Path

import mbsum

_OUT_ON_PURPOSE = ("promoted", "no text", "opted out", "unlisted")


def check(path: Path, source: dict[str, str]) -> str:
    """How the posts kept, with those that are rightly left out, compare with the stated ones."""
    found = mbsum.inspect(path)
    left_out = found.records.filter(found.records["reason"].is_in(_OUT_ON_PURPOSE))
    first = found.posts.frame.filter(id=source["first_post_id"])["time"]
    is_first_right = source["first_post_id"] in left_out["id"] or [
        f"{time:%Y-%m-%dT%H:%M:%SZ}" for time in first
    ] == [source["first_post_utc"]]
    if not is_first_right or len(found.posts) + left_out.height != int(source["distinct_posts"]):
        raise SystemExit(f"{path} does not give what SOURCES.tsv states:\n{found}")
    reasons = "".join(f" + {n} {why}" for why, n in left_out["reason"].value_counts().iter_rows())
    return f"{len(found.posts)}{reasons}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data / "formats"
    with (folder / "SOURCES.tsv").open(encoding="utf-8") as file:
        for source in csv.DictReader(file, delimiter="\t"):
            print(f"{source['file'][:60]:62}{check(folder / source['file'], source)}")


if __name__ == "__main__":
    main()
