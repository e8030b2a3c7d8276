"""A post's words as they were written, from the forms that tools save them in."""

import codecs
import html
import re
import warnings
from typing import Any

import polars as pl

HTML = r"</(?:p|a|div|span)>|<br\s*/?>"
"""Matches a text that is HTML."""

_QUOTE_FALLBACK = re.compile(r'<\w+ class="quote-inline">.{0,2000}?</a>', re.DOTALL)
_STRUCK_OUT = re.compile(r"<(del|s|strike|script|style)\b[^<>]*>.{0,2000}?</\1> ?", re.DOTALL)
_PARAGRAPH = re.compile(r"(?:</?(?:p|blockquote|pre|h\d)\b[^<>]*>\s*)+")
_LINE = re.compile(r"<br\b[^<>]*>|(?:</?(?:li|ul|ol|div|tr|hr)\b[^<>]*>)+")
_GAP = re.compile(r"</(?:a>(?=(?:</?\w[^<>]*>)*[\w@#])|t[dh]>)")
_UNUSUAL_TAG = re.compile(r"<(?!/?(?:a|span)\b)")
_TAG = re.compile(r"</?[A-Za-z!][^<>]*>")

_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'"}
_ENTITY = r"&(?:#\d{2,6}|#x[\da-fA-F]{2,5}|[A-Za-z]{2,8});"
_BYTES_LITERAL = r"""^b(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")$"""
_R_ESCAPE = r"<U\+(?:[0-9A-F]{4}|000[0-9A-F]{5})>|<[c-f][0-9a-f]><(?:[89ab][0-9a-f]|U\+00..)>"
_MOJIBAKE = "[ÃÂÐÑØÙ][\x80-¿]|â[€‚]|ðŸ"
# A text that matches either of these has one of the signs, which are quicker to find.
_SIGNS = r"<U\+|><|[ÃÂÐÑØÙð]|â[€‚]"
_R_BYTES = re.compile(r"(?:<[c-f][0-9a-f]>(?:<(?:U\+00)?[89ab][0-9a-f]>){1,3})+", re.IGNORECASE)
_R_CHARACTER = re.compile(r"<U\+([0-9A-F]{4}|000[0-9A-F]{5})>")


def text_of(markup: str) -> str:
    """Inline tags part no words, since links and hashtags are split over several spans."""
    if "quote-inline" in markup:
        markup = _QUOTE_FALLBACK.sub("", markup)
    markup = markup.replace("</p><p>", "\n\n").removeprefix("<p>").removesuffix("</p>")
    markup = markup.replace("<br>", "\n").replace("<br />", "\n")
    if "<" in markup:
        if _UNUSUAL_TAG.search(markup):
            markup = _STRUCK_OUT.sub("", markup)
            markup = _LINE.sub("\n", _PARAGRAPH.sub("\n\n", markup))
        markup = _TAG.sub("", _GAP.sub(" ", markup))
    return html.unescape(markup).strip()


def joined(text: Any) -> Any:
    """Rich text is a list of plain strings and of objects with a style and a text."""
    if not isinstance(text, list):
        return text
    parts = (part.get("text") if _is_standing(part) else part for part in text)
    return "".join(part for part in parts if isinstance(part, str))


def _is_standing(part: Any) -> bool:
    return isinstance(part, dict) and part.get("type") != "strikethrough"


def without_entities(texts: pl.Series, is_plain: pl.Series) -> pl.Series:
    escaped = (texts.str.contains("&", literal=True) & ~is_plain).arg_true()
    if escaped.is_empty():
        return texts
    decoded = texts.gather(escaped)
    is_rare = decoded.str.replace_many(dict.fromkeys(_ENTITIES, "")).str.contains(_ENTITY)
    rare = [re.sub(_ENTITY, lambda m: html.unescape(m[0]), t) for t in decoded.filter(is_rare)]
    decoded = decoded.str.replace_many(_ENTITIES).scatter(
        is_rare.arg_true(), pl.Series(rare, dtype=pl.String)
    )
    return texts.clone().scatter(escaped, decoded)


def unescaped(texts: pl.Series) -> pl.Series:
    """Without Python's ``b'\\xe2\\x82\\xac'``, R's ``<U+20AC>`` and a spreadsheet's ``â‚¬``."""
    rows = (texts.str.starts_with("b") | texts.str.contains(_SIGNS)).arg_true()
    if rows.is_empty():
        return texts
    suspects = texts.gather(rows)
    steps = {_BYTES_LITERAL: _from_bytes_literal, _R_ESCAPE: _from_r, _MOJIBAKE: _from_mojibake}
    for pattern, undo in steps.items():
        if len(found := suspects.str.contains(pattern).arg_true()):
            suspects.scatter(found, pl.Series(map(undo, suspects.gather(found)), dtype=pl.String))
    is_changed = suspects != texts.gather(rows)
    return texts.clone().scatter(rows, suspects) if is_changed.any() else texts


def _from_bytes_literal(text: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            raw = codecs.decode(text[2:-1].encode(), "unicode_escape").encode("latin-1")
    except UnicodeError:
        return text
    return raw.decode(errors="replace")


def _from_mojibake(text: str) -> str:
    import ftfy

    return ftfy.fix_encoding(text)


def _from_r(text: str) -> str:
    def from_bytes(run: re.Match[str]) -> str:
        try:
            return bytes.fromhex(re.sub(r"U\+00|[<>]", "", run[0])).decode(errors="surrogatepass")
        except ValueError:
            return "\ufffd"

    text = _R_CHARACTER.sub(lambda code: chr(int(code[1], 16)), _R_BYTES.sub(from_bytes, text))
    # R writes an emoji as the two halves that UTF-16 has for it.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
