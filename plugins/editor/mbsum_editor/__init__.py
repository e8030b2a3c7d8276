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
def mbsum_judges() -> list[Stage]:
    return [
        Stage(
            "editor",
            "A small multilingual transformer, which runs offline",
            "mbsum_editor.judge.judge:EditorJudge",
        )
    ]


@hookimpl
def mbsum_composers() -> list[Stage]:
    return [
        Stage(
            "coverage",
            "The developments that an editor would list, each once",
            "mbsum_editor.composer.coverage:CoverageComposer",
        )
    ]
