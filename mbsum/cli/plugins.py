"""``mbsum plugins``"""

from dataclasses import MISSING, Field
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from typer import Argument

import mbsum
from mbsum.cli import console, flags
from mbsum.core.errors import unknown


def plugins(
    name: Annotated[str | None, Argument(metavar="NAME", help="Show this stage's options.")] = None,
    plugin: flags.Plugins = None,
) -> None:
    """List the installed detectors, rankers, composers, judges and other stages."""
    flags.load_plugins(plugin)
    console.show("\n".join(_options(name) if name else _listing()) + "\n")


def _listing() -> list[str]:
    stages = mbsum.plugins()
    width = max(len(entry.name) for entry in stages)
    lines = []
    for kind in dict.fromkeys(entry.kind for entry in stages):
        lines.append(f"{kind.capitalize()}s")
        lines += [
            f"  {entry.name:{width}}  {entry.stage.description} [{entry.plugin}]"
            for entry in stages
            if entry.kind == kind
        ]
    return lines


def _options(name: str) -> list[str]:
    from mbsum.plugin.options import options_of

    lines: list[str] = []
    for entry in mbsum.plugins():
        if entry.name == name:
            stage = entry.load()
            lines += [""] * bool(lines)
            lines += [f"The {entry}: {entry.stage.description}", f"From {entry.source}", ""]
            options = options_of(stage)
            lines.append("Options, for --set:" if options else "It has no options.")
            for key, field in options.items():
                lines.append(f"  {entry.kind}.{key} {_default(field)}{_limits(stage, field)}")
                if description := field.metadata.get("description"):
                    lines.append(f"      {description}")
    if not lines:
        raise unknown("stage", name, {entry.name for entry in mbsum.plugins()})
    return lines


def _default(field: Field[Any]) -> str:
    import msgspec

    from mbsum.pipeline.config_toml import toml_value
    from mbsum.plugin.options import default_of, is_secret

    default = default_of(field)
    if default is MISSING or default is None:
        return "(not set)" if default is None else "(required)"
    if is_secret(field.name, default, field):
        return "(secret)"
    return f"= {toml_value(msgspec.to_builtins(default, enc_hook=str))}"


def _limits(stage: type[Any], field: Field[Any]) -> str:
    wanted = get_type_hints(stage)[field.name]
    if get_origin(wanted) is Literal:
        return f"  [{' | '.join(map(str, get_args(wanted)))}]"
    bounds = [
        f"{bound.replace('_', ' ')} {value}"
        for bound in ("at_least", "at_most")
        if (value := field.metadata.get(bound)) is not None
    ]
    return f"  [{', '.join(bounds)}]" if bounds else ""
