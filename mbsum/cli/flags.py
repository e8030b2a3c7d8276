"""Flags that several commands share, and how they become a configuration."""

import inspect
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO

from typer import Option

import mbsum
from mbsum.core.errors import OptionError

if TYPE_CHECKING:
    from mbsum.pipeline.config import Config

Detector = Annotated[
    str | None, Option(metavar="NAME", help="How to find episodes. [default: crp]")
]
Ranker = Annotated[str | None, Option(metavar="NAME", help="How to score posts. [default: ltr]")]
Composer = Annotated[
    str | None, Option(metavar="NAME", help="How to choose posts. [default: coverage]")
]
Describer = Annotated[
    str | None, Option(metavar="NAME", help="How to tell what posts say. [default: editor]")
]
Budget = Annotated[
    str | None, Option(metavar="250words|30posts", help="A hard limit. [default: 250words]")
]
Seed = Annotated[int | None, Option(metavar="N", help="Seed of all randomness. [default: 0]")]
ConfigFile = Annotated[
    str | None,
    Option(
        "--config", metavar="FILE|PRESET", help="A TOML file, a saved JSON summary or a preset."
    ),
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="A stage's option, such as detector.sweeps=40."),
]
Plugins = Annotated[
    list[Path] | None,
    Option("--plugin", metavar="FILE", help="Run this Python file, and use its stages too."),
]
Title = Annotated[str | None, Option(metavar="TEXT", help="The summary's title.")]
Pins = Annotated[list[str] | None, Option(metavar="ID", help="Put this post in the summary.")]
Drops = Annotated[
    list[str] | None, Option(metavar="ID", help="Take this entry out, and refill its room.")
]
Format = Annotated[
    str | None,
    Option(
        metavar="text|markdown|json|csv|html|atom", help="[default: by -o's extension, or text]"
    ),
]

GroupBy = Annotated[
    str | None,
    Option(
        metavar="COLUMN", help="A summary per value of a column, or author, lang, hashtag, file."
    ),
]
TopGroups = Annotated[int | None, Option(metavar="N", help="Only this many groups, the largest.")]
Jobs = Annotated[
    int | None,
    Option(metavar="N", help="Processes for groups or topics. [default: all cores, if that pays]"),
]
Dask = Annotated[
    str | None, Option(metavar="ADDRESS", help="Use this Dask scheduler's workers instead.")
]

_One, _Many = str | None, list[str] | None
_READING = {
    "since": (_One, "DATE", "Keep posts from this month, day or time on."),
    "until": (_One, "DATE", "Keep posts up to and including this one."),
    "query": (_Many, "WORDS", """Keep posts that match: 'flood* "main street" OR levee'."""),
    "exclude": (_Many, "WORDS", "Drop posts that match."),
    "lang": (_Many, "CODE", "Keep posts in these languages: es,pt."),
    "author": (_Many, "HANDLE", "Keep the words of these accounts."),
    "timezone": (_One, "ZONE", "For display, and for times without a zone. [default: UTC]"),
    "column": (_Many, "FIELD=NAME", "Name a column that is not recognised: text=Beitrag."),
    "date_order": (_One, "dmy|mdy", "How to read dates such as 01/02/2024."),
    "encoding": (_One, "NAME", "The input's text encoding. [default: utf-8]"),
}


def with_reading(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the flags that say how to read posts, in place of a command's ``**reading``."""
    *own, _ = inspect.signature(command).parameters.values()
    shared = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[kind, Option(metavar=metavar, help=help)],
        )
        for name, (kind, metavar, help) in _READING.items()
    ]
    vars(command)["__signature__"] = inspect.Signature([*own, *shared])
    return command


def load_plugins(files: list[Path] | None) -> None:
    """Only this flag loads code. It is no setting, so that no config file can."""
    for file in files or ():
        mbsum.load_plugin(file)


def configure(
    file: str | None, settings: list[str] | None, start: "Config | None" = None, **flags: Any
) -> "Config":
    """``start`` or the defaults, then the file, then the flags, then each ``--set``."""
    from mbsum.pipeline.config import Config

    if "column" in flags:
        flags["columns"] = pairs(flags.pop("column"), "--column")
    typed = {key: _structured(value) for key, value in pairs(settings, "--set").items()}
    return (start or Config()).overlaid(file).updated(flags).updated(typed)


def sources(names: Iterable[str]) -> list[str | BinaryIO]:
    return [sys.stdin.buffer if name == "-" else name for name in names]


def files_of(names: Iterable[str]) -> list[Path]:
    from mbsum.inputs.folders import files_in

    return [file for name in names for file in files_in(Path(name))]


def files_behind(
    configs: Iterable["Config"], config_files: Iterable[str | None], plugins: list[Path] | None
) -> list[Path]:
    """What a command reads beside the posts, and so must not write over."""
    named = [file for config in configs for file in config.option_files()]
    return [*named, *map(Path, filter(None, config_files)), *(plugins or ())]


def pairs(assignments: Iterable[str] | None, flag: str) -> dict[str, str]:
    found = {}
    for assignment in assignments or ():
        key, equals, value = assignment.partition("=")
        if not equals:
            raise OptionError(f"{flag} takes KEY=VALUE, and {assignment!r} has no equals sign.")
        found[key.strip()] = value.strip()
    return found


def _structured(value: str) -> Any:
    """A list, a table or a quoted string is written as in TOML. The rest is typed by its option."""
    import tomllib

    if not value.startswith(("[", "{", '"')):
        return value
    try:
        return tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError as error:
        raise OptionError(f"Cannot read {value!r} as a TOML value: {error}.") from None
