"""Narrowing a stream by time, words, language and author."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple
from unicodedata import category
from zoneinfo import ZoneInfo

import polars as pl

from mbsum.core.errors import InputError, OptionError
from mbsum.core.posts import SCHEMA, Posts
from mbsum.core.text.folding import DOUBLE_QUOTES, folded
from mbsum.core.text.languages import code_of, languages_of
from mbsum.core.text.tokenising import UNSPACED
from mbsum.inputs.settings import ReadSettings
from mbsum.inputs.withdrawing import are_barred

NOT_MATCHING = "not matching --query"

_TERM = re.compile(rf"(-?)(?:[{DOUBLE_QUOTES}]([^{DOUBLE_QUOTES}]*)[{DOUBLE_QUOTES}]|(\S+))")
_LETTER = rf"[\w--{UNSPACED}\ufe0f]"
_APOSTROPHES = "'’‘´`"
_PUNCTUATION = f"¿?¡!.,;:…()[]、。「」『』【】《》؟،{_APOSTROPHES}{DOUBLE_QUOTES} "
_ALIKE = (_APOSTROPHES, DOUBLE_QUOTES, "‐‑–—-")
_TERMS_A_PATTERN = 8
"""Polars refuses a pattern that compiles to over 10 MB, as one with about 200 wildcards does."""


class _Term(NamedTuple):
    letters: str
    pattern: str
    """The same with its word edges, which is five times as slow to look for."""
    is_wanted: bool

    def is_found(self) -> pl.Expr:
        def among(texts: pl.Series) -> pl.Series:
            found = texts.str.contains(self.letters)
            rows = found.arg_true()
            return found.scatter(rows, texts.gather(rows).str.contains(self.pattern))

        return pl.col("text").map_batches(among, pl.Boolean, is_elementwise=True)


class Filters:
    """Building one checks the options, so that a mistake shows before any file is read."""

    def __init__(self, config: ReadSettings) -> None:
        self._config = config
        self._since = time_bound(config.since, "since", config.timezone)
        self._until = time_bound(config.until, "until", config.timezone)
        if self._since and self._until and self._since > self._until:
            raise OptionError("--since is later than --until. Swap them.")
        self._languages = [_language(name) for name in _listed(config.lang) if name]
        self._query, self._exclude = _search(config.query), _search(config.exclude)

    def check(self, posts: pl.DataFrame) -> None:
        """A filter on something that no post has is a mistake."""
        if self._since or self._until:
            _require(posts["time"], "time", "--since or --until")
        if self._config.author:
            _require(_voices(posts), "author", "--author")

    def reasons(self, posts: pl.DataFrame) -> pl.Series:
        """Why each post is left out, or null if it passes."""
        failures = [pl.when(fails).then(pl.lit(why)) for why, fails in self._tests(posts).items()]
        unfiltered = pl.repeat(None, pl.len(), dtype=pl.String)
        if self._query is not None or self._exclude is not None:
            posts = posts.with_columns(text=folded(posts["text"]))
        reasons = posts.lazy().select(skipped=pl.coalesce(*failures, unfiltered))
        # The streaming engine shares the searching of the texts among the cores.
        return reasons.collect(engine="streaming").to_series()

    def unmatched(self, posts: pl.DataFrame, reasons: pl.Series) -> pl.DataFrame | None:
        """The posts that only lack the query's words, if there are any."""
        if self._query is None:
            return None
        found = posts.filter(reasons == NOT_MATCHING).select(*SCHEMA)
        terms = (term for terms in _alternatives(self._config.query) for term in terms)
        unwanted = [t.is_found() for t in terms if not t.is_wanted]
        if ruling_out := unwanted if self._exclude is None else [*unwanted, self._exclude]:
            texts = folded(found["text"]).to_frame()
            found = found.filter(texts.select(~pl.any_horizontal(ruling_out)).to_series())
        return found if found.height else None

    def still_unmatched(self, posts: Posts, reasons: pl.Series) -> pl.DataFrame | None:
        """The same, for posts that an earlier query may have narrowed."""
        found = [self.unmatched(posts.frame, reasons)]
        if (earlier := posts.unmatched) is not None:
            own = self.reasons(earlier)
            found += [earlier.filter(own.is_null()), self.unmatched(earlier, own)]
        parts = [each for each in found if each is not None and each.height]
        return pl.concat(parts).sort("time", "id", nulls_last=True) if parts else None

    def _tests(self, posts: pl.DataFrame) -> dict[str, pl.Expr]:
        tests = {}
        if barred := self._config.barred:
            tests["deleted"] = pl.lit(pl.Series(are_barred(posts, barred)))
        if self._since or self._until:
            tests["undated"] = pl.col("time").is_null()
        if self._since:
            tests["before --since"] = pl.col("time") < self._since
        if self._until:
            tests["after --until"] = pl.col("time") > self._until
        if self._config.author:
            tests["not by --author"] = ~_is_by(posts, _listed(self._config.author))
        if self._languages:
            tests["not in --lang"] = pl.lit(~languages_of(posts).is_in(self._languages))
        if self._query is not None:
            tests[NOT_MATCHING] = ~self._query
        if self._exclude is not None:
            tests["matching --exclude"] = self._exclude
        return tests


