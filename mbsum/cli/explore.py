"""``mbsum explore``"""

import hashlib
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option, get_app_dir

from mbsum.cli import console, flags
from mbsum.core.files import check_outputs
from mbsum.core.text.wording import tallied

if TYPE_CHECKING:
    from mbsum.explorer.journal import Changes


@flags.with_settings(
    flags.RANKING, flags.COMPOSING, flags.BUDGET, flags.GROUPS, flags.PRIVACY, flags.READING
)
def explore(
    inputs: Annotated[list[str] | None, flags.INPUT] = None,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, show_default=False, help="[default: any free]")
    ] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    edits: Annotated[
        Path | None,
        Option(metavar="FILE", help="Keep the edits here. [default: among your settings]"),
    ] = None,
    config: flags.ConfigFile = None,
    options: flags.Options = None,
    plugin: flags.Plugins = None,
    **settings: Any,
) -> None:
    """Search the posts and edit their timeline, in your browser."""
    import webbrowser

    from mbsum.engine.advancing import stages_for
    from mbsum.engine.states import is_own_input, remaining_inputs, shown_ids, to_repeat
    from mbsum.explorer.journal import Changes, Journal
    from mbsum.explorer.server import Server, listen
    from mbsum.explorer.session import Session
    from mbsum.explorer.streams import Collection
    from mbsum.pipeline.editing import edits_of, with_real_ids

    flags.load_plugins(plugin)
    chosen = flags.configure(config, options, **settings)
    saved, chosen = to_repeat(chosen), stages_for(chosen).config
    saved = saved if saved and is_own_input(saved, inputs or None) else None
    names = inputs or (saved and remaining_inputs(saved)) or chosen.found_input()
    names = names or [str(console.sample("input"))]
    check_outputs(filter(None, [edits]), flags.files_of(names))

    with listen(port) as listener:
        collection = Collection.read(flags.sources(names), chosen, saved)
        whole = collection.whole
        chosen = with_real_ids(chosen, whole["id"]).updated({"input": names})
        # This refuses an unknown id, as mbsum run does.
        edits_of(chosen, whole, shown_ids(saved) if saved else ())
        start = Changes(chosen.title, chosen.pin, chosen.drop)
        journal = Journal(edits or _usual_file(names, whole.fingerprint, start), start)
        server = Server(Session(collection, chosen, journal), listener)
        console.show(f"{server.address}\n")
        if whole.skipped:
            console.say(f"Skipped: {tallied(whole.skipped)}.")
        console.say(f"Edits are kept in {journal.path}. Press Ctrl-C to stop.")
        if not no_browser:
            # A browser in the terminal would not return until it is closed.
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.run()


def _usual_file(names: list[str], fingerprint: str, start: "Changes") -> Path:
    """By the input's paths, so that the edits stay when its files grow."""
    paths = sorted(fingerprint if name == "-" else str(Path(name).resolve()) for name in names)
    key = repr([paths, start.title, start.pin, start.drop])
    return Path(
        get_app_dir("mbsum"), "edits", f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"
    )
