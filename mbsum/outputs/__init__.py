"""A summary as text, Markdown, JSON, CSV, HTML or Atom. In each, a post's text stays inert."""

from mbsum.outputs.formats import Formats

FORMATS = Formats(
    __name__,
    {
        "text": "prose",
        "markdown": "prose",
        "json": "saved",
        "csv": "tables",
        "html": "page",
        "atom": "feed",
    },
)
