"""Keeping what strangers wrote from acting as anything but text."""

import re
from urllib.parse import quote

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")
# Left open, these reorder whatever follows. They are common in right-to-left posts, and invisible.
_DIRECTIONS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>&|~#$!{}]|^[-+=]|(?<=\d)[.)](?= )")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_DAMAGED_AS_A_NUMBER = re.compile(r"\d{12,}|0\d+|\d+[eE]\d+")


def one_line(text: str) -> str:
    """Safe for a terminal."""
    return _CONTROLS.sub("\ufffd", " ".join(_DIRECTIONS.sub("", text).split()))


def markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))


def url(address: str) -> str:
    """With nothing that could end a link in Markdown or HTML."""
    return quote(address, safe=":/?#@!$&'*+,;=%")


def cell(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the text as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def id_cell(id_: str) -> str:
    """The same apostrophe stops it from rounding an id or dropping its zeros."""
    return f"'{id_}" if _DAMAGED_AS_A_NUMBER.fullmatch(id_) else id_
