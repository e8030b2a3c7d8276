"""A comparison as a report. `tables` decides what it says, and each format only lays that out."""

from mbsum.outputs.formats import Formats

FORMATS = Formats(
    __name__,
    {"text": "prose", "markdown": "prose", "json": "data", "csv": "data", "html": "page"}
    | {"latex": "latex", "sheet": "data"},
)
