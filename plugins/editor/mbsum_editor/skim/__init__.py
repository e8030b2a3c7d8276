"""A quick guess at the kind of every text, from its words and from how its account posts."""
