"""Leaving out what was deleted, hidden or edited away, in whichever file and order that shows."""

from collections.abc import Sequence

import polars as pl

from mbsum.core.arrays import Bools
from mbsum.core.digests import Digests
from mbsum.core.posts import ACCOUNTS, BARE_ID, LINKS
from mbsum.core.text.copies import REPOST_PREFIX
from mbsum.inputs.formats.mapping import RESTORED
from mbsum.inputs.merging import EARLIER_VERSION, LONGEST_SERIAL

# The first three hold for every copy of a post. Its author's own archive may keep the others.
_EVERYWHERE = ("deleted", "private", "withheld")
_WITHDRAWN = (*_EVERYWHERE, "opted out", "unlisted")
_GONE = (*_WITHDRAWN, EARLIER_VERSION)

_ACCOUNT = "account "
_ID, _REASON = pl.col("id"), pl.col("skipped")
# A serial number may be another post's in another file.
_IS_GLOBAL = (_ID.str.len_bytes() > LONGEST_SERIAL) & ~pl.col("id_rounded")
_WORDS = pl.col("text").str.replace(REPOST_PREFIX, "").str.strip_chars_end("….")
_NAMES = ("id", "repost_of", "version_of", "original_version_of")
_NOTICES = ("deletes", "closes", "replaces")
_RULING = (
    *(*_NOTICES, "verdict", "matter", "ruled_at", "skipped"),
    *("id", "id_rounded", "version_of", "text", "author", "original_author"),
)


def withdraw(records: pl.DataFrame) -> tuple[pl.DataFrame, pl.Series]:
    """The records with those marked that others rule out, and the ids of the withdrawn posts."""
    notices = _standing(records, "deletes")
    records = _barred(records, _standing(records, "closes"), "account", "original_account")
    records = _barred(records, notices, *_NAMES)
    if records["skipped"].count():
        marked = records.filter(_REASON.is_in([*_WITHDRAWN, "promoted"]))
        records = _barred(
            records, marked.filter(_IS_GLOBAL).select("id", "skipped"), "id", "repost_of"
        )
        copies = marked.filter(_REASON.is_in(_EVERYWHERE)).select("version_of", "skipped")
        records = _barred(records, copies, "version_of", "original_version_of")
    replaced = records["replaces"].drop_nulls().str.split(" ").explode().to_frame("id")
    replaced = replaced.with_columns(skipped=pl.lit(EARLIER_VERSION))
    records = _barred(records, replaced, "id", "repost_of")
    records = _without_unlinked_reposts(_with_latest_versions(records))

    gone = records["id"].filter(records["skipped"].is_in(_GONE))
    gone = pl.concat([gone, notices["deletes"], replaced["id"]]).drop_nulls().unique().sort()
    if len(gone):
        gone = gone.filter(
            ~gone.is_in(records["id"].filter(records["skipped"].is_null()).implode())
        )
    return records, gone.alias("id")


def marks_of(records: pl.DataFrame, withdrawn: pl.Series) -> Digests:
    """As `Posts.barred`, from the result of `withdraw`."""
    closed = Digests.of(_ACCOUNT + _standing(records, "closes")["closes"])
    if withdrawn.is_empty():
        return closed
    taken_back = records.filter(_REASON.is_in(_WITHDRAWN), _ID.is_in(withdrawn.implode()))
    return Digests.of(withdrawn) | words_of(taken_back) | closed


def words_of(posts: pl.DataFrame) -> Digests:
    """The marks by which these posts' unlinked reposts are known."""
    return Digests.of(quotations(posts.filter(pl.col("original_author").is_null())))


def are_barred(posts: pl.DataFrame, barred: Digests) -> Bools:
    """Whether each post was withdrawn earlier, or reposts one that was."""
    is_gone = barred.has(posts.select(BARE_ID).to_series()) | barred.has(posts["repost_of"])
    is_unlinked = posts["original_author"].is_not_null() & posts["repost_of"].is_null()
    if barred and is_unlinked.any():
        words = barred | words_of(posts.filter(is_gone))
        is_gone[is_unlinked.to_numpy()] |= words.has(quotations(posts.filter(is_unlinked)))
    return is_gone


