"""Shrinking the checkpoint's word pieces, which are four fifths of its size."""

import json
from collections.abc import Iterable

import numpy as np
import torch
from sklearn.cluster import MiniBatchKMeans
from tokenizers import Tokenizer
from torch import Tensor, nn

from mbsum_editor.judge.pieces import Pieces

_COMMONEST = 100_000
_PART = 3
"""So many of a vector's numbers share a byte."""


def pruned(tokenizer: Tokenizer, texts: Iterable[str]) -> tuple[Tokenizer, list[int]]:
    """With the commonest pieces of all languages, single letters, and those that the texts use."""
    tokenizer.no_padding()
    tokenizer.no_truncation()
    layout = json.loads(tokenizer.to_str())
    pieces = layout["model"]["vocab"]
    kept = set(np.argsort([-score for _, score in pieces], kind="stable")[:_COMMONEST].tolist())
    kept |= {number for number, (piece, _) in enumerate(pieces) if len(piece) == 1}
    kept |= {id_ for text in texts for id_ in Pieces.of(text, tokenizer).ids}
    numbers = sorted(kept)
    layout["model"]["vocab"] = [(pieces[n][0], round(pieces[n][1], 3)) for n in numbers]
    layout["added_tokens"] = []  # A post that spells out a mark is only text.
    return Tokenizer.from_str(json.dumps(layout)), numbers


class QuantisedWords(nn.Module):
    """Word vectors as bytes that each name one of 256 short parts. Training sees the same loss."""

    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        mean = vectors.mean(0)
        lengths = (vectors - mean).std(1, keepdim=True)
        parts = ((vectors - mean) / lengths).reshape(-1, _PART).numpy()
        means = MiniBatchKMeans(256, batch_size=8192, n_init=1, random_state=0).fit(parts[::40])
        codes = torch.tensor(means.predict(parts), dtype=torch.uint8).reshape(len(vectors), -1)
        buffers = {"parts": torch.tensor(means.cluster_centers_), "codes": codes}
        for name, value in {**buffers, "mean": mean, "lengths": lengths}.items():
            self.register_buffer(name, value)

    def forward(self, ids: Tensor) -> Tensor:
        return self.parts[self.codes[ids].long()].flatten(1) * self.lengths[ids] + self.mean
