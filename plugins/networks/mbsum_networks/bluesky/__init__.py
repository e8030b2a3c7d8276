"""Bluesky: `session` signs in, `feed` asks for posts, and `posts` says which may be written."""
