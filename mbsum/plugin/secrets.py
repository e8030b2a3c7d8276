"""Keeping a stage's passwords and keys out of whatever is shown or saved."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import Field
from typing import Any

from mbsum.core.errors import MbsumError
from mbsum.plugin.options import Choice, is_secret, options_of
from mbsum.plugin.registry import Kind, installed


def without_secrets(kind: Kind, choice: Choice) -> Choice:
    return Choice(choice.name, _public(kind, choice.name, choice.options))


def _public(kind: Kind, name: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """A table with a ``name`` holds the options of an inner stage, as in a blend."""
    fields: dict[str, Field[Any]] = {}
    with suppress(MbsumError):  # A summary may come from someone with other plugins.
        fields = options_of(installed().find(kind, name).load()) if options and name else {}

    def public(value: Any) -> Any:
        if isinstance(value, Mapping):
            return _public(kind, str(value.get("name", "")), value)
        return list(map(public, value)) if isinstance(value, list) else value

    return {
        key: public(value)
        for key, value in options.items()
        if not is_secret(str(key), value, fields.get(key))
    }
