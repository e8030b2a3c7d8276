"""A stage that may leave some of its methods to the default stage of its kind."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

from mbsum.plugin.configured import ConfiguredStage
from mbsum.plugin.options import EDITOR, Choice
from mbsum.plugin.registry import Kind


@dataclass(frozen=True)
class PartialStage:
    """It is built once, and travels to another process as only its name and options."""

    choice: Choice
    kind: ClassVar[Kind]

    @classmethod
    def built(cls, choice: Choice) -> Self:
        """With every option checked and filled in."""
        own = ConfiguredStage.of(cls.kind, choice)
        made = cls(own.choice)
        vars(made)["_own"] = own
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.choice,)

    @cached_property
    def _own(self) -> ConfiguredStage:
        return ConfiguredStage.of(self.kind, self.choice)

    @cached_property
    def _default(self) -> ConfiguredStage:
        return ConfiguredStage.of(self.kind, EDITOR)

    def _having(self, method: str) -> ConfiguredStage:
        return self._own if hasattr(self._own.stage, method) else self._default

    def _call(self, method: str, given: Any, is_valid: Callable[[Any], Any], promise: str) -> Any:
        called = self._having(method)
        with called.origin.blamed():
            found = getattr(called.stage, method)(*given)
            called.require(is_valid(found), f"from {method} {promise}")
        return found
