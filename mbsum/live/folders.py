"""Where a watch keeps its state. That holds posts, so it is not beside what is published."""

import hashlib
import shutil
from pathlib import Path

from typer import get_app_dir

from mbsum.core.errors import OptionError
from mbsum.core.files import expand_home
from mbsum.live.journal import journal_in


def folder_of(output: Path, among: Path | None = None) -> Path:
    real = output.resolve()
    name = f"{real.name[:80]}-{hashlib.sha256(bytes(real)).hexdigest()[:12]}"
    return (expand_home(among) if among else Path(get_app_dir("mbsum"), "watches")) / name


def prepare(folder: Path, output: Path) -> bool:
    """Make it, or move it here from where it was. Tell whether it is new."""
    before_0_5 = output.resolve().with_name(f".{output.resolve().name}.watch")
    former = next((each for each in (folder_of(output), before_0_5) if each.is_dir()), None)
    try:
        if folder.is_dir():
            return False
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if former is None:
            folder.mkdir(mode=0o700, exist_ok=True)
            return True
        with journal_in(former, output):  # This refuses if a watch is using it.
            pass
        shutil.move(former, folder)
    except OSError as error:
        raise OptionError(
            f"Cannot keep the watch's state in {folder}: {error.strerror}. "
            "Name another folder with --state."
        ) from None
    return False
