"""``mbsum inspect``"""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import mbsum
from mbsum.cli import console, flags
from mbsum.core.errors import unknown
from mbsum.core.files import STANDARD, check_outputs

_FORMATS = ("text", "json")


@flags.with_settings(flags.READING)
def inspect(
    inputs: Annotated[list[str], flags.INPUT],
    format: Annotated[str, Option(metavar="text|json", help="How to show it.")] = "text",
    records: Annotated[
        Path | None, Option(metavar="FILE", help="Also write each record's outcome, as CSV.")
    ] = None,
    config: flags.ConfigFile = None,
    **settings: Any,
) -> None:
    """Show how files are read, and what becomes of every record."""
    if format not in _FORMATS:
        raise unknown("format", format, _FORMATS)
    chosen = flags.configure(config, None, **settings)
    read_files = flags.files_of(inputs) + flags.files_behind([chosen], [config], None)
    check_outputs(filter(None, [STANDARD, records]), read_files)
    found = mbsum.inspect(flags.sources(inputs), config=chosen)
    results = {records: found.records_csv()} if records else {}
    console.deliver({STANDARD: found.to_json() if format == "json" else str(found), **results})
