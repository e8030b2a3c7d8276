"""Answers on disk. A question is kept only as a digest, so the cache holds no post."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from mbsum import OptionError
from mbsum_language_model.server.settings import Settings

_TABLE = "CREATE TABLE IF NOT EXISTS answers (question BLOB PRIMARY KEY, answer TEXT)"


class Cache:
    def __init__(self, settings: Settings) -> None:
        self._file = settings.cache / "answers.sqlite"
        self._asked_of = str(settings.server), settings.model, settings.reasoning

    def get(self, *question: Any) -> Any:
        """None if it has not been answered."""
        with self._opened() as answers:
            query = "SELECT answer FROM answers WHERE question = ?"
            row = answers.execute(query, [self._digest(question)]).fetchone()
        return row and json.loads(row[0])

    def put(self, answer: Any, *question: Any) -> None:
        with self._opened() as answers, answers:
            row = self._digest(question), json.dumps(answer)
            answers.execute("REPLACE INTO answers VALUES (?, ?)", row)

    def _digest(self, question: Any) -> bytes:
        return hashlib.sha256(json.dumps([self._asked_of, question]).encode()).digest()

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._file.touch(0o600)
            with closing(sqlite3.connect(self._file, timeout=60)) as connection:
                connection.execute(_TABLE)
                yield connection
        except (OSError, sqlite3.Error) as error:
            raise OptionError(
                f"Cannot keep the language model's answers in {self._file}: {error}. "
                "Delete it, or name another folder in MBSUM_LLM_CACHE."
            ) from None
