"""What a watch starts from: its own last state and settings, or else the summary in its output."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mbsum.core.errors import InputError, OptionError
from mbsum.core.progress import LOGGER
from mbsum.engine.states import load_state
from mbsum.live.journal import Journal
from mbsum.live.timeline import Timeline
from mbsum.outputs.pseudonyms import WARNING
from mbsum.pipeline.config import UNNAMED, Config

_PSEUDONYM = re.compile(r"post(\d+)")
# Plain text and tables have no notes, and only their ids show it.
_PSEUDONYMISED = re.compile(r"\s+".join(WARNING.split()[:7]) + r"|[\n,]post\d+,|id post\d+\n")


def resumed(
    journal: Journal, inputs: Sequence[str], output: Path, configure: Callable[[Config], Config]
) -> tuple[Timeline, Config]:
    """``inputs`` are resolved paths. ``configure`` adds what the user asks for this time."""
    timeline, progress = journal.timeline(), journal.progress
    afresh = f"Choose another output, or delete {journal.folder} to start afresh."
    if timeline.state and not {*inputs} & {*progress.inputs}:
        raise OptionError(f"{output} follows {progress.inputs[0]}. {afresh}")
    if timeline.state and not output.exists():
        LOGGER.warning(f"Going on with an earlier watch. To start afresh, delete {journal.folder}.")
    is_own = timeline.state is not None or progress.settings is not None
    text = output.read_text("utf-8-sig", "replace") if output.is_file() else ""
    if timeline.state is None and text.lstrip().startswith("{"):
        with suppress(InputError):
            timeline = replace(timeline, state=load_state(output, text))

    state = timeline.state
    before = state.config if state else Config()
    if progress.settings is not None:
        before = replace(Config().updated(progress.settings), pin=before.pin, drop=before.drop)
    if not is_own and _PSEUDONYMISED.search(text):
        before = replace(before, pseudonymise=True)
    config = configure(before)
    if state and config.group_by != state.config.group_by:
        raise OptionError(f"A watch keeps the summary's groups. {afresh}")
    if config.pseudonymise and not (state and state.is_masked):
        config = _with_real_ids(config, progress.known.ids)

    barred = timeline.barred | config.barred | (state.config if state else config).barred
    timeline = replace(timeline, barred=barred)
    if is_own and (config.reading(), config.group_by) != (before.reading(), before.group_by):
        if UNNAMED in (*inputs, *progress.inputs):
            LOGGER.warning("Piped posts cannot be read again, so only later ones are read so.")
        else:
            timeline = Timeline(state, barred=barred)
            journal.forget_what_was_read()
    progress.inputs = [*inputs]
    progress.settings = replace(config, input=(), pin=(), drop=()).with_absolute_paths().to_dict()
    return timeline, config


def _with_real_ids(config: Config, published: Sequence[str]) -> Config:
    """A watch numbers posts as it publishes them, since it does not hold them all."""

    def real(id_: str) -> str:
        if not 0 < (number := int(id_.removeprefix("post"))) <= len(published):
            raise OptionError(f"This watch has shown no post with the id {id_!r}.")
        return published[number - 1]

    edits = {"pin": config.pin, "drop": config.drop}
    given = {key: [*filter(_PSEUDONYM.fullmatch, ids)] for key, ids in edits.items()}
    pin, drop = (tuple(i for i in ids if i not in given[key]) for key, ids in edits.items())
    changes = {key: [*map(real, ids)] or None for key, ids in given.items()}
    return replace(config, pin=pin, drop=drop).updated(changes)
