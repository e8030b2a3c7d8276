"""A copy of a summary that holds no handle, mention, link or id, so that no format can show one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import accumulate
from pathlib import Path
from typing import Any

import polars as pl

from mbsum.core.corpus import Corpus
from mbsum.core.digests import Digests
from mbsum.core.entries import Entry, Post, Sentence, posts_at
from mbsum.core.episodes import Episodes
from mbsum.core.masking import NONE_KNOWN, Known, Mask
from mbsum.core.posts import COUNTS, LINKS, SCHEMA, Posts
from mbsum.core.progress import progress
from mbsum.inputs.grouping import own_field
from mbsum.pipeline.analysis import Analysis
from mbsum.pipeline.config import STAGES, Config, map_strings
from mbsum.pipeline.findings import Findings, GroupFindings, Memory
from mbsum.plugin.options import Choice

WARNING = (
    "Handles, mentions, links and ids were replaced or removed, and the input hash is of the "
    "result. The rest of each post is verbatim: a search for it can still find its author, and "
    "names within it remain."
)
_WORD = re.compile(r"\w+")
_PERSONAL = re.compile("user|author|account|handle|screen|mention|person|mail|phone", re.I)
_FILE = "[file]"
_FILE_NAME = re.compile(
    r"\S+\.(?:\w*json\w*|[ct]sv|txt|js|xlsx?|parquet|zip|tar)\b(?:\.\w+)?", re.I
)


def pseudonymised(summary: Findings, known: Known) -> Findings:
    """The stages have seen the real posts, so the choice is the same as without pseudonyms."""
    progress("Replacing handles, links and ids")
    analysis = summary.analysis
    mask = Mask(summary.corpus.posts, analysis.other_handles, analysis.added_ids, known)
    [posts] = masked_posts([summary.corpus.posts], mask)
    return masked_summary(summary, summary.corpus.with_posts(posts), mask)


def pseudonymised_groups(
    whole: GroupFindings, groups: Mapping[str | None, Findings], known: Known
) -> tuple[GroupFindings, dict[str | None, Findings]]:
    progress("Replacing handles, links and ids")
    real = {name: summary.corpus.posts for name, summary in groups.items()}
    mask = mask_of_groups(whole.posts, real, known)
    all_masked, *masked = masked_posts([whole.posts, *real.values()], mask)
    notes = _notes(whole.notes, whole.config, mask)
    posts, hidden = dict(zip(groups, masked, strict=True)), {}
    names = dict(masked_names(real, str(whole.config.group_by), mask))
    for name, shown in names.items():
        corpus = groups[name].corpus.with_posts(posts[name])
        hidden[shown] = masked_summary(groups[name], corpus, mask)
    if volume := whole.volume:
        parts = dict(zip(groups, volume.parts.values(), strict=True))
        volume = replace(volume, parts=dict(enumerate(parts[name] for name in names)))
    counts = replace(whole.input, fingerprint=all_masked.fingerprint)
    together = GroupFindings(
        _config(whole.config, mask), notes, counts, volume, whole.versions, all_masked
    )
    return replace(together, memory=Memory(None, whole.memory.is_updated)), hidden


def mask_of_groups(
    whole: Posts, groups: Mapping[str | None, Posts], known: Known = NONE_KNOWN
) -> Mask:
    # A post whose id clashes with another group's has two spellings of it.
    every = pl.concat(part.frame.select(*SCHEMA) for part in (whole, *groups.values()))
    return Mask(Posts(every.unique("id", keep="first", maintain_order=True)), known=known)


def masked_names(
    groups: Mapping[str | None, Posts], group_by: str, mask: Mask
) -> Iterator[tuple[str | None, str | None]]:
    """Each real name and what to show for it, largest group first."""
    # The order of the real names would tell something of them.
    ids = {name: mask.ids(posts["id"]).to_list() for name, posts in groups.items()}
    taken = set()
    for number, name in enumerate(sorted(ids, key=lambda n: (n is None, -len(ids[n]), ids[n])), 1):
        shown = name and _group_name(name, groups[name], group_by, mask)
        if name and (not shown or shown in taken or re.fullmatch(r"group\d+", shown)):
            shown = f"group{number}"
        taken.add(shown)
        yield name, shown


def _group_name(name: str, group: Posts, group_by: str, mask: Mask) -> str:
    """Empty for a name that may stand for a person: a file, a long number, a lone account's."""
    field, authors = own_field(group_by), group["author"]
    if field == "lang":
        return name
    if field == "author" or _PERSONAL.search(group_by):
        return mask.account(name.removeprefix("@")) if mask.is_account(name) else ""
    is_doubtful = field == "file" or re.search(r"\d{5}", name) or _FILE_NAME.search(name)
    if is_doubtful or authors.drop_nulls().n_unique() == 1:
        return ""
    return mask.account(name) if (shown := mask.text(name)) == "[name]" else shown


