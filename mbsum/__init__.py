"""Timelines and short summaries made of real microblog posts.

The public API is listed in ``__init__.pyi``. Each name is imported on first use, so that
registering a plugin or printing help loads no numerical library.
"""

import lazy_loader

from mbsum.core import describer as _describer

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _default_describer() -> _describer.Describer:
    from mbsum.plugin.describing import ConfiguredDescriber

    return ConfiguredDescriber()


_describer.default = _default_describer
