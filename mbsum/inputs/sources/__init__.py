"""From a service to JSON Lines, through the feed of a plugin's source.

`fetching` checks the request and joins the parts. `collecting` decides what to ask for and what to
write, `ledger` remembers what was written, and `destinations` write it.
"""
