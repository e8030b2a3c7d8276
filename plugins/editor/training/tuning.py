"""Tuning the transformer on all of the judge's questions at once."""

import time
from collections.abc import Callable
from copy import deepcopy
from functools import cache

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from transformers import AutoModel

from examples import Group, Post
from lessons import Lessons
from mbsum import PostKind, Relation
from mbsum_editor.judge.pieces import Pieces, roles
from network import Network, Packing
from vocabulary import QuantisedWords, pruned

CHECKPOINT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_RATE, _RATE_OF_NEW_PARTS, _WARM_UP = 2e-4, 1e-3, 0.05
_ROUNDS = ((1800, 1.0), (1400, 0.6), (400, 0.4))
"""Each one's steps, and its share of the learning rates."""
_STEEPNESS, _EVEN_COSINE = 10.0, 0.6
"""Two posts with this cosine are as likely to be on one development as not."""
_WEIGHTS = {"kind": 0.5, "news": 0.5, "worth": 1.5, "heading": 0.3, "vector": 1.5, "relation": 2}


def untuned(lessons: Lessons) -> tuple[Network, Tokenizer]:
    torch.manual_seed(0)
    checkpoint = AutoModel.from_pretrained(CHECKPOINT)
    tokenizer, kept = pruned(Tokenizer.from_pretrained(CHECKPOINT), lessons.texts())
    words = QuantisedWords(checkpoint.embeddings.word_embeddings.weight.data[kept])
    return Network(checkpoint, words), tokenizer


def tune_and_average(network: Network, tokenizer: Tokenizer, lessons: Lessons) -> None:
    """The mean of two copies' weights is less often sure and wrong than either copy."""
    for number, (steps, pace) in enumerate(_ROUNDS):
        copies = [deepcopy(network), deepcopy(network)]
        for seed, copy in enumerate(copies, 2 * number):
            tune(copy, tokenizer, lessons, steps, pace, seed)
        for own, *tuned in zip(*(each.parameters() for each in (network, *copies)), strict=True):
            own.data = torch.stack(tuned).mean(0).detach()


