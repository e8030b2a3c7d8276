"""The judge ``llm``. The default judge still does the bulk of the reading."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import regex

from mbsum import Floats, OptionError, Text, Written, load_judge, option
from mbsum_language_model import prompts
from mbsum_language_model.grounding import capitalised, is_faithful, is_grounded
from mbsum_language_model.server.chat import TooLong
from mbsum_language_model.server.model import LanguageModel, halves

_LANGUAGE = regex.compile(r"[\p{L}\p{M} ()-]{0,30}")


@dataclass(frozen=True)
class ModelJudge:
    overview_in: str = option("", "Also write an overview, in this language: Spanish")

    def __post_init__(self) -> None:
        if not _LANGUAGE.fullmatch(self.overview_in):
            raise OptionError("judge.overview_in takes the name of a language, such as Spanish.")

    def screen(self, pairs: Sequence[tuple[Text, Text]]) -> Floats:
        chances: Floats = self._editor.relate(pairs)
        return chances

    def relate(self, pairs: Sequence[tuple[Text, Text]]) -> Floats:
        quoted = [(prompts.quoted(earlier), prompts.quoted(later)) for earlier, later in pairs]
        answers = LanguageModel().ask_each(quoted, prompts.relating)
        return np.eye(len(prompts.RELATIONS))[list(map(prompts.RELATIONS.index, answers))]

    def head(self, texts: Sequence[Text]) -> list[str | None]:
        posts = list(map(prompts.quoted, texts))
        headings = [each.strip() for each in LanguageModel().ask_each(posts, prompts.heading)]
        return [
            Written(capitalised(heading)) if is_grounded(heading, post) else None
            for heading, post in zip(headings, posts, strict=True)
        ]

    def overview(self, texts: Sequence[Text]) -> list[tuple[str, list[int]]]:
        if not self.overview_in:
            return []
        posts = [(prompts.minute(text), prompts.quoted(text)) for text in texts]
        sentences = []
        for sentence in self._sentences(LanguageModel(), posts, 0):
            text, translation = sentence["text"].strip(), sentence["translation"].strip()
            cited = sorted({number - 1 for number in sentence["posts"]})
            if is_grounded(text, " ".join(posts[place][1] for place in cited)) and (
                not translation or is_faithful(translation, text)
            ):
                sentences.append((capitalised(translation or text), cited))
        return sentences

    def _sentences(
        self, model: LanguageModel, posts: Sequence[tuple[str, str]], before: int
    ) -> list[dict[str, Any]]:
        """``before`` is the number of posts in earlier parts."""
        try:
            answer = model.ask(prompts.overview(posts, self.overview_in))
        except TooLong:
            first, second = halves(posts)
            parts = (first, before), (second, before + len(first))
            return [each for part in parts for each in self._sentences(model, *part)]
        sentences = answer["sentences"][: prompts.MOST_SENTENCES]
        return [each | {"posts": [before + n for n in each["posts"]]} for each in sentences]

    @cached_property
    def _editor(self) -> Any:
        return load_judge()
