"""What particular services and tools export. Tables of any other origin need no description."""

from mbsum import Stage, hookimpl


@hookimpl
def mbsum_formats() -> list[Stage]:
    """A record has the first shape that it matches, so the narrower ones come first."""
    formats = {
        "threads": ("Threads posts, as Zeeschuimer captures them", "threads:Threads"),
        "x-scrapers": ("snscrape, Apify, Zeeschuimer and X's web client", "scrapers:Scrapers"),
        "x": ("X's API, compliance events and account archive", "twitter:Twitter"),
        "mastodon": ("Mastodon's API, streams and account export", "mastodon:Mastodon"),
        "bluesky": ("Bluesky's API, labels and Jetstream", "bluesky:Bluesky"),
        "telegram": ("Telegram's desktop export, and Telethon", "telegram:Telegram"),
        "misskey": ("Misskey's API and export of notes", "misskey:Misskey"),
        "nostr": ("Nostr events, and the frames that relays send", "nostr:Nostr"),
        "vk": ("VK's wall posts and comments", "vk:Vk"),
        "yt-dlp": ("The comments in yt-dlp's info files", "video_comments:VideoComments"),
        "tables": ("Tables from twarc, twint, 4CAT, Scweet and others", "csv_exports:CsvExports"),
    }
    return [Stage(name, about, f"mbsum_formats.{at}") for name, (about, at) in formats.items()]


@hookimpl
def mbsum_readers() -> list[Stage]:
    return [Stage("car", "A Bluesky account's own export", "mbsum_formats.car:CarReader")]
