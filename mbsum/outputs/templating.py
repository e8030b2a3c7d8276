"""The Jinja2 set-up that the timeline and the comparison report share."""

from pathlib import Path

import jinja2

from mbsum.core.text.escaping import one_line
from mbsum.core.text.wording import counted, percent, tallied


def environment(*folders: Path) -> jinja2.Environment:
    """Looks for templates in these folders, and then among the timeline's."""
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*folders, Path(__file__).parent / "templates"]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # Escaping stops markup, but not control characters and direction overrides.
        finalize=lambda value: one_line(value) if type(value) is str else value,
    )
    pages.filters.update(counted=counted, percent=percent, tallied=tallied)
    return pages
