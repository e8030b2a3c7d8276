"""What a column's values look like, judged from a sample."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from mbsum.inputs.values.spellings import DATE_SHAPE

SAMPLE = 60
BLANKS = ("", "NA", "N/A", "#N/A", "NaN", "nan", "NaT", "NULL", "null", "None", "-", "REDACTED")


class Kind(StrEnum):
    BLANK = "blank"
    FLAG = "flag"
    NUMBER = "number"
    CLOCK = "clock"
    TIME = "time"
    LINK = "link"
    STRUCTURE = "structure"
    """A list or an object that was printed into a cell."""
    TOKEN = "token"
    """One word in ASCII, such as a handle, a code or an id."""
    WORDS = "words"


_SHAPES = {
    Kind.FLAG: r"true|false|yes|no",
    Kind.NUMBER: r"""(?:'|="|x(?=\d{6}))?-?\d+(?:[.,]\d+|(?:[,. ]\d{3})+)?(?:e\+?\d+|[km]|")?""",
    Kind.CLOCK: r"(?:1899-12-3\d )?\d\d?:\d\d[\d:.]*\s*(?:[ap]m)?\s*(?:z|utc|[+-][\d:]+)?",
    Kind.LINK: r"(?:https?|at)://\S+|/r/\w+/comments/\S+",
    Kind.TIME: rf"(?=.{{6,70}}$){DATE_SHAPE}",
    Kind.STRUCTURE: r"""\[\s*(?:["'{\[\d].*)?\]|\{\s*(?:["'].*)?\}|c\(.*\)|<a [^<]*</a>""",
    Kind.TOKEN: r"(?a:[\w@#.:/+=-]+)",
}
_KIND = re.compile("|".join(f"(?P<{k}>{shape})" for k, shape in _SHAPES.items()), re.I | re.S)
# Scripts without spaces have a word for every two characters or so.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W\d_]\S*")
_LONGEST_READ = 400
_MOST_WORDS = 12


def kind_of(cell: str) -> Kind:
    if (cell := cell.strip()) in BLANKS:
        return Kind.BLANK
    found = _KIND.fullmatch(cell if len(cell) < _LONGEST_READ else cell[:_LONGEST_READ] + cell[-1])
    return Kind(str(found.lastgroup)) if found else Kind.WORDS


def count_words(cell: str) -> int:
    return len(_WORD.findall(cell[:_LONGEST_READ]))


@dataclass(frozen=True, eq=False)
class Column:
    """Each view is computed on first use, since most columns of a wide table need none."""

    name: str
    raw: Sequence[str | None]

    @cached_property
    def cells(self) -> list[str]:
        """One for each row, and empty where it is blank."""
        stripped = ((cell or "").strip() for cell in self.raw)
        return ["" if cell in BLANKS else cell for cell in stripped]

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @cached_property
    def distinct(self) -> int:
        return len(set(self.filled))

    @cached_property
    def is_full(self) -> bool:
        return len(self.filled) >= 0.8 * len(self.cells) > 0

    @cached_property
    def kind(self) -> Kind:
        """The commonest, except that a third in words is enough: many a post is only a link."""
        kinds = Counter(map(kind_of, self.filled[:: len(self.filled) // 12 + 1]))
        if 3 * kinds[Kind.WORDS] >= kinds.total() > 0:
            return Kind.WORDS
        return max(sorted(kinds), key=kinds.__getitem__, default=Kind.BLANK)

    @cached_property
    def length(self) -> float:
        """In words, on average. Past a sentence, longer is no more like a post."""
        if self.kind != Kind.WORDS:
            return 0
        openings = (cell[: 10 * _MOST_WORDS] for cell in self.filled)
        return sum(min(count_words(cell), _MOST_WORDS) for cell in openings) / len(self.filled)

    def share(self, pattern: str) -> float:
        """Of the filled cells, in which this is found."""
        search = re.compile(pattern).search
        return sum(bool(search(cell)) for cell in self.filled) / max(len(self.filled), 1)

    def agreement(self, others: Sequence[str]) -> float:
        """The share of rows in which this holds the same as ``others``, where those are filled."""
        pairs = [(a, b) for a, b in zip(self.cells, others, strict=True) if b]
        return sum(_bare(a) == _bare(b) for a, b in pairs) / max(len(pairs), 1)

    def follows(self, other: "Column") -> bool:
        """Whether this stays the same wherever the other repeats, as a profile does its author."""
        pairs = [(a, b) for a, b in zip(other.cells, self.cells, strict=True) if a and b]
        keys = {key for key, _ in pairs}
        return len(set(pairs)) == len(keys) < len(pairs)


def _bare(cell: str) -> str:
    return cell.lower().lstrip("@'").partition("@")[0]