def _require(column: pl.Series, field: str, flag: str) -> None:
    if not column.count():
        raise InputError(
            f"No post has a known {field}, so {flag} cannot apply. "
            f"Drop it, or name the column with --column {field}=NAME."
        )


def _listed(values: Iterable[str]) -> list[str]:
    return [part.strip().lstrip("@").lower() for value in values for part in value.split(",")]


def _language(name: str) -> str:
    if code := pl.select(code_of(pl.lit(name))).item():
        return str(code)
    raise OptionError(f"Unknown language {name!r}. Give its code, such as --lang fi.")


def _voices(posts: pl.DataFrame) -> pl.Series:
    return posts["original_author"].fill_null(posts["author"])


def _is_by(posts: pl.DataFrame, handles: list[str]) -> pl.Expr:
    """By whose words a post carries. A Mastodon handle may be given without its server."""
    voices = _voices(posts).str.to_lowercase()
    is_named = voices.is_in(handles) | voices.str.replace("@.*", "").is_in(handles)
    return pl.lit(is_named.fill_null(False))


def time_bound(text: str | None, flag: str, zone: str | None) -> datetime | None:
    """The first instant of a month, day or time for ``since``, and the last for ``until``."""
    if text is None:
        return None
    try:
        if re.fullmatch(r"\d{4}-\d\d", text):
            first = date.fromisoformat(f"{text}-01")
            last = (first + timedelta(days=31)).replace(day=1) - timedelta(days=1)
            text = str(last if flag == "until" else first)
        moment = datetime.fromisoformat(text)
        if flag == "until" and len(text) <= len("2024-03-01"):
            moment = datetime.combine(moment, time.max)
        return moment.replace(tzinfo=moment.tzinfo or ZoneInfo(zone or "UTC")).astimezone(UTC)
    except (ValueError, OverflowError):
        raise OptionError(
            f"Cannot read --{flag} {text!r}. Write it as 2024-03, 2024-03-01 or 2024-03-01T14:05."
        ) from None


def _search(queries: Iterable[str]) -> pl.Expr | None:
    """Any of the queries, each as in a search box: ``flood* "main street" -ad OR levee``."""
    found = [
        pl.all_horizontal(t.is_found() == t.is_wanted for t in terms)
        for terms in _with_lone_terms_joined(_alternatives(queries))
    ]
    return pl.any_horizontal(found) if found else None


def _alternatives(queries: Iterable[str]) -> list[list[_Term]]:
    alternatives: list[list[_Term]] = []
    for query in queries:
        alternatives.append([])
        for minus, phrase, word in _TERM.findall(query):
            if word == "OR":
                alternatives.append([])
            elif word != "AND" and (term := (phrase or word).strip()):
                alternatives[-1].append(_Term(*_patterns(term), is_wanted=not minus))
    if not all(alternatives):
        raise OptionError('A search needs a word on each side of OR, such as "flood OR storm".')
    return alternatives


def _with_lone_terms_joined(alternatives: list[list[_Term]]) -> Iterator[list[_Term]]:
    """Each pattern costs a pass over the texts, so ``a OR b OR c`` becomes one."""
    lone = []
    for terms in alternatives:
        if len(terms) == 1 and terms[0].is_wanted:
            lone.append(terms[0])
        else:
            yield terms
    for start in range(0, len(lone), _TERMS_A_PATTERN):
        letters, patterns, _ = zip(*lone[start : start + _TERMS_A_PATTERN], strict=True)
        yield [_Term("|".join(letters), "|".join(patterns), is_wanted=True)]


def _patterns(term: str) -> tuple[str, str]:
    """Whole words in any letter case. A script without spaces has no word edges to look for."""
    term = " ".join(folded(pl.Series([term]))[0].replace("\ufe0f", "").split()) or term
    if any(map(str.isalnum, term)):
        term = term.strip(_PUNCTUATION)
    opens, closes = pl.Series([term[0], term[-1]]).str.contains(_LETTER)
    signs = {sign: f"[{alike}]" for alike in _ALIKE for sign in alike} | {"*": r"\w*", " ": r"\s+"}
    # An emoji may or may not have a selector after it.
    body = "".join(
        signs.get(each) or pl.escape_regex(each) + r"\ufe0f?" * (category(each) == "So")
        for each in term
    )
    before, after = f"(?:^|[^{_LETTER}])" * opens, f"(?:$|[^{_LETTER}])" * closes
    return f"(?i){body}", f"(?i){before}{body}{after}"
