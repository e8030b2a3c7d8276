"""``mbsum train``"""

import shlex
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import mbsum
from mbsum.cli import console, flags
from mbsum.core.files import check_outputs, is_stdout


@flags.with_settings(flags.RANKING)
def train(
    datasets: Annotated[list[Path], flags.DATASET],
    output: Annotated[
        Path, Option("--output", "-o", metavar="MODEL", help="Write the model here.")
    ],
    config: flags.ConfigFile = None,
    options: flags.Options = None,
    plugin: flags.Plugins = None,
    **settings: Any,
) -> None:
    """Train a ranker on judged topics."""
    flags.load_plugins(plugin)
    chosen = flags.configure(config, options, **settings)
    read_files = [file for topic in mbsum.read_topics(datasets) for file in topic.files]
    check_outputs([output], read_files + flags.files_behind([chosen], [config], plugin))
    mbsum.train(datasets, config=chosen).save(output)
    repeated = [f"--config={config}"] if config else []
    repeated += [f"--detector={chosen.detector.name}"] if settings["detector"] else []
    repeated += [f"--ranker={chosen.ranker.name}", *(f"--set={each}" for each in options or ())]
    repeated += [f"--plugin={file}" for file in plugin or ()]
    model = "MODEL" if is_stdout(output) else output
    command = shlex.join(["mbsum", "run", *repeated, f"--set=ranker.model={model}"])
    console.say(f"Use it with: {command}")
