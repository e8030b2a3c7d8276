"""``mbsum watch``"""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from mbsum.cli import console, flags
from mbsum.core.files import check_outputs


@flags.with_settings(
    flags.RANKING,
    flags.COMPOSING,
    flags.EDITS,
    flags.GROUPS,
    flags.MEMORY,
    flags.PRIVACY,
    flags.READING,
)
def watch(
    inputs: Annotated[
        list[str],
        Argument(metavar="INPUT", help="Files or folders that grow; - is standard input."),
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="The summary to keep current.")
    ],
    format: flags.Format = None,
    budget: Annotated[
        str | None,
        Option(
            metavar="250words|30posts",
            help="For the past. Later news is added beyond it. [default: 250words]",
        ),
    ] = None,
    every: Annotated[float, Option(metavar="SECONDS", help="How often to look for input.")] = 1,
    once: Annotated[bool, Option("--once", help="Take in what is there, and stop.")] = False,
    state: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Keep the state in here. [default: among your settings]"),
    ] = None,
    config: flags.ConfigFile = None,
    options: flags.Options = None,
    plugin: flags.Plugins = None,
    **settings: Any,
) -> None:
    """Keep a summary current as posts arrive, and print each new entry.

    Run it again to go on where it stopped, with the same settings.
    """
    from mbsum.core.text.escaping import one_line
    from mbsum.live.watching import Watch
    from mbsum.outputs.prose import text_entry

    flags.load_plugins(plugin)
    configure = partial(flags.configure, config, options, budget=budget, **settings)
    watching = Watch(inputs, output, configure, format, state)
    check_outputs([output], flags.files_behind([], [config], plugin))
    for section, entry in watching.entries(every, once=once):
        label = f"[{one_line(section.label)}] " if section.label else ""
        console.show(f"{label}{text_entry(section.findings, entry)}\n\n")