def tune(
    network: Network,
    tokenizer: Tokenizer,
    lessons: Lessons,
    steps: int,
    pace: float = 1,
    seed: int = 0,
) -> None:
    rng, pieces = np.random.default_rng(seed), cache(lambda text: Pieces.of(text, tokenizer))
    new = [*network.heads.parameters(), *network.roles.parameters(), *network.contrast.parameters()]
    old = [each for each in network.layers.parameters() if each.requires_grad]
    optimiser = torch.optim.AdamW(
        [{"params": old}, {"params": new, "lr": _RATE_OF_NEW_PARTS}], _RATE, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: pace * min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
    )
    recent, start = [], time.monotonic()
    for step in range(1, steps + 1):
        with torch.autocast("cpu", torch.bfloat16):
            losses = _losses(network, lessons.batch(rng), pieces)
        sum(_WEIGHTS[name] * loss for name, loss in losses.items()).backward()
        torch.nn.utils.clip_grad_norm_([*old, *new], 2, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        recent.append([loss.item() for loss in losses.values()])
        if step % 50 == 0:
            means = zip(losses, np.mean(recent[-50:], axis=0), strict=True)
            shown = ", ".join(f"{name} {mean:.3f}" for name, mean in means)
            print(f"Step {step}, {time.monotonic() - start:.0f} s: {shown}", flush=True)


def _losses(
    network: Network, groups: list[Group], pieces: Callable[[str], Pieces]
) -> dict[str, Tensor]:
    # A post that only serves a pair needs no pass of its own through the upper layers.
    groups = sorted(groups, key=lambda group: len(group.posts) == 2)
    starts = np.cumsum([0, *(len(group.posts) for group in groups)]).tolist()
    posts = [post for group in groups for post in group.posts]
    cut = [pieces(post.text) for post in posts]
    lengths = [len(each.ids) for each in cut]
    ids = torch.tensor([id_ for each in cut for id_ in each.ids])
    states = network.lower(ids, Packing(lengths))

    alone = sum(len(group.posts) for group in groups if len(group.posts) != 2)
    packing = Packing(lengths[:alone])
    read = network.upper(states[: len(packing.cells)], packing.cells * 0, packing)
    logits, vectors = network.of_post(packing.padded(read).sum(1) / packing.lengths[:, None])
    edges = packing.padded(network.heads["edges"](read)).float()
    edges = edges.masked_fill(~packing.is_filled[..., None], -1e4)
    pairs = [
        (start + earlier, start + later, relations)
        for start, group in zip(starts, groups, strict=False)
        for earlier, later, relations in group.pairs
    ]
    return {
        **_post_losses(logits.float(), posts[:alone]),
        "heading": _heading_loss(edges, posts[:alone], cut),
        "vector": _vector_loss(vectors, groups, starts),
        "relation": _relation_loss(network, states, cut, pairs),
    }


def _post_losses(logits: Tensor, posts: list[Post]) -> dict[str, Tensor]:
    def known(name: str) -> tuple[list[int], Tensor]:
        places = [n for n, post in enumerate(posts) if getattr(post, name) is not None]
        return places, torch.tensor([float(getattr(posts[n], name)) for n in places])

    (of_kind, kinds), (of_news, news), (of_worth, worth) = map(known, ("kind", "is_news", "worth"))
    return {
        "kind": cross_entropy(logits[of_kind, : len(PostKind)], kinds.long()),
        "news": binary_cross_entropy_with_logits(logits[of_news, -2], news),
        "worth": binary_cross_entropy_with_logits(logits[of_worth, -1], worth),
    }


def _heading_loss(edges: Tensor, posts: list[Post], cut: list[Pieces]) -> Tensor:
    """The first piece, which is only a mark, stands for no heading."""
    places, ends = [], []
    for place, (post, own) in enumerate(zip(posts, cut, strict=False)):
        if post.heading is not None and own.is_whole:
            start, stop = post.heading
            inside = [n for n, span in enumerate(own.spans) if span[1] > start and span[0] < stop]
            places.append(place)
            ends.append([inside[0], inside[-1]] if inside else [0, 0])
    return cross_entropy(edges[places], torch.tensor(ends))


def _vector_loss(vectors: Tensor, groups: list[Group], starts: list[int]) -> Tensor:
    losses = []
    for start, group in zip(starts, groups, strict=False):
        if group.developments:
            own, numbers = vectors[start : start + len(group.posts)], np.array(group.developments)
            is_known = np.triu(np.maximum.outer(numbers, numbers) >= 0, 1)
            logits = _STEEPNESS * ((own @ own.T).float()[is_known] - _EVEN_COSINE)
            truth = torch.tensor(np.equal.outer(numbers, numbers)[is_known]).float()
            losses.append(binary_cross_entropy_with_logits(logits, truth, reduction="none"))
    return torch.cat(losses).mean()


def _relation_loss(network: Network, states: Tensor, cut: list[Pieces], pairs: list) -> Tensor:
    cells = torch.arange(len(states)).split([len(each.ids) for each in cut])
    joined = states.index_select(0, torch.cat([cells[end] for *ends, _ in pairs for end in ends]))
    marks = [roles(cut[earlier], cut[later]) for earlier, later, _ in pairs]
    packing, flat = Packing(list(map(len, marks))), torch.tensor(np.concatenate(marks))
    padded = packing.padded(flat[:, None])[..., 0]
    joined = joined + packing.packed(network.unmatched(packing.padded(joined), padded))
    logits = network.of_pair(packing.padded(network.upper(joined, flat, packing)), padded).float()
    is_allowed = torch.tensor([[each in allowed for each in Relation] for *_, allowed in pairs])
    return -logits.log_softmax(1).masked_fill(~is_allowed, -1e4).logsumexp(1).mean()
