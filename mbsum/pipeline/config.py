"""A pipeline's configuration: defaults, then a file or preset, then flags."""

import difflib
import json
import os
import tomllib
import zoneinfo
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import date
from numbers import Integral
from pathlib import Path
from typing import Any, Self

from mbsum.core.budget import Budget
from mbsum.core.digests import Digests
from mbsum.core.errors import InputError, OptionError, unknown
from mbsum.core.files import expand_home
from mbsum.inputs.settings import MOST_GROUPS, ReadSettings
from mbsum.plugin.options import EDITOR, Choice, convert
from mbsum.plugin.registry import KINDS
from mbsum.plugin.secrets import without_secrets

PRESETS = Path(__file__).parent / "presets"
SLOTS = ("detector", "ranker", "composer")
STAGES = (*SLOTS, "describer", "judge")
UNNAMED = "-"
"""Among the inputs, this stands for posts that were piped, or whose file is gone."""
_FEWEST_HELD = 1000
_DEEPEST = 50
_EDITS = ("title", "pin", "drop")


@dataclass(frozen=True)
class Config(ReadSettings):
    budget: str = "250words"
    seed: int = 0
    max_posts: int = 1_000_000
    """A run holds at most so many posts, and samples a larger stream. 0 is no limit."""
    pseudonymise: bool = False
    title: str | None = None
    pin: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    """Like ``pin``, the ids of posts in the order in which they were given."""
    detector: Choice = field(default_factory=lambda: Choice("crp"))
    ranker: Choice = field(default_factory=lambda: Choice("ltr"))
    composer: Choice = field(default_factory=lambda: Choice("coverage"))
    describer: Choice = field(default_factory=lambda: EDITOR)
    judge: Choice = field(default_factory=lambda: EDITOR)
    saved_in: Path | None = field(default=None, compare=False, repr=False)
    """The summary that these settings were read from, if any."""

    @classmethod
    def load(cls, source: "str | os.PathLike[str] | Mapping[str, Any] | Self | None") -> Self:
        """From a preset's name, a TOML file, a saved JSON summary, or a mapping."""
        return cls().overlaid(source)

    def overlaid(self, source: "str | os.PathLike[str] | Mapping[str, Any] | Self | None") -> Self:
        """With the settings that a source of `load` names."""
        if isinstance(source, type(self)):
            return source
        if isinstance(source, str | os.PathLike):
            settings, summary = _read(Path(source))
            barred = self.barred | barred_in(summary or {}, source)
            saved_in = Path(source) if summary else None
            return replace(self.updated(settings), barred=barred, saved_in=saved_in)
        return self.updated(source if isinstance(source, Mapping) else {})

    def updated(self, changes: Mapping[str, Any]) -> Self:
        """With changes laid out as in the file. A key may be dotted: ``detector.sweeps``.

        Pins and drops add to those that are there, and a pin undoes an earlier drop of its post.
        """
        pins, drops = (_ids(changes.get(key), key) for key in ("pin", "drop"))
        if both := [id_ for id_ in pins if id_ in drops]:
            raise OptionError(f"The post {both[0]!r} is both pinned and dropped. Choose one.")
        config = replace(
            self,
            pin=tuple(id_ for id_ in self.pin if id_ not in drops),
            drop=tuple(id_ for id_ in self.drop if id_ not in pins),
        )
        for dotted, value in changes.items():
            key, *inner = dotted.split(".")
            for name in reversed(inner):
                value = {name: value}
            if is_too_deep(value):
                raise OptionError(f"The setting {key} is nested too deeply. Flatten it.")
            if value is not None:
                key = key.replace("-", "_")
                if key == "group_by" and value == "":
                    config = replace(config, top_groups=None)
                config = replace(config, **{key: config._changed(key, value)})
        return config

    def _changed(self, key: str, value: Any) -> Any:
        label = f"setting {key}"
        match key:
            case "detector" | "ranker" | "composer" | "describer" | "judge":
                if not isinstance(value, str | Mapping):
                    raise OptionError(f"The {label} must be a name, or a table with a name.")
                return getattr(self, key).updated(value)
            case "input" | "query" | "exclude" | "lang" | "author":
                values = value if isinstance(value, list | tuple | set) else [value]
                return tuple(sorted(convert(each, str, label) for each in values))
            case "pin" | "drop":
                ids = _ids(value, key)
                return tuple(dict.fromkeys([*getattr(self, key), *ids])) if ids else ()
            case "title":
                return " ".join(convert(value, str, label).split()) or None
            case "since" | "until":
                return value.isoformat() if isinstance(value, date) else str(value).strip()
            case "timezone":
                return _zone(str(value))
            case "columns":
                return {**self.columns, **convert(value, dict[str, str], label)}
            case "budget":
                return str(Budget.parse(str(value)))
            case "seed":
                if (seed := convert(value, int, label)) < 0:
                    raise OptionError("The seed must be 0 or more.")
                return seed
            case "max_posts":
                if (count := convert(value, int, label)) and count < _FEWEST_HELD:
                    raise OptionError(
                        f"--max-posts must be {_FEWEST_HELD:,} or more, or 0 for all."
                    )
                return count
            case "date_order" | "encoding":
                return convert(value, str, label).lower()
            case "group_by":
                return convert(value, str, label).strip() or None
            case "top_groups":
                if not 1 <= (count := convert(value, int, label)) <= MOST_GROUPS:
                    raise OptionError(f"--top-groups must be from 1 to {MOST_GROUPS:,}.")
                return count
            case "pseudonymise":
                return convert(value, bool, label)
        if difflib.get_close_matches(key.lower(), SETTINGS, cutoff=0.75):
            raise unknown("setting", key, SETTINGS)
        raise OptionError(
            f"Unknown setting {key!r}. If it is a stage's option, write detector.{key}, "
            f"ranker.{key} or composer.{key}. The settings are: {', '.join(sorted(SETTINGS))}."
        )

    @property
    def zone(self) -> zoneinfo.ZoneInfo:
        """The time zone in which to show times to people. The times themselves are in UTC."""
        return zoneinfo.ZoneInfo(self.timezone or "UTC")

    def for_one_group(self) -> Self:
        """Pseudonyms are given after all groups are done, so that they are the same in each."""
        return replace(self, input=(), group_by=None, top_groups=None, pseudonymise=False)

    def found_input(self, *, piped: bool = False) -> list[str]:
        """The ``input``, for a run that is given no other."""
        for name in self.input:
            if name == UNNAMED and not piped:
                raise InputError("The config does not name all the posts of its run. Give INPUT.")
            if name != UNNAMED and not _exists(name):
                raise InputError(
                    f"Cannot find {name}, the config's input, from this folder. Give it as INPUT."
                )
        return list(self.input)

    def option_files(self) -> list[Path]:
        """The files that the stages' options name, such as models."""
        values = _strings([getattr(self, slot).options for slot in STAGES])
        return [expand_home(value) for value in values if _exists(expand_home(value))]

    def with_option_files(self, moved: Mapping[Path, Path]) -> Self:
        """With some of `option_files` in other places."""

        def move(key: str, value: str) -> str:
            # A bare word is more likely a choice that some file happens to share.
            is_path = key == "model" or Path(value).suffix or Path(value).name != value
            return str(moved.get(expand_home(value), value)) if is_path else value

        return self.updated(
            map_strings({slot: getattr(self, slot).options for slot in STAGES}, move)
        )

    def with_absolute_paths(self) -> Self:
        """A path that leads nowhere from this folder stays as it is."""

        def absolute(path: Path) -> Path:
            return path.absolute() if _exists(path) else path

        return self.updated(_with_paths(self.to_dict(), absolute))

    def portable(self, folder: Path | None) -> Self:
        """Without absolute paths: for a file in that folder, or else with only their last names."""

        def relative(_: str, value: str) -> str:
            if not (path := Path(value)).is_absolute():
                return value
            if folder is None:
                return path.name
            for start, mark in ((folder.absolute(), "."), (expand_home("~"), "~")):
                if path.is_relative_to(start):
                    return f"{mark}/{path.relative_to(start).as_posix()}"
            is_near = path.anchor == folder.absolute().anchor
            return Path(os.path.relpath(path, folder)).as_posix() if is_near else path.name

        return self.updated(map_strings(_naming_files(self.to_dict()), relative))

    def without_secrets(self) -> Self:
        stages: dict[str, Any] = {
            kind: without_secrets(kind, getattr(self, kind)) for kind in KINDS if kind in STAGES
        }
        return replace(self, **stages)

    def changes(self) -> dict[str, Any]:
        """As `to_dict`, but only the settings that differ from the defaults."""
        usual = type(self)().to_dict()
        return {key: value for key, value in self.to_dict().items() if value != usual.get(key)}

    def to_dict(self) -> dict[str, Any]:
        """Laid out as in the file. A model that is in no file is only named."""
        stages = {slot: getattr(self, slot) for slot in STAGES}
        tables = {slot: stage.to_dict() for slot, stage in stages.items()}
        lists = {key: list(value) for key, value in vars(self).items() if isinstance(value, tuple)}
        settings = {**vars(self), "columns": dict(self.columns), **lists, **tables}
        del settings["barred"], settings["saved_in"]
        if not self.group_by:
            del settings["group_by"], settings["top_groups"]
        return {key: value for key, value in settings.items() if value or key not in _EDITS}


