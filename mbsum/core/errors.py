"""Faults that a user can put right. Each message gives the cause and the remedy in one line."""

import difflib
from collections.abc import Iterable


class MbsumError(Exception):
    """The command line prints these without a traceback and exits with status 2."""


class InputError(MbsumError):
    """A file, frame, dataset or model cannot be used."""


class OptionError(MbsumError):
    """A flag or a configuration value is wrong."""


class PluginError(MbsumError):
    """A plugin failed, or broke the contract of its stage."""


class WorkerError(MbsumError):
    """A worker process or a cluster was lost, or cannot do the work."""


class ScratchError(MbsumError):
    """Temporary files cannot be written."""


class ServiceError(MbsumError):
    """A service refuses, or answers as it should not."""


class OutageError(ServiceError):
    """A service is out of reach or failing, which may pass."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.cause} Check the address and the network, then run this again to go on."


def unknown(what: str, name: str, valid: Iterable[str]) -> OptionError:
    """The error for a name that does not exist, with the nearest one and all the choices."""
    choices = sorted(valid)
    nearest = difflib.get_close_matches(name.lower(), choices, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return OptionError(f"Unknown {what} {name!r}.{hint} Choices: {', '.join(choices) or 'none'}.")
