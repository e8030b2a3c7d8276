"""Whether written text may be shown: it is plain words, with its posts' figures and names."""

import unicodedata
from difflib import get_close_matches
from functools import cache

import py3langid
import regex
from stopwordsiso import stopwords
from unicode_rbnf import RbnfEngine

_LONGEST, _STEM, _OWN_WORDS = 400, 5, 0.5
_MARKUP = regex.compile(r"[<>\[\]{}*_`|\\@＠#~=\p{Cc}]|://|\w[.．。][a-zA-Z]{2}|www\b")
_FIGURE = regex.compile(r"\d+(?:[.,]\d+| \d{3}(?!\d))*")
_BETWEEN_THOUSANDS = regex.compile(r"[., ](?=\d{3}(?!\d))")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{_UNSPACED}]|[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]+", regex.VERSION1)
_WITHIN_HASHTAG = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})")
_SPELT = (*range(2, 101), 1000, 10**6, 10**9)
_CAPITALISES_NOUNS = {"de", "lb"}


def is_grounded(written: str, posts: str) -> bool:
    """A word with a capital may be a name, and so may any word in a script without capitals."""
    language, known = _language_of(posts), _words(posts)
    unknown = [word for word in _possible_names(written, language) if _folded(word) not in known]
    is_on_them = _share_known(written, known, language) >= _OWN_WORDS
    return _adds_no_figure(written, posts, language) and is_on_them and not unknown


def is_faithful(translation: str, original: str) -> bool:
    """Names change a little between languages, and cannot be compared between scripts."""
    language, known = _language_of(translation), _words(original)
    is_comparable = language not in _CAPITALISES_NOUNS and _script(translation) == _script(original)
    names = [word for word in _WORD.findall(translation)[1:] if word != word.lower()]
    has_own_names = all(get_close_matches(_folded(name), known, 1) for name in names)
    return _adds_no_figure(translation, original, language) and (has_own_names or not is_comparable)


def capitalised(written: str) -> str:
    """A model is asked to leave the first word in lower case, so that only names have capitals."""
    first, *_ = *written.split(), ""
    return written[:1].upper() + written[1:] if first.islower() else written


def _adds_no_figure(written: str, source: str, language: str) -> bool:
    is_plain = 0 < len(written) <= _LONGEST and not _MARKUP.search(written)
    languages = {"en", language, _language_of(source)}
    return is_plain and _figures(written, {language}) <= _figures(source, languages)


def _share_known(written: str, known: set[str], language: str) -> float:
    """Of its telling words, by their stems. A weak model may write of another post altogether."""
    stems, common = {word[:_STEM] for word in known}, stopwords([language, "en"])
    telling = [_folded(w) for w in _WORD.findall(written) if w.lower() not in common]
    return sum(word[:_STEM] in stems for word in telling) / max(len(telling), 1)


def _possible_names(written: str, language: str) -> list[str]:
    words = _WORD.findall(written)
    if words and words[0].lower() in stopwords(language):
        del words[0]
    return [word for word in words if not word.islower()]


def _words(text: str) -> set[str]:
    return set(map(_folded, _WORD.findall(f"{text} {_WITHIN_HASHTAG.sub(' ', text)}")))


def _folded(word: str) -> str:
    return regex.sub(r"\p{M}", "", unicodedata.normalize("NFKD", word.casefold()))


def _figures(text: str, languages: set[str]) -> set[str]:
    """In digits or in words, so that "12,000" and "12.000" are one, and so are "six" and "6"."""
    text = regex.sub(r"\d", lambda digit: str(int(digit[0])), text)
    found = {_BETWEEN_THOUSANDS.sub("", each).replace(",", ".") for each in _FIGURE.findall(text)}
    words = {spelling for word in _words(text) for spelling in (word, word.removesuffix("s"))}
    return found | {n for code in languages for word, n in _numbers(code).items() if word in words}


@cache
def _numbers(language: str) -> dict[str, str]:
    """The single words for numbers. That for 1 is left out, since it is often an article."""
    if language not in RbnfEngine.get_supported_languages():
        return {}
    spell = RbnfEngine.for_language(language).format_number
    spelt = ((text, n) for n in _SPELT for text in spell(n).text_by_ruleset.values())
    return {_folded(t.split()[-1]): str(n) for t, n in spelt if " " not in t or n >= 100}


def _language_of(text: str) -> str:
    return str(py3langid.classify(text)[0])


def _script(text: str) -> str:
    scripts = [unicodedata.name(letter, "?").split()[0] for letter in text if letter.isalpha()]
    return max(sorted({*scripts}), key=scripts.count, default="")
