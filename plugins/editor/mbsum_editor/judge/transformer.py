"""Running the tuned transformer. ``plugins/editor/training`` makes its files.

It reads one post or pair at a time. Its 8-bit arithmetic is scaled to whatever it is given, so in a
batch one post's answer would depend on the others.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock

import numpy as np
import onnxruntime
from scipy.special import expit, softmax
from tokenizers import Tokenizer

from mbsum import Floats, PostKind
from mbsum_editor.judge.headings import heading_in
from mbsum_editor.judge.pieces import Pieces, roles

SHIPPED = Path(__file__).with_name("weights")
_STATES_KEPT, _ANSWERS_KEPT = 1500, 20_000
"""About 50 MB and 30 MB. A watch asks about its entries again with every batch."""
_loading = Lock()


@dataclass(frozen=True, eq=False, slots=True)
class PostAnswers:
    kinds: Floats
    news: float
    worth: float
    vector: Floats
    heading: str | None


class Transformer:
    """Its methods may be called from several threads."""

    def __init__(self, folder: Path) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._lower, self._upper = (
            onnxruntime.InferenceSession(folder / name, options, ["CPUExecutionProvider"])
            for name in ("lower.onnx", "upper.onnx")
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._states = lru_cache(_STATES_KEPT)(self._encode)
        self.read = lru_cache(_ANSWERS_KEPT)(self._read)
        self.relate = lru_cache(_ANSWERS_KEPT)(self._relate)

    def _encode(self, text: str) -> tuple[Pieces, Floats]:
        pieces = Pieces.of(text, self._tokenizer)
        [states] = self._lower.run(None, {"ids": np.array(pieces.ids, np.int64)})
        return pieces, states.astype(np.float16)

    def _read(self, text: str) -> PostAnswers:
        pieces, states = self._states(text)
        [post], [vector], edges, _ = self._finish(states, [0] * len(states))
        news, worth = expit(post[len(PostKind) :]).tolist()
        heading = heading_in(text, pieces, softmax(edges, axis=0))
        return PostAnswers(softmax(post[: len(PostKind)]), news, worth, vector, heading)

    def _relate(self, pair: tuple[str, str]) -> Floats:
        (earlier, first), (later, second) = map(self._states, pair)
        *_, [logits] = self._finish(np.vstack([first, second]), roles(earlier, later))
        chances: Floats = softmax(logits.astype(np.float64))
        return chances

    def _finish(self, states: Floats, marks: list[int]) -> list[Floats]:
        given = {"states": states.astype(np.float32), "roles": np.array(marks, np.int64)}
        outputs: list[Floats] = self._upper.run(None, given)
        return outputs


def shipped() -> Transformer:
    with _loading:
        return _loaded()


@cache
def _loaded() -> Transformer:
    return Transformer(SHIPPED)
