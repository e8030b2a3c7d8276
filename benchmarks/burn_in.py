"""Sweeps to convergence with and without the fast burn-in.

python benchmarks/burn_in.py DATA

A chain has converged when it has made 95% of the climb from the log posterior of a random seating
to the best that any of the three chains reaches. All three use the smoothing that the default
infers, so that their posteriors are comparable.
"""

import argparse
from pathlib import Path

import numpy as np

import mbsum
from mbsum_timeline_sumy.crp.detector import CrpDetector

INPUTS = (
    "episodes/crises-2012/posts.jsonl",
    "episodes/trec-2011/posts.jsonl",
    "episodes/trec-2013/posts.jsonl",
)
STARTS = ("terms", "volume", "none")


def climb(corpus: mbsum.Corpus, detector: CrpDetector, sweeps: int) -> tuple[np.ndarray, float]:
    """The log posterior before each sweep and after the last, and the smoothing at the end."""
    chain, _ = detector.start(corpus, np.random.default_rng(0))
    trace = [chain.log_posterior()]
    for _ in range(sweeps):
        chain.split_and_merge()
        chain.sweep()
        trace.append(chain.log_posterior())
    return np.array(trace), chain.smoothing[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sweeps", type=int, default=500)
    options = parser.parse_args()

    print(f"| Data | {' | '.join(f'`{start}`' for start in STARTS)} |\n|---|---|---|---|")
    for name in INPUTS:
        corpus = mbsum.Corpus(mbsum.read(options.data / name))
        _, smoothing = climb(corpus, CrpDetector(), 20)
        traces = [
            climb(corpus, CrpDetector(burn_in=start, smoothing=smoothing), options.sweeps)[0]
            for start in STARTS
        ]
        bottom, top = traces[-1][0], np.max(traces)
        cells = []
        for share in ((trace - bottom) / (top - bottom) for trace in traces):
            has_converged = share >= 0.95
            stalled = f"over {options.sweeps} (at {share.max():.0%})"
            cells.append(str(has_converged.argmax()) if has_converged.any() else stalled)
        print(f"| `{Path(name).parent}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
