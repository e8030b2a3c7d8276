"""The stages of a corpus that is given none.

The package sets these on import, because only a higher layer can find plugins.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # The package imports this module, and must load no numerical library.
    from mbsum.core.answers import CheckedJudge
    from mbsum.core.describer import Describer

describer: "Callable[[], Describer]"
judge: "Callable[[], CheckedJudge]"
