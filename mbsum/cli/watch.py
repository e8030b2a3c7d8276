"""``mbsum watch``"""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from mbsum.cli import console, flags
from mbsum.core.files import check_outputs


@flags.with_settings(flags.RANKING, flags.COMPOSING, flags.EDITS, flags.READING)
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
    config: flags.ConfigFile = None,
    options: flags.Options = None,
    plugin: flags.Plugins = None,
    **settings: Any,
) -> None:
    """Keep a summary current as posts arrive, and print each new entry.

    Run it again to go on where it stopped.
    """
    from mbsum.live.watching import Watch
    from mbsum.outputs.prose import text_entry

    flags.load_plugins(plugin)
    chosen = flags.configure(config, options, budget=budget, **settings)
    watching = Watch(inputs, output, chosen, format)
    check_outputs([output], flags.files_behind([], [config], plugin))
    for summary, entry in watching.entries(every, once=once):
        console.show(text_entry(summary, entry) + "\n\n")
