"""Any spaCy pipeline as the annotator."""

from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, Self

import polars as pl
import spacy
from spacy.language import Language
from spacy.tokens import Token

from mbsum import OptionError, expand_home
from mbsum_event_structure_em.annotation.builtin import BuiltinAnnotator
from mbsum_event_structure_em.annotation.features import Features
from mbsum_event_structure_em.annotation.tagging import ENTITIES, EVENTS, Tagging
from mbsum_event_structure_em.annotation.words import Words

_KINDS = {
    **dict.fromkeys(["PERSON", "PER"], "person"),
    **dict.fromkeys(["GPE", "LOC", "FAC"], "place"),
    "ORG": "organisation",
}
_NOT_NAMES = ["CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"]
_TENSES = {"Past": "past", "Pres": "present", "Fut": "future"}
_TOKENS = pl.Schema(
    {"text": pl.Int64()} | dict.fromkeys(["spelling", "pos", "tense", "iob", "label"], pl.String())
)


@dataclass(frozen=True, eq=False)
class SpacyAnnotator:
    pipeline: Language
    most_texts: ClassVar[int] = 5_000

    @classmethod
    def load(cls, name: str) -> Self:
        """From an installed package's name or a folder."""
        return cls(_load(name))

    @property
    def language(self) -> str:
        return self.pipeline.lang or "xx"

    @property
    def stop_words(self) -> frozenset[str]:
        return frozenset(self.pipeline.Defaults.stop_words)

    def tag(self, texts: pl.Series) -> Tagging:
        rows = [
            (text, token.text, token.pos_, _tense(token), token.ent_iob_, token.ent_type_)
            for text, document in enumerate(self.pipeline.pipe(texts))
            for token in document
            if not token.is_space
        ]
        tokens = pl.DataFrame(rows, _TOKENS, orient="row")
        tokens = tokens.with_columns(token=pl.int_range(pl.len()))
        words = Words.of(tokens["spelling"], tokens["text"].to_numpy(), len(texts))
        return Tagging(words, self._events(tokens, words), _entities(tokens))

    def _events(self, tokens: pl.DataFrame, words: Words) -> pl.DataFrame:
        """Verbs. spaCy marks no event nouns, so in English the TimeML recogniser picks those."""
        verbs = tokens.filter(pos="VERB").select(EVENTS.names())
        if self.language != "en":
            return verbs
        recognised = BuiltinAnnotator.load().find_events(Features(words))
        is_open = tokens["pos"].gather(recognised["token"]).is_in(["NOUN", ""])
        return pl.concat([verbs, recognised.filter(is_open)]).sort("token")


def _tense(token: Token) -> str:
    if any(child.lower_ in ("will", "'ll") for child in token.lefts):
        return "future"
    return _TENSES.get("".join(token.morph.get("Tense", [])), "none")


def _entities(tokens: pl.DataFrame) -> pl.DataFrame:
    token, label = pl.col("token"), pl.col("label")
    return (
        tokens.filter(label != "", ~label.is_in(_NOT_NAMES))
        .group_by((pl.col("iob") == "B").cum_sum(), maintain_order=True)
        .agg(
            token.min(),
            stop=token.max() + 1,
            kind=label.first().replace_strict(_KINDS, default="name"),
        )
        .select(ENTITIES.names())
    )


@lru_cache(maxsize=1)
def _load(name: str) -> Language:
    folder = expand_home(name)
    # Not just any package: a shared config must not be able to import what it likes.
    is_package = name in spacy.util.get_installed_models()
    if not is_package and not folder.is_dir():
        remedy = (
            f"Install it with: python -m spacy download {name}"
            if name.isidentifier()
            else "Give builtin, an installed pipeline's name, or a pipeline's folder."
        )
        raise OptionError(f"There is no spaCy pipeline {name!r}. {remedy}")
    try:
        return spacy.load(name if is_package else folder)
    except Exception as error:  # A pipeline runs its own code as it loads.
        cause = next(iter(str(error).strip().splitlines()), type(error).__name__).rstrip(".")
        raise OptionError(
            f"Cannot load the spaCy pipeline {name!r}: {cause}. "
            "Give a pipeline's package, or the folder that holds its config.cfg."
        ) from None
