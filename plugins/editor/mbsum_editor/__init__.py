"""mbsum's own method: what happened in a stream, and which posts tell it."""

from mbsum import Stage, hookimpl


@hookimpl
def mbsum_describers() -> list[Stage]:
    return [
        Stage(
            "editor",
            "Moments, salience and key terms, from the words that surge",
            "mbsum_editor.describer:EditorDescriber",
        )
    ]


@hookimpl
def mbsum_composers() -> list[Stage]:
    return [
        Stage(
            "coverage",
            "Weigh score, coverage and redundancy",
            "mbsum_editor.composer.coverage:CoverageComposer",
        )
    ]
