"""``mbsum fetch``"""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import mbsum
from mbsum.cli import flags
from mbsum.core.files import is_stdout
from mbsum.core.progress import quietly


def fetch(
    source: Annotated[str, Argument(metavar="bluesky|mastodon", help="Or a plugin's source.")],
    query: Annotated[str, Argument(metavar="QUERY", help="Words, '#tag' or @account.")],
    output: Annotated[
        Path,
        Option(
            "--output", "-o", metavar="FILE", help="JSON Lines to add to; - is standard output."
        ),
    ],
    server: Annotated[
        str | None,
        Option(metavar="URL", help="Where to ask. [default: your login's, or a public one]"),
    ] = None,
    since: Annotated[
        str | None, Option(metavar="DATE", help="From this month, day or time on, in UTC.")
    ] = None,
    until: Annotated[
        str | None, Option(metavar="DATE", help="Up to and including this one.")
    ] = None,
    limit: Annotated[int | None, Option(metavar="N", help="Stop at this many matches.")] = None,
    threads: Annotated[
        bool, Option("--threads", help="Also fetch the conversation around each match.")
    ] = False,
    follow: Annotated[
        bool, Option("--follow", help="Keep collecting new posts and deletions.")
    ] = False,
    every: Annotated[float, Option(metavar="SECONDS", help="How often --follow asks.")] = 30,
    options: Annotated[
        list[str] | None,
        Option("--set", metavar="source.KEY=VALUE", help="An option of a plugin's source."),
    ] = None,
    plugin: flags.Plugins = None,
) -> None:
    """Gather posts from Bluesky or Mastodon. Run it again to go on where it stopped.

    A login comes from the environment: BLUESKY_HANDLE and BLUESKY_APP_PASSWORD, or MASTODON_SERVER
    and MASTODON_ACCESS_TOKEN.
    """
    flags.load_plugins(plugin)
    pairs = flags.pairs(options, "--set")
    source_options = {key.removeprefix("source."): value for key, value in pairs.items()}
    # A spinner would garble what the next command in a pipe prints.
    with quietly() if is_stdout(output) else nullcontext():
        mbsum.fetch(
            {**source_options, "name": source},
            query,
            output=output,
            follow=follow,
            server=server,
            since=since,
            until=until,
            limit=limit,
            threads=threads,
            every=every,
        )
