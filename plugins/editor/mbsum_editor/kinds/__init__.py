"""What kind of post each text is, from its words and from how its account posts."""