def masked_summary(summary: Findings, corpus: Corpus, mask: Mask) -> Findings:
    """``corpus`` holds the summary's `masked_posts`."""
    real, posts, safe = summary.analysis, corpus.posts, _safe_terms(summary, corpus, mask)
    episodes, volume = _episodes(summary.episodes, safe), summary.evidence.volume
    if volume:
        spikes = {bar: _among(terms, safe) for bar, terms in volume.spikes.items()}
        volume = replace(volume, spikes=spikes)
    # A ranker's details can hold anything, in any spelling, so none of them is safe to keep.
    scores = replace(real.scores, details={}, notes=())
    notes = _notes(summary.notes, summary.config, mask)
    picks = tuple(replace(pick, reason=None) for pick in real.picks)
    analysis = Analysis(corpus, episodes, scores, picks, real.edits, notes)

    ids = real.corpus.posts["id"]
    shown = [*summary.evidence.posts, *(entry.id for entry in summary.entries)]
    rows = ids.is_in(shown).arg_true().to_numpy()
    masked = dict(zip(ids.gather(rows), posts_at(posts, rows), strict=True))
    evidence = replace(
        summary.evidence,
        posts={masked[id_].id: masked[id_] for id_ in summary.evidence.posts if id_ in masked},
        start=_minute(summary.evidence.start),
        end=_minute(summary.evidence.end),
        subject=tuple(
            phrase
            for phrase in summary.evidence.subject
            if all(safe & _as_terms(word) for word in phrase.split())
            and mask.text(phrase) == phrase
        ),
        volume=volume,
        left_out={label: masked[id_].id for label, id_ in summary.evidence.left_out.items()},
    )
    return replace(
        summary,
        entries=tuple(_entry(entry, masked, mask) for entry in summary.entries),
        overview=tuple(
            Sentence(sentence.text, tuple(masked[id_].id for id_ in sentence.entries))
            for sentence in summary.overview
            for cited in [[entry for entry in summary.entries if entry.id in sentence.entries]]
            if _gives_nothing_away(sentence.text, cited, masked, mask)
        ),
        config=_config(summary.config, mask),
        notes=notes,
        episodes=episodes,
        input=replace(summary.input, fingerprint=posts.fingerprint),
        ranking={},
        evidence=evidence,
        _analysis=analysis,
        memory=Memory(None, summary.memory.is_updated),
    )


def _entry(entry: Entry, masked: Mapping[str, Post], mask: Mask) -> Entry:
    heading = _heading(entry, masked, mask)
    return replace(
        entry,
        **vars(masked[entry.id]),
        # In a large stream it may lie outside the sample, which alone has pseudonyms.
        first_report=first.id if (first := masked.get(entry.first_report or "")) else None,
        related=tuple(masked[id_].id for id_ in entry.related),
        why=mask.text(entry.why),
        heading=heading,
        heading_by_model=entry.heading_by_model and bool(heading),
        superseded_by=entry.superseded_by and masked[entry.superseded_by].id,
    )


def _heading(entry: Entry, masked: Mapping[str, Post], mask: Mask) -> str | None:
    """Kept only if masked posts still hold its words: the mask cannot know half a phone number."""
    if entry.heading and entry.heading_by_model:
        return entry.heading if _gives_nothing_away(entry.heading, [entry], masked, mask) else None
    heading = mask.text(entry.heading or "")
    sources = " ".join(masked[id_].text for id_ in (entry.id, *entry.related))
    is_safe = set(_WORD.findall(heading.lower())) <= set(_WORD.findall(sources.lower()))
    return heading if heading and is_safe else None


