"""Makes one input, whose making is not timed: python inputs.py MAKER PATH ARGUMENT..."""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import polars as pl
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from xlsxwriter import Workbook

import mbsum
from generating import generate

_JUDGEMENTS = {"episodes.csv": "episode", "labels.csv": "relevance"}
_STATUS = {
    "id_str": "id",
    "full_text": "text",
    "created_at": pl.col("time").dt.strftime("%a %b %d %H:%M:%S +0000 %Y"),
    "retweet_count": "reposts",
    "user": pl.struct(screen_name="author"),
}


def texts(path: Path, posts: str) -> None:
    """For the peers, which are thus spared the parsing of exports and the merging of repeats."""
    stop_words = dict.fromkeys(ENGLISH_STOP_WORDS)
    given = {"texts": mbsum.read(posts)["text"].to_list(), "stop_words": stop_words}
    path.write_text(json.dumps(given))


def stream(path: Path, size: str) -> None:
    with path.open("wb") as file:
        for number, part in enumerate(generate(int(size))):
            part.drop(*_JUDGEMENTS.values()).write_csv(file, include_header=not number)


def groups(path: Path, posts: str, size: str) -> None:
    frame = pl.read_csv(posts, infer_schema=False)
    frame.with_columns(group=pl.int_range(pl.len()) // int(size)).write_csv(path)


def topics(path: Path, size: str) -> None:
    """Two judged topics of half the size, so that each has another to train on."""
    for seed in range(2):
        posts, folder = pl.concat(generate(int(size) // 2, seed)), path / f"topic-{seed}"
        (folder / "references").mkdir(parents=True, exist_ok=True)
        posts.drop(*_JUDGEMENTS.values()).write_csv(folder / "posts.csv")
        for name, column in _JUDGEMENTS.items():
            posts.select("id", column).write_csv(folder / name)
        episodes = (
            posts.filter(relevance="vital")
            .group_by("episode")
            .agg(pl.first("text"), weight=pl.len(), posts=pl.col("id").cast(pl.String))
            .top_k(10, by=["weight", "episode"])
        )
        (folder / "references/1.txt").write_text("\n".join(episodes["text"]))
        units = episodes.drop("episode").to_dicts()
        (folder / "pyramid.json").write_text(json.dumps({"judged": "all", "units": units}))


def export(path: Path, posts: str, size: str, reader: str) -> None:
    """A sample of real posts, in a file for this reader."""
    frame = mbsum.read(posts).frame.select("id", "text", "time", "author", "reposts", "likes")
    _WRITERS[reader](frame.sample(min(int(size), len(frame)), seed=0), path)


def _write_archive(posts: pl.DataFrame, path: Path) -> None:
    tweets = posts.select(tweet=pl.struct(**_STATUS)).write_json()
    path.write_text(f"window.YTD.tweets.part0 = {tweets}", encoding="utf-8")


def _write_workbook(posts: pl.DataFrame, path: Path) -> None:
    with Workbook(path, {"strings_to_urls": False, "strings_to_formulas": False}) as workbook:
        posts.with_columns(pl.col("time").dt.replace_time_zone(None)).write_excel(workbook)


def _write_lines(posts: pl.DataFrame, path: Path) -> None:
    path.write_text("\n".join(posts["text"].str.replace_all(r"\s", " ")), encoding="utf-8")


_WRITERS: dict[str, Callable[[pl.DataFrame, Path], object]] = {
    "csv": pl.DataFrame.write_csv,
    "json": lambda posts, path: posts.select(**_STATUS).write_ndjson(path),
    "parquet": pl.DataFrame.write_parquet,
    "text": _write_lines,
    "workbook": _write_workbook,
    "x-archive": _write_archive,
}

if __name__ == "__main__":
    _, maker, path, *arguments = sys.argv
    {f.__name__: f for f in (texts, stream, groups, topics, export)}[maker](Path(path), *arguments)
