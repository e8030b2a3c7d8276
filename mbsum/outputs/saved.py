"""A result as JSON, and back. Every release must open what an earlier one saved."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

import msgspec

from mbsum.core.digests import Digests
from mbsum.core.entries import Entry, Sentence
from mbsum.core.episodes import Episode, Episodes
from mbsum.core.errors import InputError
from mbsum.core.files import expand_home
from mbsum.outputs.result import Result, Section
from mbsum.pipeline.config import Config, barred_in, is_too_deep, paths_found
from mbsum.pipeline.findings import Coverage, Evidence, Findings, GroupFindings, InputCounts, Memory
from mbsum.pipeline.seen import Seen
from mbsum.pipeline.volume import Volume

FORMAT = 1
_UNESCAPED_CONTROLS = re.compile("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_WHOLE_NUMBERS = re.compile(r"\[\n(?: +-?\d+,?\n)+ +\]")
_UNDATED = datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True, kw_only=True)
class _Stream:
    """What each group has of its own, and an ungrouped summary has once."""

    coverage: Coverage
    ranking: Mapping[str, Any]
    input: InputCounts
    notes: tuple[str, ...]
    evidence: Evidence = field(default_factory=Evidence)
    overview: tuple[Sentence, ...] = ()


def as_json(result: Result) -> str:
    """With groups, ``entries`` and ``episodes`` are as in any summary, each with its ``group``."""
    entries, episodes, streams = [], [], []
    for section in result.sections:
        found, group = section.findings, {"group": section.name} if result.is_grouped else {}
        entries += [
            group | vars(e) | {"episode": section.numbered(e.episode)} for e in found.entries
        ]
        episodes += [group | vars(e) | {"id": section.numbered(e.id)} for e in found.episodes.items]
        streams.append(_stream(section, result.is_grouped))
    entries.sort(key=lambda entry: entry["time"] or _UNDATED)
    rest = streams[0]
    if isinstance(result, GroupFindings):
        counts = {
            key: value
            for key, value in vars(result.input).items()
            if key not in ("texts", "sampled")
        }
        rest = {"groups": streams, "input": counts, "notes": result.notes, "volume": result.volume}
    document = {"format": FORMAT, "entries": entries, "episodes": episodes, **rest}
    document |= {"config": result.config.to_dict(), "versions": result.versions}
    document["state"] = _state(result)
    text = json.dumps(msgspec.to_builtins(document), ensure_ascii=False, indent=2)
    text = _WHOLE_NUMBERS.sub(lambda numbers: "".join(numbers[0].split()), text)
    return _UNESCAPED_CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def read_saved(
    path: str | os.PathLike[str], text: str | None = None
) -> tuple[GroupFindings | None, dict[str | None, Findings]]:
    """What holds for all groups, if there are any, and each one's findings.

    ``text`` is the content, if it has been read already.
    """
    remedy = "Give a file from mbsum run -o FILE.json."
    try:
        saved = json.loads(text or expand_home(path).read_text(encoding="utf-8-sig"))
        if is_too_deep(saved):
            raise RecursionError
        if saved["format"] > FORMAT:
            raise InputError(f"{path} has the newer format {saved['format']}. Upgrade mbsum.")
        config = Config().updated(paths_found(saved["config"], expand_home(path).parent))
        config, memory = replace(config, barred=barred_in(saved, path)), _memory(saved)
        if "groups" not in saved:
            return None, {None: replace(_findings(saved, saved, config), memory=memory)}
        each = config.for_one_group()
        groups = {group["name"]: _findings(saved, group, each) for group in saved["groups"]}
        counts = msgspec.convert(saved["input"], InputCounts)
        volume = msgspec.convert(saved.get("volume"), Volume | None, str_keys=True)
        notes = msgspec.convert(saved["notes"], tuple[str, ...])
        whole = GroupFindings(config, notes, counts, volume, saved["versions"], None, memory=memory)
        return whole, groups
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. {remedy}") from None
    except RecursionError:
        raise InputError(f"{path} is not a summary: it is nested too deeply. {remedy}") from None
    except KeyError as error:
        raise InputError(f"{path} is not a summary: it lacks {error}. {remedy}") from None
    except (ValueError, TypeError, AttributeError, msgspec.ValidationError) as error:
        raise InputError(f"{path} is not a summary: {error}. {remedy}") from None


def _state(result: Result) -> dict[str, Any]:
    seen = result.memory.seen
    return {
        "updated": result.memory.is_updated,
        "withdrawn": result.config.barred.encoded(),
        "seen": None if seen is None else seen.digests.encoded(),
    }


def _memory(saved: dict[str, Any]) -> Memory:
    """Before 0.5 there was no state, and only a new entry shows that an update was made."""
    if "state" not in saved:
        return Memory(None, any(entry.get("new") for entry in saved["entries"]))
    seen = saved["state"]["seen"]
    return Memory(None if seen is None else Seen(Digests.decoded(seen)), saved["state"]["updated"])


def _stream(section: Section, is_group: bool) -> dict[str, Any]:
    own = {name: getattr(section.findings, name) for name in _Stream.__annotations__}
    return (
        {"name": section.name, "first_episode": section.first_episode, **own} if is_group else own
    )


def _findings(saved: dict[str, Any], group: dict[str, Any], config: Config) -> Findings:
    def own(key: str) -> list[Any]:
        return [each for each in saved[key] if each.get("group") == group.get("name")]

    first = group.get("first_episode", 0)
    entries = tuple(
        replace(entry, episode=None if entry.episode is None else entry.episode - first)
        for entry in msgspec.convert(own("entries"), list[Entry])
    )
    items = [replace(e, id=e.id - first) for e in msgspec.convert(own("episodes"), list[Episode])]
    return Findings(
        entries,
        config,
        episodes=Episodes.without_posts(tuple(items)),
        versions=saved["versions"],
        _analysis=None,
        **vars(msgspec.convert(group, _Stream, str_keys=True)),
    )
