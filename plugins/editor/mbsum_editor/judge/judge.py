"""The judge's four questions, put to the skim and to the transformer."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mbsum import Corpus, Floats, Kinds, PostKind, Reading, Text, in_threads
from mbsum_editor.skim.classifier import classify

if TYPE_CHECKING:
    from mbsum_editor.judge.transformer import Transformer


TOPICS_FILE = Path(__file__).with_name("topics.json")


class EditorJudge:
    @property
    def trained_on(self) -> dict[str, str]:
        """The names of its training and tuning topics, by their posts' fingerprints."""
        return dict(json.loads(TOPICS_FILE.read_text(encoding="utf-8")))

    def skim(self, corpus: Corpus) -> Kinds:
        return classify(corpus)

    def read(self, texts: Sequence[Text]) -> Reading:
        found = in_threads(_transformer().read, list(map(str, texts)))
        return Reading(
            np.array([each.kinds for each in found]).reshape(-1, len(PostKind)),
            np.array([each.news for each in found]),
            np.array([each.worth for each in found]),
            np.array([each.vector for each in found] or np.zeros((0, 1))),
        )

    def relate(self, pairs: Sequence[tuple[Text, Text]]) -> Floats:
        plain = [(str(earlier), str(later)) for earlier, later in pairs]
        return np.array(in_threads(_transformer().relate, plain))

    def head(self, texts: Sequence[Text]) -> list[str | None]:
        return [each.heading for each in in_threads(_transformer().read, list(map(str, texts)))]


def _transformer() -> "Transformer":
    """Imported late, because a run that only skims needs no ONNX Runtime."""
    from mbsum_editor.judge.transformer import shipped

    return shipped()
