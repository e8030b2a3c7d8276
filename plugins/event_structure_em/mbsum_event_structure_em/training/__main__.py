"""``python -m mbsum_event_structure_em.training FOLDER`` rebuilds the weights that ship."""

from pathlib import Path
from typing import Annotated

import typer

from mbsum import MbsumError, Model
from mbsum_event_structure_em.annotation.maxent import FORMAT, RANKER, WEIGHTS
from mbsum_event_structure_em.training.corpora import read_btc, read_timeml
from mbsum_event_structure_em.training.fitting import fit_annotator


def rebuild(
    folder: Annotated[Path, typer.Argument(help="Holds timeml.zip and btc-train.conll")],
    output: Annotated[Path, typer.Option(help="Where to write", exists=True)] = WEIGHTS,
) -> None:
    """Train the built-in annotator on the training parts of both corpora."""
    try:
        news, posts = read_timeml(folder, "train", headlines=True), read_btc(folder, "train")
        annotator = fit_annotator(news, posts)
        files = {
            "events": annotator.events.parameters(),
            "tenses": annotator.tenses.parameters(),
            "entities": annotator.entities.parameters(),
        }
        for name, parameters in files.items():
            Model(RANKER, FORMAT, parameters).save(output / f"{name}.json")
    except MbsumError as error:
        typer.echo(error, err=True)
        raise typer.Exit(2) from None


if __name__ == "__main__":
    typer.run(rebuild)
