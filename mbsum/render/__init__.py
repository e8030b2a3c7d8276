"""A summary as text, Markdown, JSON, CSV or HTML. In every format, a post's text stays inert."""

from mbsum.render.formats import Formats

FORMATS = Formats(
    __name__, {"text": "prose", "markdown": "prose", "json": "data", "csv": "data", "html": "page"}
)
