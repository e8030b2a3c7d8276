"""The event structures that a ranker may leave, as node-link graphs, under ``structures``."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec

_MOST_NAMES = 4
_UNNAMED = ("event", "quantity")


@dataclass(frozen=True)
class Structure:
    id: int
    posts: int
    names: list[str]
    """Of the people, places and things that it is about."""
    events: dict[str, list[str]]
    """Those with a vital relation, in order of precedence, each with the names tied to it."""
    precedences: list[tuple[str, str]]
    """The vital ones."""


@dataclass(frozen=True)
class _Node:
    id: str
    label: str
    kind: str = ""
    texts: float = 0


@dataclass(frozen=True)
class _Edge:
    source: str
    target: str
    type: str
    relevance: str = "vital"


@dataclass(frozen=True)
class _About:
    id: int
    posts: int


@dataclass(frozen=True)
class _Graph:
    graph: _About
    nodes: list[_Node]
    edges: list[_Edge] = field(default_factory=list)


def structures_in(ranking: Mapping[str, Any]) -> list[Structure]:
    """The largest first. None, if another ranker means something else by the key."""
    try:
        graphs = msgspec.convert(ranking.get("structures", []), list[_Graph])
    except msgspec.ValidationError:
        return []
    return sorted(map(_structure, graphs), key=lambda structure: -structure.posts)


def _structure(graph: _Graph) -> Structure:
    nodes = sorted(graph.nodes, key=lambda node: -node.texts)
    labels = {node.id: node.label for node in nodes}
    vital = [edge for edge in graph.edges if edge.relevance == "vital"]
    before = [(edge.source, edge.target) for edge in vital if edge.type == "precedes"]
    related = {edge.source for edge in vital}.union(*before)
    events = _by_precedence([id_ for id_ in labels if id_ in related], before)
    before.sort(key=lambda pair: list(map(events.index, pair)))
    ties = [edge for edge in vital if edge.type != "precedes"]
    return Structure(
        graph.graph.id,
        graph.graph.posts,
        [node.label for node in nodes if node.kind not in _UNNAMED][:_MOST_NAMES],
        {labels[id_]: [labels[tie.target] for tie in ties if tie.source == id_] for id_ in events},
        [(labels[source], labels[target]) for source, target in before],
    )


def _by_precedence(events: list[str], before: list[tuple[str, str]]) -> list[str]:
    """Events that posts put in both orders stay together, in the order given."""
    import networkx as nx

    order = nx.DiGraph(before)
    order.add_nodes_from(events)
    steps = nx.condensation(order)
    members = {step: sorted(steps.nodes[step]["members"], key=events.index) for step in steps}
    ordered = nx.lexicographical_topological_sort(steps, lambda s: events.index(members[s][0]))
    return [event for step in ordered for event in members[step]]
