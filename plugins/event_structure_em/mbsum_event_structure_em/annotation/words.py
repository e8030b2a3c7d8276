"""Texts as one array of tokens, with their case and punctuation kept."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
import Stemmer

from mbsum import Bools, Ints

_LINK_START = r"(?i:https?:|www\.|pic\.twitter\.com/)"
HANDLE = r"^@\w"
_CONTROL_SPACE = r"[\x1c-\x1f]"  # Python counts these four control characters as white space.
_CLITIC = r"(?i:n['’]t|['’](?:s|m|d|re|ve|ll))(?-u:\b)"
_TOKEN = "|".join(
    [
        rf"{_LINK_START}\S*",
        r"[\w.+-]*@\w+(?:[.@]\w+)*",  # A handle or an email address.
        r"#\w+",
        r"(?:[A-Za-z]\.){2,}|(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Gov|Sen|Rep|Gen|Inc|Corp|Co|Ltd|Jr)\.",
        _CLITIC,
        r"\d+(?:[.,:]\d+)*(?:(?:st|nd|rd|th)(?-u:\b))?",
        r"\w+(?:['’&]\w+|\.[a-z]+|-\d+)*",  # As in "O'Hare", "example.org" and "G-20".
        r"\.{2,}|-{2,}",
        r"\S",
    ]
)
"""The first kind of token that fits is taken."""


@dataclass(frozen=True, eq=False)
class Words:
    """Token i is ``spellings[ids[i]]``, in text ``text_of[i]``. Texts follow one another."""

    spellings: pl.Series
    ids: Ints
    text_of: Ints
    texts: int

    @classmethod
    def split(cls, texts: pl.Series) -> Self:
        """As in the Penn Treebank, "can't" becomes "ca" and "n't", and a hyphen stands alone."""
        spaced = texts.str.replace_all(_CONTROL_SPACE, " ").str.replace_all(_CLITIC, " $0")
        found = spaced.str.extract_all(_TOKEN).to_frame("token").with_row_index("text")
        tokens = found.explode("token").drop_nulls()
        return cls.of(tokens["token"], tokens["text"].to_numpy(), len(texts))

    @classmethod
    def of(cls, tokens: pl.Series, text_of: Ints, texts: int) -> Self:
        ids, spellings = numbered(tokens)
        return cls(spellings, ids, text_of.astype(np.int64), texts)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def forms(self) -> pl.Series:
        """Each spelling in lower case, without a hashtag's sign. Links and handles are masked."""
        spelling = pl.col("spelling")
        form = (
            pl.when(spelling.str.contains(f"^{_LINK_START}"))
            .then(pl.lit("<link>"))
            .when(spelling.str.contains(r"@\w"))
            .then(pl.lit("<handle>"))
            .otherwise(spelling.str.to_lowercase().str.replace(r"^#\b", ""))
        )
        forms = self.spellings.to_frame("spelling").select(form).to_series()
        return forms.str.replace_all("’", "'", literal=True)

    @cached_property
    def stems(self) -> pl.Series:
        return stemmed(self.forms)

    def spelt(self, pattern: str) -> Bools:
        """Which tokens match a pattern, as they were written."""
        matches: Bools = self.spellings.str.contains(pattern).to_numpy()[self.ids]
        return matches

    def among(self, forms: str | frozenset[str]) -> Bools:
        """Which tokens have one of these forms, given as a set or separated by spaces."""
        wanted = forms.split() if isinstance(forms, str) else list(forms)
        matches: Bools = self.forms.is_in(wanted).to_numpy()[self.ids]
        return matches

    def count(self, flagged: Bools) -> Ints:
        """How many tokens of each text are flagged."""
        return np.bincount(self.text_of[flagged], minlength=self.texts)

    def neighbour(self, values: Ints | Bools, offset: int, outside: int) -> Ints:
        """The value of the token ``offset`` places on, or ``outside`` beyond the text's end."""
        places = np.arange(offset, len(self) + offset)
        clipped = places.clip(0, len(self) - 1)
        is_inside = (places == clipped) & (self.text_of[clipped] == self.text_of)
        return np.where(is_inside, values[clipped], outside)


def numbered(values: pl.Series) -> tuple[Ints, pl.Series]:
    """Each value's place among the sorted distinct values, and those values."""
    distinct = values.unique().sort()
    places = values.cast(pl.Enum(distinct)).to_physical()
    return places.to_numpy().astype(np.int64), distinct


def stemmed(forms: pl.Series) -> pl.Series:
    return pl.Series(Stemmer.Stemmer("english", 0).stemWords(forms.to_list()), dtype=pl.String)
