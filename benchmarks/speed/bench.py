"""Starting mbsum, its peers and the makers of their inputs, each as a process of its own."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from measuring import Usage, measure

HERE = Path(__file__).parent
_PATIENCE = 900


@dataclass
class Bench:
    data: Path
    folder: Path
    """Where the inputs are made."""
    pythons: Mapping[str, str]
    sizes: Sequence[int] = (300, 20_000, 567_000)
    largest: int = 20_000_000
    limit: float = 30
    _measured: dict[tuple[str, ...], list[Usage]] = field(default_factory=dict)

    def warm_up(self) -> None:
        """Fill the caches of compiled code and of models."""
        self.mbsum("run", "--ranker=event-em")
        self.peer("BERTopic download", self.input("stream", "stream-100.csv", 100))

    def mbsum(self, *arguments: object, runs: int = 1, **env: str) -> Usage:
        return self._median([sys.executable, "-m", "mbsum", *arguments], runs, _PATIENCE, env)

    def run(self, posts: Path, *flags: str, runs: int = 1) -> Usage:
        return self.mbsum("run", posts, "--budget=30posts", *flags, runs=runs)

    def read(self, posts: Path, runs: int) -> Usage:
        return self._median([sys.executable, HERE / "reading.py", posts], runs, _PATIENCE, {})

    def api(self, *arguments: object) -> Usage:
        return self._median([sys.executable, HERE / "steps.py", *arguments], 1, _PATIENCE, {})

    def peer(self, name: str, posts: Path, limit: float = _PATIENCE, runs: int = 1) -> Usage:
        """``name`` is a library, and then its method if it has several."""
        python = self.pythons.get(name.split()[0].lower(), sys.executable)
        command = [python, HERE / "peers.py", name, self.texts(posts)]
        return self._median(command, runs, limit, {})

    def texts(self, posts: Path) -> Path:
        return self.input("texts", f"{posts.parent.name}-{posts.stem}.json", posts)

    def input(self, maker: str, name: str, *arguments: object) -> Path:
        """A file or folder from a function of `inputs`, unless it has been made already."""
        path = self.folder / name
        if not path.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            unfinished = path.with_name(f"unfinished-{name}")
            command = [sys.executable, HERE / "inputs.py", maker, unfinished, *arguments]
            if (made := self._median(command, 1, _PATIENCE, {})).failed:
                raise SystemExit(f"Could not make {name}.\n{made.stderr}")
            unfinished.rename(path)
        return path

    def _median(self, parts: list[object], runs: int, limit: float, env: dict[str, str]) -> Usage:
        """Sections that need the same figure share its runs."""
        command = list(map(str, parts))
        usages = self._measured.setdefault((*command, *env.values()), [])
        while len(usages) < runs:
            usages.append(measure(command, limit, env))
        return sorted(usages, key=lambda usage: usage.seconds)[len(usages) // 2]