def _gives_nothing_away(
    written: str, entries: Sequence[Entry], masked: Mapping[str, Post], mask: Mask
) -> bool:
    """Whether a model's text has none of the words that the mask took from its posts."""
    real = {word for entry in entries for word in _WORD.findall(entry.text.lower())}
    shown = {word for entry in entries for word in _WORD.findall(masked[entry.id].text.lower())}
    return mask.text(written) == written and (real - shown).isdisjoint(
        _WORD.findall(written.lower())
    )


def masked_posts(parts: Sequence[Posts], mask: Mask) -> list[Posts]:
    """All in one pass, since a pass costs as much as the mask is large."""
    real = pl.concat((part.frame for part in parts), how="diagonal")
    frame = real.with_columns(
        *(mask.ids(real[name]) for name in ("id", *LINKS)),
        *(mask.accounts(real[name]) for name in ("author", "original_author")),
        *(pl.lit(None, real[name].dtype).alias(name) for name in ("url", *COUNTS)),
        text=mask.texts(real["text"]),
        # A tweet's id is mostly its time in milliseconds.
        time=pl.col("time").dt.truncate("1m"),
    )
    starts = accumulate(map(len, parts), initial=0)
    return [
        Posts(frame.slice(start, len(part)), part.skipped)
        for start, part in zip(starts, parts, strict=False)
    ]


def _safe_terms(summary: Findings, masked: Corpus, mask: Mask) -> set[str]:
    """The terms that the summary shows, less those from something hidden, such as an address."""
    if not len(masked):
        return set()
    before, evidence = summary.corpus.terms, summary.evidence
    names = before.names.filter(before.stems.is_in(masked.terms.stems.implode()))
    named = [
        *(_as_terms(word) for phrase in evidence.subject for word in phrase.split()),
        *(evidence.volume.spikes.values() if evidence.volume else ()),
        *summary.episodes.moments.terms,
        *(episode.terms for episode in summary.episodes.items),
    ]
    names = names.filter(names.is_in([term for terms in named for term in terms]))
    return set(names.filter(mask.texts(names) == names))


def _as_terms(word: str) -> set[str]:
    return {word.lower(), f"#{word.lower()}"}


def _among(terms: Sequence[str], safe: set[str]) -> tuple[str, ...]:
    return tuple(term for term in terms if term in safe)


def _episodes(episodes: Episodes, safe: set[str]) -> Episodes:
    items = tuple(
        replace(
            episode,
            onset=_minute(episode.onset),
            peak=_minute(episode.peak),
            end=_minute(episode.end),
            terms=_among(episode.terms, safe),
        )
        for episode in episodes.items
    )
    kept = tuple(_among(terms, safe) for terms in episodes.moments.terms)
    return replace(episodes, items=items, moments=replace(episodes.moments, terms=kept), notes=())


def _minute(time: datetime | None) -> datetime | None:
    return time and time.replace(second=0, microsecond=0)


def _notes(notes: Sequence[str], config: Config, mask: Mask) -> tuple[str, ...]:
    return (*(_note(note, config, mask) for note in notes if note != WARNING), WARNING)


def _note(note: str, config: Config, mask: Mask) -> str:
    """A note may name an input, or a file within a folder or an archive."""
    for path in map(Path, config.input):
        if path.name:
            name = "|".join(re.escape(spelling) for spelling in (str(path), path.name))
            note = re.sub(rf"(?<!\w)(?:{name})(?:[/\\].*?\.\w+)?(?!\w)", _FILE, note)
    return mask.text(_FILE_NAME.sub(_FILE, note))


def _config(config: Config, mask: Mask) -> Config:
    def hidden(key: str, value: str) -> str:
        if key == "name":
            return value
        is_path = key == "model" or len(Path(value).parts) > 1 or Path(value).suffix[1:].isalpha()
        return _FILE if is_path else mask.text(value)

    stages: dict[str, Any] = {
        slot: Choice(stage.name, map_strings(stage.options, hidden))
        for slot in STAGES
        for stage in [getattr(config, slot)]
    }
    handles = [name.strip().lstrip("@") for names in config.author for name in names.split(",")]
    return replace(
        config,
        input=(),
        barred=Digests(),
        saved_in=None,
        pseudonymise=True,
        title=config.title and mask.text(config.title),
        pin=mask.known_ids(config.pin),
        drop=mask.known_ids(config.drop),
        author=tuple(map(mask.account, handles)),
        query=tuple(map(mask.text, config.query)),
        exclude=tuple(map(mask.text, config.exclude)),
        **stages,
    )
