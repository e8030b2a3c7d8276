"""Folding away what a search does not tell apart: accents, widths and styles of letters."""

import polars as pl

DOUBLE_QUOTES = '"“”„«»＂'
_FOLDABLE = r"[\p{L}\p{M}\p{Nd}\xad\uff01-\uff5e--\x00-\x7f\ufe0f]"
# Accents, the optional marks of Hebrew and Arabic, and soft hyphens. Other marks spell the word.
_OPTIONAL = r"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670&&\p{M}]|[\u0640\xad]"
_WHOLE = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ʼ": "'"}
"""Letters that Unicode does not take apart."""


def folded(texts: pl.Series) -> pl.Series:
    """Only for a search that ignores case. It is slow, so texts that need none are left alone."""
    rows = (texts.str.len_bytes() != texts.str.len_chars()).arg_true()
    needy = rows.filter(texts.gather(rows).str.contains(_FOLDABLE))
    if needy.is_empty():
        return texts
    plain = (
        pl.first()
        .str.replace_all("[™℠]", " ")  # They would become letters of the word before.
        .str.replace_all("´", "'", literal=True)
        .str.normalize("NFKD")
        .str.replace_all(_OPTIONAL, "")
        .str.normalize("NFC")
        .str.to_lowercase()
        .str.replace_many(_WHOLE)
    )
    found = texts.gather(needy).to_frame().lazy().select(plain).collect(engine="streaming")
    return texts.clone().scatter(needy, found.to_series())
