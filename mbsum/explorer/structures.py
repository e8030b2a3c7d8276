"""The event structures that a ranker may leave, as node-link graphs, under ``structures``."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec

_MOST_NAMES, _MOST_EVENTS = 4, 6
_UNNAMED = ("event", "quantity")


@dataclass(frozen=True)
class Structure:
    id: int
    posts: int
    names: list[str]
    """Of the people, places and things that it is about."""
    events: list[str]
    """Those with a vital relation in order of precedence, or else the most used."""
    relations: list[tuple[str, str, str]]
    """The vital ones, as source, type and target, in the order of their events."""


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
    related = {end for edge in vital for end in (edge.source, edge.target)}
    events = _by_precedence([id_ for id_ in labels if id_ in related], vital)
    vital.sort(key=lambda edge: (events.index(edge.source), events.index(edge.target)))
    events = events or [node.id for node in nodes if node.kind == "event"][:_MOST_EVENTS]
    return Structure(
        graph.graph.id,
        graph.graph.posts,
        [node.label for node in nodes if node.kind not in _UNNAMED][:_MOST_NAMES],
        [labels[id_] for id_ in events],
        [(labels[edge.source], edge.type, labels[edge.target]) for edge in vital],
    )


def _by_precedence(events: list[str], edges: list[_Edge]) -> list[str]:
    """Events that posts put in both orders stay together, in the order given."""
    import networkx as nx

    order = nx.DiGraph([(edge.source, edge.target) for edge in edges if edge.type == "precedes"])
    order.add_nodes_from(events)
    steps = nx.condensation(order)
    members = {step: sorted(steps.nodes[step]["members"], key=events.index) for step in steps}
    ordered = nx.lexicographical_topological_sort(steps, lambda s: events.index(members[s][0]))
    return [event for step in ordered for event in members[step]]
