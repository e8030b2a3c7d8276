"""The judge's transformer, in PyTorch.

The lower layers see one post, so their work is done once for each. The upper layers then see that
post alone, or two posts together.
"""

from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn import functional

from mbsum import PostKind, Relation
from mbsum_editor.judge.pieces import Mark

LOWER_LAYERS, FROZEN_LAYERS = 8, 4
VECTOR_SIZE = 128
_LENGTH_CLASSES = 6


class Packing:
    """Sequences laid end to end, so that only attention pays for padding."""

    def __init__(self, lengths: list[int]) -> None:
        self.lengths = torch.tensor(lengths)
        self.is_filled = torch.arange(max(lengths)) < self.lengths[:, None]
        self.cells = self.is_filled.flatten().nonzero()[:, 0]
        self.positions = self.cells % max(lengths)

    def padded(self, packed: Tensor) -> Tensor:
        blank = packed.new_zeros(self.is_filled.numel(), packed.shape[-1])
        return blank.index_copy(0, self.cells, packed).unflatten(0, self.is_filled.shape)

    def packed(self, padded: Tensor) -> Tensor:
        return padded.flatten(0, 1).index_select(0, self.cells)

    def attend(self, projected: Tensor, heads: int) -> Tensor:
        """By hand, since PyTorch's fused attention is slow on short sequences."""
        parts = []
        for cells, is_filled in self._batches:
            split = projected.index_select(0, cells.flatten()).view(*cells.shape, 3, heads, -1)
            query, key, value = split.permute(2, 0, 3, 1, 4).float().contiguous()
            with torch.autocast("cpu", enabled=False):
                scores = (query * query.shape[-1] ** -0.5) @ key.transpose(2, 3)
                attended = (scores - 1e4 * ~is_filled[:, None, None]).softmax(-1) @ value
            parts.append(attended.transpose(1, 2).flatten(2)[is_filled])
        return torch.cat(parts).index_select(0, self._order)

    @cached_property
    def _batches(self) -> list[tuple[Tensor, Tensor]]:
        """The cells of sequences of about one length, and which are no padding."""
        starts, batches = self.lengths.cumsum(0) - self.lengths, []
        for own in self.lengths.argsort().chunk(_LENGTH_CLASSES):
            is_filled = self.is_filled[own, : self.lengths[own].max()]
            cells = starts[own, None] + torch.arange(is_filled.shape[1]) * is_filled
            batches.append((cells, is_filled))
        return batches

    @cached_property
    def _order(self) -> Tensor:
        return torch.cat([cells[is_filled] for cells, is_filled in self._batches]).argsort()


class Layer(nn.Module):
    """A BERT layer, with one matrix for queries, keys and values."""

    def __init__(self, given: nn.Module) -> None:
        super().__init__()
        attention = given.attention.self
        parts = (attention.query, attention.key, attention.value)
        self.heads, size = attention.num_attention_heads, attention.query.in_features
        self.projection = nn.Linear(size, 3 * size)
        self.projection.weight.data = torch.cat([part.weight.data for part in parts])
        self.projection.bias.data = torch.cat([part.bias.data for part in parts])
        self.mixing, self.first_norm = (
            given.attention.output.dense,
            given.attention.output.LayerNorm,
        )
        self.widening, self.narrowing = given.intermediate.dense, given.output.dense
        self.second_norm = given.output.LayerNorm

    def forward(self, states: Tensor, packing: Packing | None) -> Tensor:
        """Without a packing, the states are those of one sequence."""
        projected, size = self.projection(states), self.mixing.in_features
        if packing is None:
            split = projected.reshape(-1, 3 * self.heads, size // self.heads).transpose(0, 1)
            query, key, value = split.split(self.heads)
            weights = (query @ key.transpose(1, 2) * (size // self.heads) ** -0.5).softmax(-1)
            attended = (weights @ value).transpose(0, 1).reshape(-1, size)
        else:
            attended = packing.attend(projected, self.heads)
        states = self.first_norm(states + self.mixing(attended))
        return self.second_norm(states + self.narrowing(functional.gelu(self.widening(states))))


class Network(nn.Module):
    def __init__(self, checkpoint: nn.Module, words: nn.Module) -> None:
        super().__init__()
        given, size = checkpoint.embeddings, checkpoint.config.hidden_size
        self.words, self.norm = words, given.LayerNorm.requires_grad_(False)
        places = given.position_embeddings.weight[:128] + given.token_type_embeddings.weight[0]
        self.register_buffer("places", places.detach())
        self.layers = nn.ModuleList(map(Layer, checkpoint.encoder.layer))
        self.layers[:FROZEN_LAYERS].requires_grad_(False)
        self.roles = nn.Embedding(1 + 2 * len(Mark), size)
        nn.init.normal_(self.roles.weight, std=0.1)
        self.roles.weight.data[0] = 0
        self.contrast = nn.Sequential(nn.Linear(size + 1, size), nn.GELU(), nn.Linear(size, size))
        self.heads = nn.ModuleDict(
            {
                "post": nn.Linear(size, len(PostKind) + 2),
                "vector": nn.Linear(size, VECTOR_SIZE, bias=False),
                "edges": nn.Linear(size, 2),
                "relation": nn.Sequential(
                    nn.Linear(6 * size, size), nn.GELU(), nn.Linear(size, len(Relation))
                ),
            }
        )

    def lower(self, ids: Tensor, packing: Packing | None = None) -> Tensor:
        positions = torch.arange(ids.shape[0]) if packing is None else packing.positions
        states = self.norm(self.words(ids) + self.places[positions])
        for layer in self.layers[:LOWER_LAYERS]:
            states = layer(states, packing)
        return states

    def upper(self, states: Tensor, roles: Tensor, packing: Packing | None = None) -> Tensor:
        """``roles`` are 0 for a post alone. For a pair, see `mbsum_editor.judge.pieces.roles`."""
        states = functional.dropout(states, 0.05, self.training) + self.roles(roles)
        for layer in self.layers[LOWER_LAYERS:]:
            states = layer(states, packing)
        return states

    def unmatched(self, states: Tensor, roles: Tensor) -> Tensor:
        """How each piece of a pair differs from its nearest in the other post. Else 0."""
        units = functional.normalize(states, dim=-1)
        is_other = ((roles > len(Mark))[..., None] != (roles > len(Mark))[..., None, :]) & (
            roles > 0
        )[..., None, :]
        cosines = units @ units.transpose(-1, -2) * is_other - (~is_other).float()
        nearest = (20 * cosines).softmax(-1) @ states
        gaps = torch.cat([states - nearest, 10 * (0.7 - cosines.amax(-1, keepdim=True))], -1)
        return self.contrast(gaps) * (roles > 0)[..., None]

    def of_post(self, mean: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of its kinds, of being news and of being a main development; its vector."""
        return self.heads["post"](mean), functional.normalize(self.heads["vector"](mean), dim=-1)

    def of_pair(self, states: Tensor, roles: Tensor) -> Tensor:
        """Maxima as well as means, since one name or figure can decide the relation."""
        sides = (((roles > 0) & (roles <= len(Mark)))[..., None], (roles > len(Mark))[..., None])
        earlier, later = ((states * own).sum(-2) / own.sum(-2).clamp(min=1) for own in sides)
        highest = ((states * own).amax(-2) for own in sides)
        both = [earlier, later, (earlier - later).abs(), earlier * later, *highest]
        return self.heads["relation"](torch.cat(both, -1))