def are_closed(posts: pl.DataFrame, barred: Digests) -> Bools:
    """Whether each post went with its account. That may reopen, so later posts are not asked."""
    own, original = (barred.has(_ACCOUNT + posts[name]) for name in ACCOUNTS)
    return own | original


def meeting_keys(records: pl.DataFrame) -> pl.Series:
    """A key that all records of a post share, to split a large stream by.

    A deletion has that of its post. So has a repost that may carry an outdated wording, unless the
    edit has an id of its own, as a tweet's does: that is among the `rulings`.
    """
    original = pl.col("original_version_of")
    is_edited_in_place = original.cast(pl.UInt64, strict=False).is_null()
    content = pl.concat_str(pl.col("time").dt.epoch("ms"), "author", "text", ignore_nulls=True)
    key = pl.coalesce(pl.when(is_edited_in_place).then(original), "version_of", "deletes", "id")
    key = key.str.replace(r"^.*/(\d+)$", "${1}")  # A Mastodon post's address ends in its id.
    return records.select(key.fill_null(content) if records["id"].has_nulls() else key).to_series()


def rulings(records: pl.DataFrame) -> pl.DataFrame:
    """The records that can rule out others, with the columns that `withdraw` reads of them."""
    is_notice = pl.any_horizontal(pl.col(_NOTICES).is_not_null())
    return records.filter(is_notice | _REASON.is_in([*_GONE, "promoted"])).select(*_RULING)


def bearing_on(records: pl.DataFrame, others: Sequence[pl.LazyFrame]) -> list[pl.DataFrame]:
    """Of these `rulings`, those that may concern any of the records."""
    if not others:
        return []
    names = pl.concat([records[name].drop_nulls() for name in _NAMES]).unique().implode()
    voices = records["original_author"].filter(records["repost_of"].is_null()).str.to_lowercase()
    may_concern = pl.any_horizontal(
        pl.col("id", "version_of", "deletes").is_in(names),
        pl.col("closes", "replaces").is_not_null(),
        pl.col("author").str.to_lowercase().is_in(voices.drop_nulls().unique().implode()),
    )
    return [pl.concat(others).filter(may_concern).collect(engine="streaming")]


def quotations(posts: pl.DataFrame) -> pl.Series:
    """Whose words each post carries, and how they open. A repost shares this with its original."""
    voice = pl.coalesce("original_author", "author").str.to_lowercase()
    return posts.select(pl.concat_str(voice, _WORDS.str.head(20), separator=" ")).to_series()


def _standing(records: pl.DataFrame, subject: str) -> pl.DataFrame:
    """Each subject's verdict. An account can be locked and opened again, so the latest counts."""
    verdict, time = pl.col("verdict"), pl.col("ruled_at")
    notices = records.select(subject, verdict.fill_null("deleted"), "matter", time)
    notices = notices.drop_nulls(subject)
    if notices.is_empty():
        return notices.select(subject, skipped=verdict)
    lifted_at = time.filter(verdict == RESTORED).max().over(subject, "matter")
    stands = (verdict != RESTORED) & (time >= lifted_at).fill_null(True)
    return notices.filter(stands).select(subject, skipped=verdict)


