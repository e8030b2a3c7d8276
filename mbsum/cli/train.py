"""``mbsum train``"""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import mbsum
from mbsum.cli import console, flags
from mbsum.core.files import check_outputs, is_stdout


def train(
    datasets: Annotated[
        list[Path], Argument(metavar="DATASET", help="Topics, or folders of topics.")
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="MODEL", help="Write the model here.")
    ],
    ranker: flags.Ranker = None,
    detector: flags.Detector = None,
    config: flags.ConfigFile = None,
    settings: flags.Settings = None,
    seed: flags.Seed = None,
    plugin: flags.Plugins = None,
) -> None:
    """Train a ranker on judged topics."""
    flags.load_plugins(plugin)
    chosen = flags.configure(config, settings, detector=detector, ranker=ranker, seed=seed)
    read_files = [file for topic in mbsum.read_topics(datasets) for file in topic.files]
    check_outputs([output], read_files + flags.files_behind([chosen], [config], plugin))
    mbsum.train(datasets, config=chosen).save(output)
    repeated = [f"--config={config}"] if config else []
    repeated += [f"--detector={detector}"] if detector else []
    repeated += [f"--ranker={chosen.ranker.name}", *(f"--set={each}" for each in settings or ())]
    repeated += [f"--plugin={file}" for file in plugin or ()]
    model = "MODEL" if is_stdout(output) else output
    command = shlex.join(["mbsum", "run", *repeated, f"--set=ranker.model={model}"])
    console.say(f"Use it with: {command}")
