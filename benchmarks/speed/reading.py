"""Read a file and do nothing else. ``mbsum inspect`` would also identify languages."""

import sys

import mbsum

mbsum.read(sys.argv[1])
