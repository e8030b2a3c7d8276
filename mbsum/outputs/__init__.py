"""A summary as text, Markdown, JSON, CSV or HTML. In every format, a post's text stays inert."""

from mbsum.outputs.formats import Formats

FORMATS = Formats(
    __name__,
    {"text": "prose", "markdown": "prose", "json": "saved", "csv": "tables", "html": "page"},
)
