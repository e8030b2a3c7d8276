"""The ranker ``embedding``: maximal marginal relevance (Carbonell & Goldstein 1998) on vectors."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

from mbsum import (
    Corpus,
    Episodes,
    Floats,
    InputError,
    Scores,
    expand_home,
    in_threads,
    load_judge,
    option,
)

_ORDERED, _MOST_PIECES = 500, 128


@dataclass(frozen=True)
class EmbeddingRanker:
    """Next comes the text that is nearest the centroid, and farthest from those before it."""

    encoder: str | None = option(
        None, "A sentence encoder's folder, with tokenizer.json and onnx/model.onnx; or else ours"
    )
    diversity: float = option(0.5, "0 ranks by the centroid alone", at_least=0, at_most=1)
    most_texts: int = option(3000, "Read only so many texts, the most copied", at_least=1)

    def rank(self, corpus: Corpus, episodes: Episodes, rng: Generator) -> Scores:
        texts = np.lexsort((rng.random(len(corpus.leads)), -corpus.copies))[: self.most_texts]
        vectors = _unit(self._vectors(corpus.posts["text"].gather(corpus.leads[texts]).to_list()))
        centrality = vectors @ _unit(vectors.mean(axis=0))
        scores = np.full(len(corpus.leads), -2.0)
        scores[texts] = centrality
        order = marginal_order(vectors, centrality, self.diversity)
        scores[texts[order]] = 1 + np.arange(len(order), 0, -1)
        return Scores(scores[corpus.text_of])

    def _vectors(self, texts: list[str]) -> Floats:
        if self.encoder:
            return _mean_pooled(expand_home(self.encoder), texts)
        return np.asarray(load_judge().read(texts).vectors)


def marginal_order(vectors: Floats, centrality: Floats, diversity: float) -> list[int]:
    order, nearest = list[int](), np.zeros(len(vectors))
    for _ in range(min(len(vectors), _ORDERED)):
        merit = (1 - diversity) * centrality - diversity * nearest
        merit[order] = -np.inf
        order.append(int(merit.round(6).argmax()))
        nearest = np.maximum(nearest, vectors @ vectors[order[-1]])
    return order


def _mean_pooled(folder: Path, texts: list[str]) -> Floats:
    import onnxruntime
    from tokenizers import Tokenizer

    files = folder / "tokenizer.json", folder / "onnx" / "model.onnx"
    if missing := [file for file in files if not file.is_file()]:
        raise InputError(f"There is no {missing[0]}. Give ranker.encoder a model's folder.")
    tokenizer, options = Tokenizer.from_file(str(files[0])), onnxruntime.SessionOptions()
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MOST_PIECES)
    options.intra_op_num_threads = 1
    model = onnxruntime.InferenceSession(files[1], options, ["CPUExecutionProvider"])

    def encode(text: str) -> Floats:
        ids = np.array([tokenizer.encode(text).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        states, *_ = model.run(None, {each.name: given[each.name] for each in model.get_inputs()})
        return np.asarray(states[0].mean(axis=0))

    return np.array(in_threads(encode, texts))


def _unit(vectors: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.maximum(lengths, 1e-12)
