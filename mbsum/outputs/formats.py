"""Choosing an output's format, without loading the code that writes it."""

import pkgutil
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from mbsum.core.errors import OptionError, unknown

_EXTENSIONS = {
    "markdown": (".md", ".markdown"),
    "json": (".json",),
    "csv": (".csv",),
    "html": (".html", ".htm"),
    "atom": (".atom", ".xml"),
    "latex": (".tex",),
}
_NOT_TEXT = re.compile(
    r"\.(pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|epub|tex|rst|xml|xhtml|ya?ml|toml|tsv|jsonl|ndjson|ipynb"
    r"|parquet|feather|arrow|sqlite|db|png|jpe?g|gif|svg|zip|tar|gz|bz2|xz|zst)"
)


@dataclass(frozen=True)
class Formats:
    package: str
    modules: Mapping[str, str]
    """By format, the module that has its function ``as_FORMAT``."""

    def choose(self, path: Path, asked: str | None = None) -> str:
        """The format asked for, or else the extension's, or else text."""
        if asked:
            return self._known(asked.lower())
        suffix = path.suffix.lower()
        named = next((name for name in self.modules if suffix in _EXTENSIONS.get(name, ())), None)
        if not named and _NOT_TEXT.fullmatch(suffix):
            raise OptionError(
                f"Cannot write {path}: {path.suffix} is not a format of this output. "
                "End the name in .txt, .md, .json, .csv or .html, or give --format."
            )
        return named or "text"

    def render(self, result: object, format: str) -> str:
        module = self.modules[self._known(format)]
        return str(pkgutil.resolve_name(f"{self.package}.{module}:as_{format}")(result))

    def _known(self, format: str) -> str:
        if format not in self.modules:
            raise unknown("format", format, self.modules)
        return format
