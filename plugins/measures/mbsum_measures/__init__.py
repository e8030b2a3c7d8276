"""What an editor asks of a summary, as measures for ``mbsum compare``. None uses a model."""

from mbsum import Stage, hookimpl


@hookimpl
def mbsum_measures() -> list[Stage]:
    return [
        Stage(name, description, f"mbsum_measures.{where}")
        for name, description, where in [
            (
                "developments",
                "The share of the top 15 developments that are told, and of the three leading "
                "entries that are on the top five",
                "developments:Developments",
            ),
            (
                "known-events",
                "The share of the known events that an entry names in time",
                "known_events:KnownEvents",
            ),
            (
                "repeats",
                "The share of entries whose every development or unit an earlier entry has told",
                "repeats:Repeats",
            ),
            (
                "informative",
                "The shares of entries that are not judged irrelevant, are vital, and are judged",
                "informative:Informative",
            ),
        ]
    ]
