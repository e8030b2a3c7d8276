"""The one engine behind a run, an update, a watch and the explorer.

    advance(state, samples, config) -> state

A state is a summary: its settings, edits and entries, what was withdrawn, and what it has seen. A
first run advances from None. The edits come with the config.

`reading` turns input into samples, and says which posts are new. `streams` advances one stream.
`groups` and `pseudonyms` each wrap that once, and `advancing` joins them. `states` opens a saved
summary to go on from.
"""
