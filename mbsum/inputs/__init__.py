"""From files, frames and records to Posts, with every record accounted for.

    folders -> source -> containers -> formats -> cleaning -> withdrawing -> merging -> filters

`containers` cut a file into records or rows. `formats` say which of their parts is which field,
and ask `columns` about a table. `cleaning` gives the fields their types, with the help of `values`.
`gathering` runs the steps up to the formats for each file, `loading` runs the rest on all of them,
`grouping` on each group, and `inspection` reports.
"""
