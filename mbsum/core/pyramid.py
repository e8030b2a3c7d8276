"""The content units that people found in a topic, as ``pyramid.json`` holds them."""

from dataclasses import dataclass
from typing import Annotated, Literal

import msgspec


@dataclass(frozen=True)
class Unit:
    """One piece of content that a summary should express."""

    weight: Annotated[float, msgspec.Meta(ge=0)]
    text: str | None = None
    posts: tuple[str | int, ...] = ()


@dataclass(frozen=True)
class Pyramid:
    units: Annotated[tuple[Unit, ...], msgspec.Meta(min_length=1)]
    judged: Literal["all", "some"] = "some"
    """With "some", a post that is not listed may express a unit too."""
