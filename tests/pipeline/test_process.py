"""The command's settings for the whole process."""

import os
import subprocess
import sys

_SHOW = """
import os
from mbsum.cli.process import tune
tune()
import polars
print(os.environ["_RJEM_MALLOC_CONF"])
"""


def test_freed_memory_is_returned_as_soon_under_a_parent_that_uses_polars():
    def setting(env):
        shown = subprocess.check_output([sys.executable, "-c", _SHOW], env=env, text=True)
        return dict(option.split(":") for option in shown.strip().split(","))

    alone = {name: value for name, value in os.environ.items() if name != "_RJEM_MALLOC_CONF"}
    inherited = alone | {"_RJEM_MALLOC_CONF": "dirty_decay_ms:500,muzzy_decay_ms:1000"}
    assert setting(inherited) == setting(alone)
    assert setting(alone)["muzzy_decay_ms"] == "0"
