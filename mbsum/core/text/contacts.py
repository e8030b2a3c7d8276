"""Taking phone numbers, bank accounts and disguised email addresses out of text."""

import re
from functools import lru_cache

import polars as pl

OPEN, CLOSE = "\uf8f0", "\uf8f1"
"""Private-use characters around a pseudonym's number, so that it is not masked in turn."""

_IBAN = r"\b[A-Z]{2}\d\d(?:[ -]?[A-Z0-9]{4}){2}(?:[ -]?[A-Z]{0,3}\d[A-Z0-9]{0,3}){1,6}\b"
_AT, _DOT = (rf" ?[(\[{{](?i:{word})[)\]}}] ?" for word in ("at|@", "dot"))
_EMAIL = rf"[\w.+'’-]+(?:{_AT}[\w-]+(?:(?:\.|{_DOT})[\w-]+)+|@[\w-]+(?:{_DOT}[\w-]+)+)"
_DIGITS = r"[+＋]?\(?\d(?:[ \xa0().‐-―/-]{0,3}\d){6,}"
# Without word edges, the search is fifteen times as fast.
_MAY_HOLD_ONE = f"{_IBAN}|{_AT}|{_DOT}".replace(r"\b", "")
# It may touch a word, but does not take in the figure of "H5N1" or "10am".
_NUMBER = re.compile(
    rf"(?<![\d$€£{OPEN}])(?!(?<=[A-Za-z])[1-9]\d?\D){_DIGITS}(?![\d%]|:\d|(?i:[ap]m)\b)"
)
_FIGURES = re.compile(
    r"""
      (?:19|20)\d\d[-./]\d\d?[-./]\d\d?(?!\d)(?![-./]\d).*    # a date, and its hour
    | \d\d?[-./]\d\d?[-./](?:19|20)\d\d(?!\d).*
    | (?:(?:19|20)\d\d\W*)+                                   # years
    | [1-9]\d{0,2}(?:\.\d{3})+ | [1-9]\d*0{6}                  # thousands
    | [1-9]\d{0,2}(?:\ \d{3})*\ 000
    | \d+\.\d+(?:\W+\d+(?:\.\d+)?)*                           # decimals
    | [1-9]\d?(?:\W+\d\d?)+                                   # scores and lists
    | \d+0\ ?[-–]\ ?\d+00                                     # a range
    """,
    re.VERBOSE,
)
_HOLDS_DATE = re.compile(
    r"\b\d\d?/\d\d?/\d|\b(?:1[5-9]|20)\d\d ?[-–] ?(?:1[5-9]|20)\d\d\b(?![ -]?\d)"
)
_DOTTED = re.compile(r"\d{3}\.\d{3}\.\d{4}|0\d+\..*")
# Eight digits in a row are seldom anything else, unless they are round or a date.
_LOCAL = re.compile(r"\d{3,4}-\d{4}|(?!(?:19|20)\d\d[01]\d[0-3]|[0-3]\d[0-3]\d20)\d{8}(?<!000)")
_CUE = re.compile(r"(?i)(?:call|text|ring|tel|phone|whatsapp|hotline|contact|[☎📞])\D{0,20}$")
_FEWEST_DIGITS = 9
# A post does not say where it is from. Between them, these have numbers of every usual length.
_REGIONS = ("US", "GB", "FR", "BR", "CN", "IN", "DK", "ID")


def without_ibans_and_emails(texts: pl.Series) -> pl.Series:
    rows = texts.str.contains(_MAY_HOLD_ONE).arg_true()
    plain = texts.gather(rows).str.replace_all(_IBAN, "[iban]").str.replace_all(_EMAIL, "[email]")
    return texts.clone().scatter(rows, plain)


def without_phones(texts: pl.Series) -> pl.Series:
    """For texts whose handles, addresses and ids are gone, since those hold digits too."""
    rows = texts.str.contains(_DIGITS).arg_true()
    masked = [_NUMBER.sub(_masked, text) for text in texts.gather(rows)]
    return texts.clone().scatter(rows, pl.Series(masked, dtype=pl.String))


def _masked(match: re.Match[str]) -> str:
    """A run of digits may also be several numbers, or one with a figure after it."""
    run, before = match[0], match.string[max(match.start() - 30, 0) : match.start()]
    if _FIGURES.fullmatch(bare := run.lstrip("(")) and not _DOTTED.fullmatch(bare):
        return run
    if run[0] not in "+＋0" and _HOLDS_DATE.search(run):
        return run
    is_announced = bool(_CUE.search(before))
    pieces, kept = re.findall(r"[^ /]+[ /]*", run)[::-1], ""
    while pieces:
        for count in range(min(len(pieces), 8), 0, -1):
            part = "".join(pieces[: -count - 1 : -1])
            if _is_phone(number := part.rstrip(" /"), is_announced):
                kept += "[phone]" + part.removeprefix(number)
                del pieces[-count:]
                is_announced = True  # The next of a list often goes without its area code.
                break
        else:
            kept += pieces.pop()
    return kept


@lru_cache(4096)
def _is_phone(text: str, is_announced: bool) -> bool:
    import phonenumbers

    digits = sum(map(str.isdecimal, text))
    is_marked = is_announced or text[0] in "+＋(" or _LOCAL.fullmatch(text)
    if not (7 if is_marked else _FEWEST_DIGITS) <= digits < 15:
        return False
    spellings = [(text, region) for region in _REGIONS] + [(f"+{text}", "ZZ")]
    return any(phonenumbers.is_possible_number_string(*spelling) for spelling in spellings)
