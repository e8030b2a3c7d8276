"""Reading TimeML and the Broad Twitter Corpus as texts with labelled spans."""

import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self
from xml.etree import ElementTree

import numpy as np
import polars as pl

from mbsum import InputError, Ints
from mbsum_event_structure_em.annotation.words import Words

Piece = tuple[str, str | None]
"""A stretch of text, and its label if it has one."""

_TENSES = {"PAST": "past", "PASTPART": "past", "PRESENT": "present", "FUTURE": "future"}
_KINDS = {"PER": "person", "LOC": "place", "ORG": "organisation"}
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.?!])\s+(?=[A-Z\"`])|\n\s*\n")
_AUXILIARY = re.compile(r"\b(was|were|been|had|has|have)\s*$")
_PADDING = re.compile(r"\b(?i:an?|the)\s")
_SPANS = pl.Schema({"start": pl.Int64(), "end": pl.Int64(), "label": pl.String()})
_LINKS = pl.Schema(dict.fromkeys(["source", "target", "type"], pl.String()))
_LINK_ENDS = ("eventInstanceID", "relatedToEventInstance")
_LINK_TYPES = {
    **dict.fromkeys(["BEFORE", "IBEFORE", "AFTER", "IAFTER"], "precedes"),
    "IDENTITY": "identity",
}


@dataclass(frozen=True, eq=False)
class Gold:
    texts: pl.Series
    spans: pl.DataFrame
    """Counted in characters other than white space, over all texts, so that any tokeniser's output
    lines up with them."""

    @classmethod
    def of(cls, texts: Iterable[list[Piece]]) -> Self:
        joined, spans, start = [], [], 0
        for pieces in texts:
            joined.append("".join(piece for piece, _ in pieces))
            for piece, label in pieces:
                end = start + len("".join(piece.split()))
                if label:
                    spans.append((start, end, label))
                start = end
        return cls(pl.Series(joined, dtype=pl.String), pl.DataFrame(spans, _SPANS, orient="row"))

    def recased(self, change: Callable[[str], str]) -> Self:
        """With every word changed, unless that would move the spans, as "ß" to "SS" does."""

        def word(match: re.Match[str]) -> str:
            return changed if len(changed := change(match[0])) == len(match[0]) else match[0]

        return replace(self, texts=pl.Series([re.sub(r"\S+", word, text) for text in self.texts]))

    def labels(self, words: Words) -> pl.Series:
        """The label of the span in which each token starts, or null."""
        tokens = pl.DataFrame({"at": edges(words)[:-1]})
        found = tokens.join_asof(self.spans, left_on="at", right_on="start")
        return found.select(pl.when(pl.col("at") < pl.col("end")).then("label")).to_series()


def edges(words: Words) -> Ints:
    """Where each token starts and the last one ends, counted as in `Gold.spans`."""
    lengths = words.spellings.str.len_chars().to_numpy()[words.ids]
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def headline_case(word: str) -> str:
    return word[:1].upper() + word[1:]


def read_timeml(folder: Path, part: str, *, headlines: bool = False) -> Gold:
    """Sentences with each event's tense as its label, and if asked a headline made of each."""
    sentences = [
        sentence
        for document in _documents(folder, part)
        for sentence in _sentences(document, _tenses(document))
    ]
    return Gold.of([*sentences, *(_headlines(sentences) if headlines else ())])


def read_timeml_links(folder: Path, part: str) -> Iterator[tuple[Gold, pl.DataFrame]]:
    """Each article's sentences, whose events are labelled with their ids, and its `_LINKS`."""
    for document in _documents(folder, part):
        event_of = {item.get("eiid"): item.get("eventID") for item in document.iter("MAKEINSTANCE")}
        links = []
        for link in document.iter("TLINK"):
            ends = [event_of.get(link.get(end)) for end in _LINK_ENDS]
            relation = link.get("relType", "")
            if relation.endswith("AFTER"):
                ends.reverse()
            links.append((*ends, _LINK_TYPES.get(relation, "overlaps")))
        ids = {id_: id_ for event in document.iter("EVENT") if (id_ := event.get("eid"))}
        frame = pl.DataFrame(links, _LINKS, orient="row")
        yield Gold.of(_sentences(document, ids)), frame.drop_nulls()


def read_btc(folder: Path, part: str) -> Gold:
    """Posts whose entities are labelled with their kind."""
    blocks = _present(folder / f"btc-{part}.conll").read_text(encoding="utf-8").split("\n\n")
    return Gold.of(_post(block) for block in blocks if block.strip())


def _present(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"There is no {path}. Give the folder that holds the annotated corpora.")
    return path


def _documents(folder: Path, part: str) -> list[ElementTree.Element]:
    with zipfile.ZipFile(_present(folder / "timeml.zip")) as archive:
        names = sorted(name for name in archive.namelist() if re.search(rf"/{part}/.+tml$", name))
        return [ElementTree.fromstring(archive.read(name)) for name in names]


def _tenses(document: ElementTree.Element) -> dict[str, str]:
    return {
        item.get("eventID", ""): _TENSES.get(item.get("tense", ""), "none")
        for item in document.iter("MAKEINSTANCE")
    }


def _sentences(document: ElementTree.Element, labels: dict[str, str]) -> Iterator[list[Piece]]:
    """``labels`` are by event id."""

    def pieces(element: ElementTree.Element) -> Iterator[Piece]:
        label = labels.get(element.get("eid", ""), "none")
        yield element.text or "", label if element.tag == "EVENT" else None
        for child in element:
            yield from pieces(child)
            yield child.tail or "", None

    for body in document.iter("TEXT"):
        sentence: list[Piece] = []
        for text, label in pieces(body):
            first, *later = [text] if label else _SENTENCE_END.split(text)
            sentence.append((first, label))
            for opening in later:
                yield sentence
                sentence = [(opening, None)]
        yield sentence


def _headlines(sentences: list[list[Piece]]) -> Iterator[list[Piece]]:
    """Newswire has "The storm closed a road." where posts have "storm closes road"."""
    vocabulary = {word for sentence in sentences for text, _ in sentence for word in text.split()}

    def present(verb: str) -> str:
        forms = (verb[:-1] + "s", verb[:-2] + "s", verb[:-1], verb[:-2])
        known = next((form for form in forms if form in vocabulary), verb)
        return known if known == verb or known.endswith("s") else known + "s"

    for sentence in sentences:
        headline: list[Piece] = []
        for text, label in sentence:
            is_active = bool(headline) and not _AUXILIARY.search(headline[-1][0])
            if label == "past" and text.endswith("ed") and is_active and present(text) != text:
                headline.append((present(text), "present"))
            else:
                headline.append((text if label else _PADDING.sub("", text), label))
        end, label = headline.pop()
        yield [*headline, (end.rstrip(". \n"), label)]


def _post(block: str) -> list[Piece]:
    """The corpus often splits the sign from a handle or hashtag; they are joined again here."""
    pieces: list[Piece] = []
    for line in block.split("\n"):
        token, _, tag = line.rpartition("\t")
        if not token.strip():
            continue
        kind = _KINDS.get(tag[2:])
        before, kind_before = pieces[-1] if pieces else ("", None)
        if before in (" @", " #"):
            pieces[-1] = (before + token, kind or kind_before)
        elif tag.startswith("I-") and kind == kind_before:
            pieces[-1] = (f"{before} {token}", kind)
        else:
            pieces.append((f" {token}", kind))
    return pieces
