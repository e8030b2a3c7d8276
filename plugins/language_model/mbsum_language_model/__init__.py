"""A composer and a judge that ask the user's language model. See docs/guide/language-models.md.

`composer` and `judge` are the stages. `prompts` has their questions, `server` gets the answers, and
`grounding` decides which written text may be shown.
"""

from mbsum import Stage, hookimpl


@hookimpl
def mbsum_composers() -> list[Stage]:
    about = "Your language model chooses from the shortlist of coverage"
    return [Stage("llm", about, "mbsum_language_model.composer:ModelComposer")]


@hookimpl
def mbsum_judges() -> list[Stage]:
    about = "Your language model checks the links, and writes headings and an overview"
    return [Stage("llm", about, "mbsum_language_model.judge:ModelJudge")]
