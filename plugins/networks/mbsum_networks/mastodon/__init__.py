"""Mastodon: `queries` reads a query, `feed` asks, and `statuses` says what may be written."""
