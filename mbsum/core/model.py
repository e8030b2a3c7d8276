"""A trained model and its file: JSON with a format version, never pickle."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from mbsum.core.errors import InputError
from mbsum.core.files import expand_home, write_whole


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

    def __str__(self) -> str:
        """Stands where a file's name would, as in a saved summary's settings."""
        digest = hashlib.sha256(msgspec.json.encode(self, order="sorted")).hexdigest()
        return f"(unsaved {self.ranker} model {digest[:8]})"

    @classmethod
    def load(cls, source: "str | os.PathLike[str] | Model", *, ranker: str, format: int) -> "Model":
        """A model of this ranker, in this format or an older one, from a file or as it is."""
        remedy = f"Make one with: mbsum train DATASET --ranker {ranker} -o MODEL"
        try:
            if isinstance(model := source, str | os.PathLike):
                model = msgspec.json.decode(expand_home(model).read_bytes(), type=cls)
        except OSError as error:
            raise InputError(
                f"Cannot read the model {source}: {error.strerror}. {remedy}"
            ) from None
        except msgspec.DecodeError as error:
            raise InputError(f"{source} is not a model: {error}. {remedy}") from None
        if model.ranker != ranker:
            raise InputError(f"{source} is a model for the ranker {model.ranker!r}. {remedy}")
        if model.format > format:
            raise InputError(f"{source} has the newer model format {model.format}. Upgrade mbsum.")
        return model

    @staticmethod
    @contextmanager
    def checking(source: "str | Model | None", *faults: type[Exception]) -> Iterator[None]:
        """Within this, a ValueError or one of ``faults`` means that the model is damaged."""
        faults += (ValueError, msgspec.ValidationError)
        try:
            yield
        except faults as error:
            raise InputError(f"The model {source} is damaged: {error}. Train it again.") from None
