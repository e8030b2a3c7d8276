"""A configuration as the TOML that ``--config`` reads."""

import textwrap
from collections.abc import Mapping
from typing import Any

import tomlkit

from mbsum.pipeline.config import SETTINGS, STAGES, Config

_WIDTH = 96


def as_toml(config: Config, descriptions: Mapping[str, str] | None = None) -> str:
    """With ``descriptions``, by dotted key, it also lists the settings that have no value."""
    settings = {name: getattr(config, name) for name in SETTINGS} | config.to_dict()
    stages = {slot: settings.pop(slot) for slot in STAGES}
    lines = []
    for table, values in {"": settings, **stages}.items():
        lines += ["", f"[{table}]"] if table else []
        for key, value in values.items():
            description = (descriptions or {}).get(f"{table}.{key}".lstrip("."), "")
            lines += [f"# {line}" for line in textwrap.wrap(description, _WIDTH)]
            # An empty value is the default of every setting, but not of every stage's option.
            if value is not None and (table or value or value == 0):
                lines.append(f"{key} = {toml_value(value)}")
            elif descriptions is not None:
                lines.append(f"# {key} =")
    return "\n".join(lines) + "\n"


def toml_value(value: Any) -> str:
    """On one line. TOML has no null, so a table leaves such keys out."""
    if isinstance(value, Mapping):
        pairs = [
            f"{tomlkit.key(str(key)).as_string()} = {toml_value(part)}"
            for key, part in value.items()
            if part is not None
        ]
        return f"{{ {', '.join(pairs)} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    return str(tomlkit.item(value).as_string())
