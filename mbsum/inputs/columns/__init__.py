"""Which column of a table is which field. The values decide, and the names are evidence."""
