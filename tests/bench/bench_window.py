"""The window stays responsive with huge traces open, and gives their memory back."""

import os
from collections.abc import Iterator
from pathlib import Path

from harness import LARGE, MEGABYTE, SMALL, Bench, Row, Unavailable, output_of, tool

LONGEST_STALL_MS = 50
ROUNDS = 50
SETTLING_ROUNDS = 5
FLAT_MB = 2
WITH_DISPLAY = Path(__file__).resolve().parents[1] / "ui" / "with-display"


def lines_of(bench: Bench, program: str, *arguments: str | Path) -> list[str]:
    path = bench.build / "tests" / "bench" / program
    if not path.exists():
        raise Unavailable("the window is not built")
    tool("xvfb-run")
    os.environ["FLAMEDIFF"] = str(bench.flamediff()[0])
    return [line for line in output_of([WITH_DISPLAY, path, *arguments]).splitlines() if not line.startswith("#")]


def run(bench: Bench) -> Iterator[Row]:
    pair = [bench.workload("perf-script", LARGE, seed) for seed in (1, 2)]
    for line in lines_of(bench, "window-stalls", *pair):
        action, stall = line.split("\t")
        yield Row(f"main loop blocked: {action}", f"{stall} ms", f"{LONGEST_STALL_MS} ms",
                  float(stall) <= LONGEST_STALL_MS)

    heap = [int(line) / MEGABYTE
            for line in lines_of(bench, "window-memory", bench.workload("perf-script", SMALL), str(ROUNDS))]
    early, late = min(heap[SETTLING_ROUNDS:2 * SETTLING_ROUNDS]), min(heap[-SETTLING_ROUNDS:])
    yield Row(f"heap after opening and closing {ROUNDS} times", f"{late:.1f} MB, from {early:.1f} MB early on",
              f"within {FLAT_MB} MB", late - early < FLAT_MB)
