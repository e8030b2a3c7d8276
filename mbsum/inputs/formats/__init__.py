"""What each exporter calls the fields of a post. `records` and `tables` apply the mappings."""
