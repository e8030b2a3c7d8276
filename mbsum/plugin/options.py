"""A stage's typed fields are its options. This is the one converter for files, flags and calls."""

import dataclasses
import os
import re
import typing
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar

import msgspec

from mbsum.core.errors import OptionError, unknown
from mbsum.core.model import Model

_Value = TypeVar("_Value")
_type_hints: Callable[..., dict[str, Any]] = cache(typing.get_type_hints)
_SECRET_NAME = re.compile(
    r"(?:^|[_-]|api|access)(?:keys?|token|auth|authorization|cookie)$"
    r"|secret|passw|passphrase|credential",
    re.IGNORECASE,
)


@dataclasses.dataclass(frozen=True)
class Choice:
    """A stage by name, with its options."""

    name: str
    options: Mapping[str, Any] = dataclasses.field(default_factory=dict)

    def __repr__(self) -> str:
        """Without the values, since one may be secret."""
        return f"Choice({self.name!r}, options={[*self.options]})"

    def updated(self, change: str | Mapping[str, Any]) -> "Choice":
        """Options are kept unless the change names another stage."""
        options = {"name": change} if isinstance(change, str) else dict(change)
        name = str(options.pop("name", self.name))
        return Choice(name, _merged(self.options if name == self.name else {}, options))

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, **_with_models(self.options, str)}


EDITOR = Choice("editor")
"""The default describer and the default judge."""


def option(
    default: _Value,
    description: str,
    *,
    at_least: float | None = None,
    at_most: float | None = None,
    secret: bool | None = None,
) -> _Value:
    """A dataclass field with a description for ``mbsum plugins NAME``, and optional bounds.

    A ``secret`` value is in no output. By default, that holds for names such as ``api_key``.
    """
    metadata = {"description": description, "at_least": at_least, "at_most": at_most}
    return dataclasses.field(
        default_factory=lambda: default, metadata=metadata | {"secret": secret}
    )


def is_secret(name: str, value: Any, field: dataclasses.Field[Any] | None) -> bool:
    if field and (declared := field.metadata.get("secret")) is not None:
        return bool(declared)
    return bool(_SECRET_NAME.search(name)) and not isinstance(value, bool | None)


def options_of(stage_class: type[Any]) -> dict[str, dataclasses.Field[Any]]:
    fields = dataclasses.fields(stage_class) if dataclasses.is_dataclass(stage_class) else ()
    return {field.name: field for field in fields if field.init}


def default_of(field: dataclasses.Field[Any]) -> Any:
    if field.default_factory is not dataclasses.MISSING:
        return field.default_factory()
    return field.default


def configure(stage_class: type[Any], given: Mapping[str, Any], label: str) -> Any:
    """Build a stage from loosely typed values. ``label`` names it in errors."""
    fields = options_of(stage_class)
    types = _type_hints(stage_class, include_extras=True) if fields else {}
    values = {}
    for spelling, value in given.items():
        key = spelling.replace("-", "_")
        if key not in fields:
            raise unknown(f"option of {label}:", spelling, fields)
        is_model = key == "model" and isinstance(value, Model)
        named, is_hidden = f"option {key} of {label}", is_secret(key, value, fields[key])
        values[key] = value if is_model else convert(value, types[key], named, is_hidden=is_hidden)
        _check_bounds(values[key], fields[key], label)
    for key, field in fields.items():
        if key not in values and default_of(field) is dataclasses.MISSING:
            raise OptionError(f"The {label} needs a value for {key}. Give it with --set.")
    return stage_class(**values)


def settings_of(stage: Any) -> dict[str, Any]:
    """Every option's value, in the form that `configure` takes back."""
    values = {key: getattr(stage, key) for key in options_of(type(stage))}
    return dict(_with_models(values, lambda model: model))


def convert(value: Any, wanted: Any, label: str, *, is_hidden: bool = False) -> Any:
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if wanted == (str | Model | None):  # Given as a name, a model is a file.
        wanted = str | None
    try:
        return msgspec.convert(value, wanted, strict=False, dec_hook=lambda kind, raw: kind(raw))
    except msgspec.ValidationError as error:
        is_choice = typing.get_origin(wanted) is typing.Literal
        remedy = (
            f"choose from {', '.join(map(str, typing.get_args(wanted)))}" if is_choice else error
        )
        shown = "that" if is_hidden else repr(value)
        raise OptionError(f"The {label} cannot be {shown}: {remedy}.") from None


def _check_bounds(value: Any, field: dataclasses.Field[Any], label: str) -> None:
    if not isinstance(value, int | float):
        return
    low, high = field.metadata.get("at_least"), field.metadata.get("at_most")
    # Written with "not" so that NaN fails too.
    if low is not None and not value >= low:
        raise OptionError(f"The option {field.name} of {label} must be at least {low}.")
    if high is not None and not value <= high:
        raise OptionError(f"The option {field.name} of {label} must be at most {high}.")


def _merged(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(old)
    for key, value in new.items():
        is_table = isinstance(value, Mapping) and isinstance(old.get(key), Mapping)
        merged[key] = _merged(old[key], value) if is_table else value
    return merged


def _with_models(value: Any, shown: Callable[[Model], Any]) -> Any:
    """As plain values that JSON can hold, but for any model."""
    if isinstance(value, Mapping):
        return {key: _with_models(part, shown) for key, part in value.items()}
    if isinstance(value, Model):
        return shown(value)
    return msgspec.to_builtins(value, enc_hook=os.fspath)
