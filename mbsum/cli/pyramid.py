"""``mbsum pyramid``"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import mbsum
from mbsum.cli import console
from mbsum.core.errors import OptionError
from mbsum.core.files import STANDARD, check_outputs, is_stdout


def pyramid(
    references: Annotated[
        list[Path],
        Argument(metavar="REFERENCE", help="Text files with one fact a line, or their topic."),
    ],
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="FILE", show_default=False, help="Write the draft here."),
    ] = STANDARD,
) -> None:
    """Draft a pyramid.json from several reference summaries."""
    from mbsum.evaluation.topics import read_text

    files = [file for path in references for file in _files(path)]
    check_outputs([output], files)
    if not is_stdout(output) and output.is_file():
        raise OptionError(f"Will not write {output}: it may hold corrections. Choose another name.")
    draft = mbsum.draft_pyramid(list(map(read_text, files)))
    console.deliver({output: draft.to_json()})
    console.say(f"Drafted {len(draft.units)} units by shared words. Check them before you score.")


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(path.glob("references/*.txt")) or sorted(path.glob("*.txt"))