def _barred(records: pl.DataFrame, verdicts: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """``verdicts`` has subjects and reasons. A record goes if any of these columns names one."""
    if (verdicts := verdicts.drop_nulls()).is_empty():
        return records
    subjects, reasons = verdicts.group_by(verdicts.columns[0]).min()
    found = (pl.col(name).replace_strict(subjects, reasons, default=None) for name in columns)
    return records.with_columns(skipped=pl.coalesce(_REASON, *found))


def _without_unlinked_reposts(records: pl.DataFrame) -> pl.DataFrame:
    """Some tools save a repost as only its author and its words, which may be cut short."""
    is_gone = records["skipped"].is_in(_GONE)
    if not (is_gone.any() and records["original_author"].count()):
        return records

    def worded(rows: pl.DataFrame) -> pl.DataFrame:
        return rows.select("row", "skipped", _WORDS, quotation=quotations(rows))

    gone = worded(records.filter(is_gone, pl.col("original_author").is_null()))
    unlinked = pl.col("original_author").is_not_null() & pl.col("repost_of").is_null()
    found = (
        worded(records.filter(_REASON.is_null(), unlinked))
        .join(gone, on="quotation", suffix="_gone")
        .filter(pl.col("text_gone").str.starts_with(pl.col("text")))
    )
    return _barred(records, found.select("row", "skipped_gone"), "row")


def _with_latest_versions(records: pl.DataFrame) -> pl.DataFrame:
    """Copies of a post get one id, and only its latest wording stays, in reposts too."""
    if not records["version_of"].count():
        return records
    if records["version_of"].count() < records["id"].count():
        # A table of the same posts does not say which version it has, and counts as the first.
        known = pl.when(_IS_GLOBAL).then(pl.max("version_of").over("id"))
        records = records.with_columns(pl.coalesce("version_of", known))
    wordings = _wordings(records).filter(pl.col("post").is_duplicated())
    if wordings.is_empty():
        return records
    post, text, version = pl.col("post"), pl.col("text"), pl.col("version")
    # Each server has an id of its own for a post, and the post's address ends in its home's.
    is_home = pl.col("is_own") & post.str.ends_with(_ID)
    by_age = wordings.sort(version, "is_own", text.str.len_bytes(), text)
    latest = by_age.group_by(post).agg(
        latest_text=text.last(),
        latest=version.last(),
        latest_id=pl.coalesce(
            _ID.filter(is_home, version == version.last()).max(),
            _ID.filter("is_own", version == version.last()).max(),
            _ID.max(),
        ),
    )
    is_outdated = (version < pl.col("latest")) & (text != pl.col("latest_text"))
    found = wordings.join(latest, on="post").with_columns(is_outdated=is_outdated)

    own, reposts = found.filter("is_own"), found.filter(~pl.col("is_own"), "is_outdated")
    outdated, current = own.filter("is_outdated"), own.filter(~pl.col("is_outdated"))
    credits = records["text"].gather(reposts["row"]).str.extract(f"({REPOST_PREFIX})").fill_null("")
    texts = records["text"].clone().scatter(current["row"], current["latest_text"])
    aliases = found.filter(pl.col("latest_id") != _ID).group_by("id").agg(pl.max("latest_id"))
    return records.with_columns(
        *(pl.col(name).replace(aliases["id"], aliases["latest_id"]) for name in LINKS),
        id=records["id"].clone().scatter(current["row"], current["latest_id"]),
        text=texts.scatter(reposts["row"], credits + reposts["latest_text"]),
        skipped=records["skipped"].clone().scatter(outdated["row"], EARLIER_VERSION),
    )


def _wordings(records: pl.DataFrame) -> pl.DataFrame:
    """Each time that a post's text was seen: as a record of its own, or inside a repost."""

    def ordered(name: str) -> pl.Expr:
        version = pl.col(name).fill_null("")
        return (
            pl.when(version.str.contains(r"^\d+$")).then(version.str.zfill(30)).otherwise(version)
        )

    kept = records.lazy().filter(_REASON.is_null())
    own = kept.select(
        "row", "id", "text", post="version_of", version=ordered("version"), is_own=True
    )
    inside = kept.filter(pl.col("original_version_of").is_not_null()).select(
        "row",
        id="repost_of",
        text=pl.col("text").str.replace(REPOST_PREFIX, ""),
        post="original_version_of",
        version=ordered("original_version"),
        is_own=False,
    )
    return pl.concat([own, inside]).drop_nulls("post").collect()
