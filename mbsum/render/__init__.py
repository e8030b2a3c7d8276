"""A summary as text, Markdown, JSON, CSV or HTML. In every format, a post's text stays inert."""

import pkgutil
import re
from pathlib import Path
from typing import TYPE_CHECKING

from mbsum.errors import OptionError, unknown

if TYPE_CHECKING:
    from mbsum.data.summary import Result

_RENDERERS = {"text": "prose", "markdown": "prose", "json": "data", "csv": "data", "html": "page"}
"""The module that has each format's ``as_FORMAT`` and ``groups_as_FORMAT``."""
_EXTENSIONS = {".md": "markdown", ".htm": "html", ".markdown": "markdown"}
_NOT_TEXT = re.compile(
    r"\.(pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|epub|tex|rst|xml|xhtml|ya?ml|toml|tsv|jsonl|ndjson|ipynb"
    r"|parquet|feather|arrow|sqlite|db|png|jpe?g|gif|svg|zip|tar|gz|bz2|xz|zst)"
)


def format_of(path: Path) -> str:
    """The format that a file's extension names, or else text."""
    suffix = path.suffix.lower()
    return (
        suffix[1:] if suffix[1:] in _RENDERERS else _EXTENSIONS.get(suffix) or plain_text_for(path)
    )


def plain_text_for(path: Path) -> str:
    """The format for any other extension, unless that promises something else."""
    if _NOT_TEXT.fullmatch(path.suffix.lower()):
        raise OptionError(
            f"Cannot write {path}: {path.suffix} is not a format of this output. "
            "End the name in .txt, .md, .json, .csv or .html, or give --format."
        )
    return "text"


def check_format(format: str) -> None:
    if format not in _RENDERERS:
        raise unknown("format", format, _RENDERERS)


def render(result: "Result", format: str, prefix: str = "") -> str:
    check_format(format)
    return str(pkgutil.resolve_name(f"{__name__}.{_RENDERERS[format]}:{prefix}as_{format}")(result))
