"""A query that starts with ``#``, as the parameters of a tag timeline."""

import re

from mbsum import OptionError

_TAG = re.compile(r"-?#[^\s#/?,.]+")
_MOST_TAGS = 4  # Of each kind. The server drops the rest in silence.


def tag_timeline(query: str) -> tuple[list[str], str, list[str]]:
    """The wanted tags, how they combine, and the unwanted: ``#a #b -#c`` or ``#a OR #b``."""
    words = [word for word in query.split() if word != "AND"]
    if stray := [word for word in words if word != "OR" and not _TAG.fullmatch(word)]:
        raise OptionError(
            f"A query that starts with # takes only tags, and {stray[0]!r} is none. "
            "To search the text, start with a word."
        )
    unwanted = [word[2:] for word in words if word.startswith("-")]
    wanted = [word for word in words if not word.startswith("-")]
    first, *others = (word[1:] for word in wanted if word != "OR")
    is_any = "OR" in wanted
    if is_any and (wanted[1::2] != ["OR"] * len(others) or wanted.count("OR") != len(others)):
        raise OptionError("Put OR between all the tags or none: '#flood OR #storm'.")
    if max(1 + len(others), len(unwanted)) > _MOST_TAGS:
        raise OptionError(f"Mastodon takes at most {_MOST_TAGS} tags. Fetch the others separately.")
    return [first, *others], "any[]" if is_any else "all[]", unwanted
