"""Bluesky: `session` signs in, `feed` asks, `declarations` and `posts` say what may be written."""