SETTINGS = [each.name for each in fields(Config) if each.compare]
"""Those that a user can give."""


def presets() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def is_too_deep(value: Any, room: int = _DEEPEST) -> bool:
    """What a parser only just manages would overflow the stack in some later step."""
    if not isinstance(value, Mapping | list | tuple):
        return False
    parts = value.values() if isinstance(value, Mapping) else value
    return not room or any(is_too_deep(part, room - 1) for part in parts)


def _ids(given: Any, key: str) -> list[str]:
    if isinstance(given, set):
        given = sorted(given)
    values = given if isinstance(given, list | tuple) else [] if given is None else [given]
    return [
        str(each) if isinstance(each, Integral) else convert(each, str, f"setting {key}").strip()
        for each in values
    ]


def _zone(name: str) -> str:
    """A time zone's proper name, from that name or its city in any letter case."""
    zones = sorted(zoneinfo.available_timezones() - {"localtime", "Factory"})
    # Etc/GMT+2 is two hours behind UTC, so "GMT+2" must not find it.
    spellings = {zone.rpartition("/")[2].lower(): zone for zone in zones if "Etc/" not in zone}
    spellings |= {zone.lower(): zone for zone in zones}
    if zone := spellings.get(name.lower().replace(" ", "_")):
        return zone
    nearest = [spellings[close] for close in difflib.get_close_matches(name.lower(), spellings, 1)]
    example = nearest[0] if nearest and name[-1:].isalpha() else "Europe/Madrid"
    raise OptionError(f"Unknown time zone {name!r}. Name it by place, such as {example}.")


