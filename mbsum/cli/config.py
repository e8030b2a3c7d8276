"""``mbsum config``"""

from inspect import signature
from typing import Annotated, Any, get_args

from typer import Argument

from mbsum.cli import console, flags
from mbsum.cli.run import run

_PARAMETERS = {"inputs": "input", "column": "columns"}


@flags.with_settings(
    flags.RANKING,
    flags.COMPOSING,
    flags.BUDGET,
    flags.EDITS,
    flags.GROUPS,
    flags.MEMORY,
    flags.READING,
)
def config(
    inputs: Annotated[
        list[str] | None, Argument(metavar="INPUT", help="Files or folders of posts.")
    ] = None,
    config: flags.ConfigFile = None,
    options: flags.Options = None,
    plugin: flags.Plugins = None,
    **settings: Any,
) -> None:
    """Print every setting of a run as TOML, to edit and give to --config."""
    from mbsum.pipeline.config import STAGES
    from mbsum.pipeline.config_toml import as_toml
    from mbsum.pipeline.stages import Stages
    from mbsum.plugin.options import options_of
    from mbsum.plugin.registry import KINDS, installed

    flags.load_plugins(plugin)
    given = flags.configure(config, options, input=inputs, **settings)
    # Paths in a TOML file are relative to it, and there is no telling where this one will be put.
    resolved = Stages(given).config.with_absolute_paths().without_secrets()
    descriptions = {
        _PARAMETERS.get(name, name): get_args(parameter.annotation)[1].help
        for name, parameter in signature(run).parameters.items()
    }
    for kind in (kind for kind in KINDS if kind in STAGES):
        origin = installed().find(kind, getattr(resolved, kind).name)
        descriptions[f"{kind}.name"] = origin.stage.description
        for key, field in options_of(origin.load()).items():
            descriptions[f"{kind}.{key}"] = field.metadata.get("description", "")
    console.show(as_toml(resolved, descriptions))
