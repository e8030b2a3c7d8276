"""The ``mbsum`` command. Commands import the library only when they run, to keep help quick."""

import io
import sys
from contextlib import suppress

import typer

from mbsum.cli import console, process
from mbsum.cli.compare import compare
from mbsum.cli.config import config
from mbsum.cli.explore import explore
from mbsum.cli.fetch import fetch
from mbsum.cli.inspect import inspect
from mbsum.cli.judges import score_judges
from mbsum.cli.plugins import plugins
from mbsum.cli.pyramid import pyramid
from mbsum.cli.run import run
from mbsum.cli.train import train
from mbsum.cli.watch import watch
from mbsum.core.errors import MbsumError
from mbsum.core.interrupts import stopping_outright

app = typer.Typer(
    help="Turn microblog posts into a timeline or a short summary made of real, citable posts.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (run, explore, fetch, watch, inspect, compare, score_judges, train):
    app.command()(stopping_outright()(command))
for command in (pyramid, plugins, config):
    app.command()(command)


def main() -> None:
    process.tune()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        with console.reporting():
            status = app(sys.argv[1:] or ["--help"], prog_name="mbsum", standalone_mode=False)
    except MbsumError as error:
        console.say(f"Error: {error}")
        status = 2
    except typer.TyperException as error:
        console.say(f"Error: {error.format_message().rstrip('.')}. See --help.")
        status = 2
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        console.say(f"Error: {place}{error.strerror or error}. Check the files and the disk.")
        status = 2
    _drop_unwritten()
    sys.exit(status or 0)


def _drop_unwritten() -> None:
    """What a full disk refused, Python would try again on its way out, and complain."""
    try:
        print(end="", flush=True)
    except OSError:
        with suppress(OSError):
            sys.stdout.close()
