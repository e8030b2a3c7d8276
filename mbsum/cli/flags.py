"""Flags that several commands share, and how they become a configuration."""

import sys
from collections.abc import Callable, Iterable, Mapping
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO

from typer import Argument, Option

import mbsum
from mbsum.core.errors import OptionError

if TYPE_CHECKING:
    from mbsum.pipeline.config import Config

_Command = Callable[..., None]
_One = str | None
_Many = list[str] | None

INPUT = Argument(metavar="INPUT", help="Files or folders of posts; - is standard input.")
DATASET = Argument(metavar="DATASET", help="Topics, or folders of topics.")
Seed = Annotated[int | None, Option(metavar="N", help="Seed of all randomness. [default: 0]")]
ConfigFile = Annotated[
    _One,
    Option(
        "--config", metavar="FILE|PRESET", help="A TOML file, a saved JSON summary or a preset."
    ),
]
Options = Annotated[
    _Many,
    Option("--set", metavar="KEY=VALUE", help="A stage's option, such as detector.sweeps=40."),
]
Plugins = Annotated[
    list[Path] | None,
    Option("--plugin", metavar="FILE", help="Run this Python file, and use its stages too."),
]
Format = Annotated[
    _One,
    Option(
        metavar="text|markdown|json|csv|html|atom", help="[default: by -o's extension, or text]"
    ),
]
Jobs = Annotated[
    int | None,
    Option(metavar="N", help="Processes to work in. [default: all cores, if that pays]"),
]
Dask = Annotated[_One, Option(metavar="ADDRESS", help="Use this Dask scheduler's workers instead.")]


def _flag(kind: Any, metavar: str, help: str) -> Any:
    return Annotated[kind, Option(metavar=metavar, help=help)]


# Each flag of these tables gives the setting of its name.
RANKING = {
    "detector": _flag(_One, "NAME", "How to find episodes. [default: crp]"),
    "ranker": _flag(_One, "NAME", "How to score posts. [default: ltr]"),
    "seed": Seed,
}
COMPOSING = {
    "composer": _flag(_One, "NAME", "How to choose posts. [default: coverage]"),
    "describer": _flag(_One, "NAME", "How to describe episodes. [default: editor]"),
    "judge": _flag(_One, "NAME", "What reads the shortlist, or none. [default: editor]"),
}
BUDGET = {"budget": _flag(_One, "250words|30posts", "A hard limit. [default: 250words]")}
EDITS = {
    "title": _flag(_One, "TEXT", "The summary's title."),
    "pin": _flag(_Many, "ID", "Put this post in the summary."),
    "drop": _flag(_Many, "ID", "Take this entry out, and refill its room."),
}
GROUPS = {
    "group_by": _flag(
        _One, "COLUMN", "A summary per value of a column, or author, lang, hashtag, file."
    ),
    "top_groups": _flag(int | None, "N", "Only this many groups, the largest."),
}
MEMORY = {
    "max_posts": _flag(
        int | None, "N", "Hold this many posts, and sample a larger stream. [default: 1000000]"
    )
}
PRIVACY = {
    "pseudonymise": Annotated[
        bool | None,
        Option("--pseudonymise", "--pseudonymize", help="Hide handles, mentions, links and ids."),
    ]
}
READING = {
    "since": _flag(_One, "DATE", "Keep posts from this month, day or time on."),
    "until": _flag(_One, "DATE", "Keep posts up to and including this one."),
    "query": _flag(_Many, "WORDS", """Keep posts that match: 'flood* "main street" OR levee'."""),
    "exclude": _flag(_Many, "WORDS", "Drop posts that match."),
    "lang": _flag(_Many, "CODE", "Keep posts in these languages: es,pt."),
    "author": _flag(_Many, "HANDLE", "Keep the words of these accounts."),
    "timezone": _flag(_One, "ZONE", "For display, and for times without a zone. [default: UTC]"),
    "column": _flag(_Many, "FIELD=NAME", "Name a column that is not recognised: text=Beitrag."),
    "date_order": _flag(_One, "dmy|mdy", "How to read dates such as 01/02/2024."),
    "encoding": _flag(_One, "NAME", "The input's text encoding. [default: detected]"),
}


def with_settings(*tables: Mapping[str, Any]) -> Callable[[_Command], _Command]:
    """Show Typer the flags of these tables, in place of a command's ``**settings``."""
    shared = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for table in tables
        for name, annotation in table.items()
    ]

    def decorate(command: _Command) -> _Command:
        *own, _ = signature(command).parameters.values()
        vars(command)["__signature__"] = Signature([*own, *shared])
        return command

    return decorate


def load_plugins(files: list[Path] | None) -> None:
    """Only this flag loads code. It is no setting, so that no config file can."""
    for file in files or ():
        mbsum.load_plugin(file)


def configure(
    file: str | None, options: list[str] | None, start: "Config | None" = None, **settings: Any
) -> "Config":
    """``start`` or the defaults, then the file, then the flags, then each ``--set``."""
    from mbsum.pipeline.config import Config

    if "column" in settings:
        settings["columns"] = pairs(settings.pop("column"), "--column")
    typed = {key: _structured(value) for key, value in pairs(options, "--set").items()}
    return (start or Config()).overlaid(file).updated(settings).updated(typed)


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
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise OptionError(f"Cannot read {value[:200]!r} as a TOML value: {error}.") from None
