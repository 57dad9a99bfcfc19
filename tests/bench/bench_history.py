"""A history of a thousand points, with one step in it."""

import json
import os
import random
import shutil
from collections.abc import Iterator

from bench_window import lines_of
from harness import Bench, Failed, Row, measure, output_of

N_POINTS = 1000
N_DISTINCT = 40
N_FUNCTIONS = 200
STEP = 600
MOST_SECONDS = 1
N_CLICKS = 3


def write_stacks(draw: random.Random, growth: float) -> str:
    costs = [draw.gauss(mean, mean**0.5) for mean in (20_000 / rank**0.5 for rank in range(1, N_FUNCTIONS + 1))]
    costs[3] *= growth
    return "".join(f"main;part{i % 20};leaf{i} {round(cost)}\n" for i, cost in enumerate(costs))


def run(bench: Bench) -> Iterator[Row]:
    library = bench.scratch / "history"
    flamediff = ["env", f"FLAMEDIFF_LIBRARY={library}", *bench.flamediff()]
    draw, stacks = random.Random(1), bench.scratch / "run.folded"

    # Points of one date are in the order of their names, so a saved file can stand for many.
    for number in range(2 * N_DISTINCT):
        stacks.write_text(write_stacks(draw, 1 if number < N_DISTINCT else 1.5))
        os.utime(stacks, (1, 1))
        output_of([*flamediff, "save", stacks, "--benchmark", "b", "--dst", "point"])
        (library / "traces" / "point.flametrace").rename(bench.scratch / f"{number}.flametrace")
    for point in range(N_POINTS):
        number = draw.randrange(N_DISTINCT) + (N_DISTINCT if point >= STEP else 0)
        shutil.copy(bench.scratch / f"{number}.flametrace", library / "traces" / f"p{point}.flametrace")

    history = [*flamediff, "history", "b", "--json"]
    if [change["trace"] for change in json.loads(output_of(history))["changes"]] != [f"p{STEP}"]:
        raise Failed("the history does not have its one step")
    (timing,) = measure(history)
    yield Row("history, 1,000 points", str(timing), f"under {MOST_SECONDS} s", timing.wall < MOST_SECONDS)

    row = f"{N_POINTS} recordings · +"
    clicks = (lines_of(bench, "window-history", library / "traces", "b", row) for _ in range(N_CLICKS))
    seconds = min(float(lines[0]) for lines in clicks)
    yield Row("history, 1,000 points, in the window", f"{seconds:.2f} s", f"under {MOST_SECONDS} s",
              seconds < MOST_SECONDS)