def _read(path: Path) -> tuple[dict[str, Any], dict[str, Any] | None]:
    """The settings, and the summary if the file is one."""
    if str(path) in presets():
        path = PRESETS / f"{path}.toml"
    try:
        text = path.read_text(encoding="utf-8-sig")
        if text.lstrip().startswith("{"):
            saved: dict[str, Any] = json.loads(text)
            if "config" not in saved:
                return saved, None
            settings = paths_found(dict(saved["config"]), path.parent)
            # Posts that it does not name must be given again: the sample is no stand-in for them.
            settings["input"] = settings.get("input") or UNNAMED
            return settings, saved if "entries" in saved else None
        # Paths in a TOML file are relative to the file, so that it works from any folder.
        return _with_paths(tomllib.loads(text), lambda given: path.parent / given), None
    except RecursionError:
        raise OptionError(f"Cannot read the config {path}: it is nested too deeply.") from None
    except FileNotFoundError:
        raise unknown("preset or config file", str(path), presets()) from None
    except (OSError, ValueError, TypeError) as error:
        raise OptionError(f"Cannot read the config {path}: {error}.") from None


def barred_in(summary: Mapping[str, Any], path: str | os.PathLike[str]) -> Digests:
    try:
        return Digests.decoded(summary.get("state", {}).get("withdrawn", ""))
    except (ValueError, TypeError, AttributeError):
        raise InputError(f"The state in {path} is damaged. Use an earlier copy.") from None


def paths_found(settings: dict[str, Any], folder: Path) -> dict[str, Any]:
    """A saved summary's paths are as typed, or else beside it. One from a dot is beside it."""

    def from_dot(_: str, value: str) -> str:
        is_there = value.startswith(("./", "../")) and _exists(folder / value)
        return os.path.normpath(folder.absolute() / value) if is_there else value

    def found(path: Path) -> Path:
        return folder / path if not _exists(path) and _exists(folder / path) else path

    return _with_paths(settings | map_strings(_naming_files(settings), from_dot), found)


def _naming_files(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: settings[key] for key in ("input", *STAGES) if key in settings}


def map_strings(value: Any, change: Callable[[str, str], str], key: str = "") -> Any:
    """Settings with each string changed, given the key that it stands under."""
    if isinstance(value, Mapping):
        return {inner: map_strings(part, change, inner) for inner, part in value.items()}
    if isinstance(value, list | tuple):
        return [map_strings(part, change, key) for part in value]
    return change(key, value) if isinstance(value, str) else value


def _with_paths(settings: dict[str, Any], moved: Callable[[Path], Path]) -> dict[str, Any]:
    def move(key: str, value: str) -> str:
        if key not in ("input", "model") or value in ("", UNNAMED):
            return value
        path = moved(expand_home(value))
        return value if path == expand_home(value) and key == "model" else str(path)

    return dict(map_strings(settings, move))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from _strings(part)


def _exists(path: str | Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110 (Path raises on an overlong name)
