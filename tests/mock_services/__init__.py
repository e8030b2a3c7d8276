"""Bluesky and Mastodon on loopback, written from their specifications.

with MockMastodon() as server:
    id = server.post("The bridge is shut #flood")
    server.rate_limit()  # The next request gets a 429,
    server.drop_connection()  # and the one after it no answer.
    mbsum.fetch("mastodon", "#flood", server=server.url)
    server.delete(id)

Posts can be added and deleted while a client runs. `environment` holds the variables that sign in.
"""

from mock_services.bluesky import MockBluesky
from mock_services.mastodon import MockMastodon
from mock_services.server import LOGIN_VARIABLES, wait_until

__all__ = ["LOGIN_VARIABLES", "MockBluesky", "MockMastodon", "wait_until"]
