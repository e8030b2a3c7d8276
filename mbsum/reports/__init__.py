"""A comparison as a report. `tables` decides what it says, and each format only lays that out."""

from mbsum import render
from mbsum.render.formats import Formats

FORMATS = Formats(__name__, {**render.FORMATS.modules, "latex": "latex", "sheet": "data"})
