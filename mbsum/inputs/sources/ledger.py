"""What has been written, in SQLite, so that neither memory nor a restart grows with the file."""

import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from mbsum.plugin.feeds import FetchedPost

_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS posts (
    id TEXT PRIMARY KEY,
    listed REAL,
    version TEXT NOT NULL DEFAULT '',
    is_gone INTEGER NOT NULL DEFAULT 0,
    replies INTEGER,  -- How many it had when its thread was fetched.
    confirmed INTEGER  -- The last round in which this server had it, if it ever did.
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_time ON posts (listed) WHERE confirmed IS NOT NULL;
CREATE INDEX IF NOT EXISTS by_round ON posts (confirmed) WHERE confirmed IS NOT NULL;
CREATE TABLE IF NOT EXISTS spans (request TEXT, oldest REAL, newest REAL);
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value);
CREATE TEMPORARY TABLE withheld (id TEXT PRIMARY KEY) WITHOUT ROWID;
COMMIT;
"""


@dataclass(frozen=True)
class Span:
    """A stretch of a listing, all of whose posts have been dealt with."""

    oldest: datetime
    newest: datetime


class Ledger:
    """Changes last only once committed. While it is open, no other process can use its file."""

    def __init__(self, path: Path | None = None) -> None:
        # With no name, SQLite uses a temporary file.
        self._db = sqlite3.connect(path or "", timeout=0, check_same_thread=False)
        try:
            self._db.executescript(_SCHEMA)
        except sqlite3.Error:
            self._db.close()
            raise
        latest = "SELECT max(confirmed) FROM posts WHERE confirmed IS NOT NULL"
        self._round: int = (self._db.execute(latest).fetchone()[0] or 0) + 1

    def commit(self) -> None:
        self._db.commit()

    def close(self) -> None:
        self._db.close()

    def fact(self, name: str) -> str | None:
        row = self._db.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return str(row[0]) if row else None

    def set_fact(self, name: str, value: str) -> None:
        self._db.execute("REPLACE INTO facts VALUES (?, ?)", [name, value])

    def clear(self) -> None:
        for table in ("posts", "spans", "facts"):
            self._db.execute(f"DELETE FROM {table}")

    def move_to(self, server: str) -> None:
        """Another server does not know the ids of the last, which is no sign of a deletion."""
        if self.fact("server") != server:
            self._db.execute("UPDATE posts SET confirmed = NULL, replies = NULL")
            self._db.execute("DELETE FROM spans")
            self.set_fact("server", server)

    def add(self, post: FetchedPost) -> Literal["new", "edited", "known"]:
        query = "SELECT version, is_gone FROM posts WHERE id = ?"
        if (row := self._db.execute(query, [post.id]).fetchone()) is None:
            values = post.id, post.listed.timestamp(), post.version
            self._db.execute("INSERT INTO posts (id, listed, version) VALUES (?, ?, ?)", values)
            return "new"
        version, is_gone = row
        if is_gone or post.version <= version:
            return "known"
        self._db.execute("UPDATE posts SET version = ? WHERE id = ?", [post.version, post.id])
        return "edited"

    def withdraw(self, id: str) -> bool:
        """Whether it had been written, and not yet taken back."""
        change = "UPDATE posts SET is_gone = 1, confirmed = NULL WHERE id = ? AND NOT is_gone"
        return self._db.execute(change, [id]).rowcount > 0

    def pass_over(self, id: str) -> bool:
        """Whether this run meets a withheld post for the first time. No later run will know."""
        return self._db.execute("INSERT OR IGNORE INTO withheld VALUES (?)", [id]).rowcount > 0

    def next_round(self) -> None:
        self._round += 1

    def confirm(self, id: str) -> None:
        change = "UPDATE posts SET confirmed = ? WHERE id = ? AND NOT is_gone"
        self._db.execute(change, [self._round, id])

    def unconfirmed(self, first: Literal["newest", "stalest"], most: int) -> list[str]:
        """Posts of this server that it has not shown in this round."""
        index, order = (
            ("by_time", "listed DESC") if first == "newest" else ("by_round", "confirmed")
        )
        query = (
            f"SELECT id FROM posts INDEXED BY {index} "
            f"WHERE confirmed IS NOT NULL AND confirmed < ? ORDER BY {order} LIMIT ?"
        )
        return [id for (id,) in self._db.execute(query, [self._round, most])]

    def lacks_thread(self, post: FetchedPost) -> bool:
        query = "SELECT 1 FROM posts WHERE id = ? AND NOT is_gone AND coalesce(replies, -1) < ?"
        return bool(self._db.execute(query, [post.id, post.replies]).fetchone())

    def note_thread(self, post: FetchedPost) -> None:
        change = "UPDATE posts SET replies = max(coalesce(replies, 0), ?) WHERE id = ?"
        self._db.execute(change, [post.replies, post.id])

    def spans(self, request: str) -> list[Span]:
        """Newest first."""
        query = "SELECT oldest, newest FROM spans WHERE request = ? ORDER BY newest DESC"
        rows = self._db.execute(query, [request])
        return [Span(*(datetime.fromtimestamp(end, UTC) for end in row)) for row in rows]

    def cover(self, request: str, span: Span) -> None:
        """Add the span, joined with those that it touches."""
        # No platform need turn a time before 1970 back into a date.
        oldest, newest = max(span.oldest.timestamp(), 0), span.newest.timestamp()
        if oldest > newest:
            return
        touched = "FROM spans WHERE request = ? AND newest >= ? AND oldest <= ?"
        values = request, oldest, newest
        for start, end in self._db.execute(f"SELECT oldest, newest {touched}", values).fetchall():
            oldest, newest = min(oldest, start), max(newest, end)
        self._db.execute(f"DELETE {touched}", values)
        self._db.execute("INSERT INTO spans VALUES (?, ?, ?)", [request, oldest, newest])
