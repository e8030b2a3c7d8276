"""Timelines and short summaries made of real microblog posts.

The public API is listed in ``__init__.pyi``. Each name is imported on first use, so that
registering a plugin or printing help loads no numerical library.
"""

from typing import Any

import lazy_loader

from mbsum.core import default_stages as _default_stages

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _default_describer() -> Any:
    from mbsum.plugin.describing import ConfiguredDescriber
    from mbsum.plugin.options import EDITOR

    return ConfiguredDescriber(EDITOR)


def _default_judge() -> Any:
    from mbsum.plugin.judging import load_judge

    return load_judge()


_default_stages.describer, _default_stages.judge = _default_describer, _default_judge
