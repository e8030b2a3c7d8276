"""A trained model and its file: JSON with a format version, never pickle."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

import msgspec

from mbsum.errors import InputError
from mbsum.files import expand_home, write_whole


@dataclass(frozen=True)
class Model:
    ranker: str
    format: int
    """The version of the layout of ``parameters``, which belongs to the ranker."""
    parameters: dict[str, Any]
    trained_on: Mapping[str, str] = field(default_factory=dict)
    """The name of each training topic, under the fingerprint of its posts."""

    def save(self, path: str | os.PathLike[str]) -> None:
        write_whole({Path(path): json.dumps(asdict(self), indent=1, allow_nan=False) + "\n"})

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, ranker: str, format: int) -> Self:
        """Open a model of this ranker, in this format or an older one."""
        remedy = f"Make one with: mbsum train DATASET --ranker {ranker} -o MODEL"
        try:
            model = msgspec.json.decode(expand_home(path).read_bytes(), type=cls)
        except OSError as error:
            raise InputError(f"Cannot read the model {path}: {error.strerror}. {remedy}") from None
        except msgspec.DecodeError as error:
            raise InputError(f"{path} is not a model: {error}. {remedy}") from None
        if model.ranker != ranker:
            raise InputError(f"{path} is a model for the ranker {model.ranker!r}. {remedy}")
        if model.format > format:
            raise InputError(f"{path} has the newer model format {model.format}. Upgrade mbsum.")
        return model

    @staticmethod
    @contextmanager
    def checking(path: str | None, *faults: type[Exception]) -> Iterator[None]:
        """Within this, a ValueError or one of ``faults`` means that the model is damaged."""
        faults += (ValueError, msgspec.ValidationError)
        try:
            yield
        except faults as error:
            raise InputError(f"The model {path} is damaged: {error}. Train it again.") from None
