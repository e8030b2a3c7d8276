"""The host's own stages, registered as any plugin's are."""

from mbsum.plugin.hookspecs import Stage, hookimpl


@hookimpl
def mbsum_detectors() -> list[Stage]:
    return [
        Stage(
            "none", "Treat the stream as one episode", "mbsum.plugin.bundled.one_episode:OneEpisode"
        )
    ]


@hookimpl
def mbsum_rankers() -> list[Stage]:
    return [Stage("blend", "Any rankers, combined by weight", "mbsum.plugin.bundled.blend:Blend")]


@hookimpl
def mbsum_judges() -> list[Stage]:
    description = "No headings, links or support, and no repeats but near-copies"
    return [Stage("none", description, "mbsum.plugin.bundled.no_judge:NoJudge")]


@hookimpl
def mbsum_readers() -> list[Stage]:
    """In the order in which they are tried, after those of plugins."""
    readers = {
        "parquet": ("Parquet tables", "frames:ParquetReader"),
        "workbook": ("Excel and OpenDocument workbooks", "workbooks:WorkbookReader"),
        "x-archive": ("The tweets.js of an X account archive", "x_archive:XArchiveReader"),
        "json": ("JSON from X, Mastodon, Bluesky, scrapers and others", "json_values:JsonReader"),
        "csv": (
            "CSV and TSV from twarc, twint, rtweet, 4CAT and others",
            "delimited:DelimitedReader",
        ),
        "text": ("One post a line", "plain_text:PlainTextReader"),
    }
    return [
        Stage(name, description, f"mbsum.inputs.containers.{place}")
        for name, (description, place) in readers.items()
    ]
