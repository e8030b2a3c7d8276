"""Sources for `mbsum fetch`: Bluesky and Mastodon.

Both speak their few read methods through httpx2. The services' own SDKs turn records into objects,
where we must write them as they came, and Bluesky's weighs 73 MB and takes over a second to import.
"""

from mbsum import Stage, hookimpl


@hookimpl
def mbsum_sources() -> list[Stage]:
    return [
        Stage("bluesky", "Search, tags and accounts", "mbsum_networks.bluesky.feed:Bluesky"),
        Stage("mastodon", "Tags, accounts and search", "mbsum_networks.mastodon.feed:Mastodon"),
    ]
