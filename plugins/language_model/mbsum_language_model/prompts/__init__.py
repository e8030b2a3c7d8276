"""The questions. Each one's instructions are the text file of its name."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Annotated, Any, Literal

from msgspec import Meta, defstruct

from mbsum import LINK_PATTERN, Text
from mbsum_language_model.server.model import Question

RELATIONS = ("same", "updates", "contradicts", "other")
MOST_SENTENCES = 5
_LONGEST_POST_BYTES = 480
_NOT_WORDS = re.compile(rf"^RT @\w+:|{LINK_PATTERN}")


@dataclass(frozen=True)
class Candidate:
    row: int
    time: str
    words: int
    similar_posts: int
    text: str


def quoted(text: Text) -> str:
    """All of a post that is ever sent."""
    words = " ".join(_NOT_WORDS.sub("", text.shareable).split())
    start = words.encode()[:_LONGEST_POST_BYTES].decode(errors="ignore")
    return words if start == words else f"{start}…"


def minute(text: Text) -> str:
    return f"{text.time:%Y-%m-%d %H:%M}" if text.time else ""


def choosing(candidates: Sequence[Candidate], length: str, wanted: int) -> Question:
    wanted = min(wanted, len(candidates))
    instructions = _instructions("choosing").format(length=length, wanted=wanted)
    return _picking(instructions, _listed(candidates), len(candidates), wanted, at_least=1)


def adding(candidates: Sequence[Candidate], told: Sequence[str]) -> Question:
    data = f"Already in the timeline:\n{_lines(told)}\n\nNew posts:\n{_listed(candidates)}"
    return _picking(_instructions("adding"), data, len(candidates), len(candidates), at_least=0)


def relating(pairs: Sequence[tuple[str, str]]) -> Question:
    data = _lines([number, *pair] for number, pair in enumerate(pairs, 1))
    answer = _one_for_each(pairs, Literal[RELATIONS])
    return Question(_instructions("relating"), data, answer, 20 + 10 * len(pairs))


def heading(posts: Sequence[str]) -> Question:
    answer, data = _one_for_each(posts, str), _lines(enumerate(posts, 1))
    return Question(_instructions("heading"), data, answer, 20 + 40 * len(posts))


def overview(posts: Sequence[tuple[str, str]], language: str) -> Question:
    """``posts`` has each one's time and text."""
    instructions = _instructions("overview").format(language=language, most=MOST_SENTENCES)
    cited = _list_of(_number(len(posts)), 1, 2 * len(posts))
    sentence = defstruct("Sentence", [("text", str), ("translation", str), ("posts", cited)])
    answer = defstruct("Overview", [("sentences", _list_of(sentence, 1, 2 * MOST_SENTENCES))])
    data = _lines([number, *post] for number, post in enumerate(posts, 1))
    return Question(instructions, data, answer, 120 * MOST_SENTENCES)


def _picking(instructions: str, data: str, count: int, wanted: int, at_least: int) -> Question:
    """Naming the news first keeps a model from choosing two posts for it."""
    development = defstruct("Development", [("news", str), ("post", _number(count))])
    answer = defstruct("Choice", [("developments", _list_of(development, at_least, 2 * wanted))])
    return Question(instructions, data, answer, 20 + 20 * wanted)


def _listed(candidates: Sequence[Candidate]) -> str:
    """A day is named once, as it would take a fifth of the tokens."""
    lines, day = [], ""
    for number, each in enumerate(candidates, 1):
        own_day, _, clock = each.time.partition(" ")
        lines += [own_day or "Undated"] * (own_day != day)
        lines.append(_lines([[number, clock, each.words, each.similar_posts, each.text]]))
        day = own_day
    return "\n".join(lines)


def _lines(values: Iterable[Any]) -> str:
    """As JSON, so that no post can pass for another line."""
    return "\n".join(json.dumps(each, ensure_ascii=False, separators=(",", ":")) for each in values)


def _number(count: int) -> Any:
    return Annotated[int, Meta(ge=1, le=count)]


def _list_of(kind: Any, at_least: int, at_most: int) -> Any:
    return Annotated[list[kind], Meta(min_length=at_least, max_length=at_most)]


def _one_for_each(items: Sequence[Any], kind: Any) -> Any:
    names = {f"item_{number}": str(number) for number in range(1, len(items) + 1)}
    return defstruct("Answers", [(name, kind) for name in names], rename=names)


def _instructions(name: str) -> str:
    own, shared = ((files(__name__) / f"{n}.txt").read_text("utf-8") for n in (name, "posts"))
    return f"{own}\n{shared}"
