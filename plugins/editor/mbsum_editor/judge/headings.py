"""A heading is the stretch of a post that the transformer marks, if it is sure of both ends."""

import numpy as np
import regex

from mbsum import LINK_PATTERN, Floats
from mbsum_editor.judge.pieces import Pieces

_SURE = 0.5
_LETTER = r"[[\w]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]"
_WITHIN_WORD = regex.compile(
    rf"(?<={_LETTER}|[#@$]|\d[.,])(?={_LETTER})|(?<=\d)(?=[.,]\d)", regex.V1
)
_BRACKETS = dict(zip("([“«【「（", ")]”»】」）", strict=True))


def heading_in(text: str, pieces: Pieces, edges: Floats) -> str | None:
    """``edges`` has each piece's chance of starting the heading, and of ending it."""
    chances = np.triu(np.outer(edges[:, 0], edges[:, 1]))
    first, last = divmod(int(chances.argmax()), len(chances))
    start, stop = pieces.spans[first][0], pieces.spans[last][1]
    # What a longer post goes on to say might turn its opening round.
    if chances[first, last] < _SURE or not first or not pieces.is_whole:
        return None
    if any(_WITHIN_WORD.match(text, edge) for edge in (start, stop)):
        return None
    heading = " ".join(text[start:stop].split())
    if not _is_whole(heading) or len(heading) == len(" ".join(text.split())):
        return None
    return heading[0].upper() + heading[1:] if heading.split()[0].islower() else heading


def _is_whole(heading: str) -> bool:
    is_closed = all(
        heading.count(left) == heading.count(right) for left, right in _BRACKETS.items()
    )
    is_closed &= heading.count('"') % 2 == 0
    return bool(heading) and is_closed and not regex.search(LINK_PATTERN, heading)
