"""``mbsum run``"""

import os
import stat
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import mbsum
from mbsum.cli import console, flags
from mbsum.core.files import STANDARD, check_outputs
from mbsum.core.text.wording import counted, tallied
from mbsum.outputs import FORMATS

if TYPE_CHECKING:
    from mbsum import Summaries, Summary

_MOST_GROUP_NOTES = 10


@flags.with_settings(
    flags.RANKING,
    flags.COMPOSING,
    flags.BUDGET,
    flags.EDITS,
    flags.GROUPS,
    flags.MEMORY,
    flags.PRIVACY,
    flags.READING,
)
def run(
    inputs: Annotated[list[str] | None, flags.INPUT] = None,
    update: Annotated[
        Path | None,
        Option(metavar="SUMMARY.json", help="Keep this summary's entries, and add what is new."),
    ] = None,
    format: flags.Format = None,
    output: Annotated[
        list[Path] | None,
        Option("--output", "-o", metavar="FILE", help="Write the summary here. Repeat for more."),
    ] = None,
    assignments: Annotated[
        Path | None, Option(metavar="FILE", help="Also write each post's episode, as CSV.")
    ] = None,
    config: flags.ConfigFile = None,
    options: flags.Options = None,
    plugin: flags.Plugins = None,
    jobs: flags.Jobs = None,
    dask: flags.Dask = None,
    **settings: Any,
) -> None:
    """Summarise posts, or with no input a bundled fictional sample."""
    flags.load_plugins(plugin)
    from mbsum.engine.states import is_own_input, remaining_inputs, to_repeat, to_update

    saved = to_update(update) if update else None
    chosen = flags.configure(config, options, saved.config if saved else None, **settings)
    repeated = None if saved or inputs else to_repeat(chosen)
    if saved:
        names, earlier = inputs or ["-"] * _is_piped(), remaining_inputs(saved)
    elif repeated and is_own_input(repeated, None):
        names, earlier = [], remaining_inputs(repeated)
    else:
        names, earlier = inputs or chosen.found_input(piped=_is_piped()), []
        names = names or ["-" if _is_piped() else str(console.sample("input"))]
    read_files = flags.files_of([*names, *earlier]) + flags.files_behind([chosen], [config], plugin)
    check_outputs(filter(None, [*(output or [STANDARD]), assignments]), read_files)
    formats = {path: FORMATS.choose(path, format) for path in output or [STANDARD]}
    if update:
        # Only a summary that can be updated again may take the place of the saved one.
        others = [path for path, kind in formats.items() if kind != "json" or chosen.pseudonymise]
        check_outputs(filter(None, [assignments, *others]), [update])

    result = mbsum.run(
        flags.sources(names) or None,
        config=chosen,
        budget=chosen.budget if settings["budget"] else None,
        update=saved,
        max_posts=0 if assignments else None,
        jobs=jobs,
        dask=dask,
    )
    if result.input.posts + sum(result.input.skipped.values()) <= chosen.max_posts:
        # Lifting the limit for the assignments changed nothing, so it is not saved.
        result = replace(result, config=replace(result.config, max_posts=chosen.max_posts))
    for notice in _notices(result):
        console.say(notice)
    results = {path: result.render(kind, folder=path.parent) for path, kind in formats.items()}
    if assignments:
        from mbsum.outputs.tables import assignments_csv

        results[assignments] = assignments_csv(result)
    console.deliver(results)


def _notices(result: "Summary | Summaries") -> list[str]:
    from mbsum.pipeline.findings import MODEL

    own = [f"{section.label}: {note}" for section in result.sections for note in section.notes]
    if more := len(own[_MOST_GROUP_NOTES:]):
        own[_MOST_GROUP_NOTES:] = [f"{more:,} more notes on groups are in Markdown, HTML and JSON."]
    skipped = tallied(result.input.skipped)
    tokens = [f"The language model used {counted(result.tokens_used, 'token')}."]
    tokens *= MODEL in result.versions
    return [*([f"Skipped: {skipped}."] if skipped else []), *result.notes, *own, *tokens]


def _is_piped() -> bool:
    """Whether standard input is anything but a terminal or the null device."""
    try:
        return not stat.S_ISCHR(os.fstat(sys.stdin.fileno()).st_mode)
    except (AttributeError, OSError):  # It is closed, or is no file.
        return False
