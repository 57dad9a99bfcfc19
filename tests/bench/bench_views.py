"""What it costs to explore a trace: queries in the manner of Trace Compass's call stack benchmark, and frames."""

import math
import statistics
from collections.abc import Iterator
from pathlib import Path

from harness import LARGE, SMALL, Bench, Failed, Row, output_of, shared

ROUNDS = 3
RANGE_SHARE_OF_LOAD = 1 / 20
FRAME_MS = 8
FRAME_GROWTH = 2
GROUPINGS = {"none": "all", "process": "process", "thread": "thread"}

Figures = dict[str, float]


def read_figures(bench: Bench, *arguments: str | Path) -> Figures:
    """The median of each figure over some rounds."""
    rounds = [output_of([bench.program("views"), *arguments]).split() for _ in range(ROUNDS)]
    names = rounds[0][::2]
    return {name: statistics.median(float(words[2 * i + 1]) for words in rounds) for i, name in enumerate(names)}


def call_stack_rows(bench: Bench, name: str, trace: Path, has_target: bool) -> Iterator[Row]:
    figures = read_figures(bench, "calls", trace)
    if not all(math.isclose(figures[f"total-by-{grouping}"], figures["total"]) for grouping in GROUPINGS):
        raise Failed(f"grouping changed the total of {trace}")
    if figures["length-of-calls"] < figures["total"] or figures["total-of-ranges"] == 0:
        raise Failed(f"the calls or the ranges of {trace} hold too little")

    share = figures["range"] / figures["load"]
    ranges = f"{share:.3f} × load: {figures['range']:.2f} ms against {figures['load']:.0f} ms"
    yield Row(f"{name}: build the call stack", f"{figures['stack']:.1f} ms")
    yield Row(f"{name}: iterate {figures['n-calls']:,.0f} calls", f"{figures['iterate']:.2f} ms")
    yield Row(f"{name}: build the call graph", f"{figures['graph']:.1f} ms")
    yield Row(
        f"{name}: mean of 50 range queries",
        ranges,
        f"under {RANGE_SHARE_OF_LOAD} ×" if has_target else "",
        share < RANGE_SHARE_OF_LOAD if has_target else None,
    )
    for grouping, word in GROUPINGS.items():
        yield Row(f"{name}: group by {word}", f"{figures[grouping]:.1f} ms")


def slowest_frame(bench: Bench, view: str, samples: int, seeds: tuple[int, ...]) -> tuple[float, str]:
    figures = read_figures(bench, view, *(bench.workload("perf-script", samples, seed) for seed in seeds))
    zoom = max(figures, key=figures.__getitem__)
    median = statistics.median(figures.values())
    return figures[zoom], f"{figures[zoom]:.1f} ms at zoom ×{zoom}; median {median:.1f} ms"


def frame_rows(bench: Bench, view: str, seeds: tuple[int, ...]) -> Iterator[Row]:
    work = f"1920×1080 {view} of {'two traces' if len(seeds) > 1 else 'one trace'}"
    small, _ = slowest_frame(bench, view, SMALL, seeds)
    large, description = slowest_frame(bench, view, LARGE, seeds)
    growth = f"{large / small:.2f} × {SMALL:,} samples: {large:.1f} ms against {small:.1f} ms"
    yield Row(f"{work}, slowest zoom", description, f"{FRAME_MS} ms", large <= FRAME_MS)
    yield Row(f"{work}, {LARGE:,} samples", growth, f"{FRAME_GROWTH} ×", large <= FRAME_GROWTH * small)


def run(bench: Bench) -> Iterator[Row]:
    for view in ("graph", "chart"):
        yield from frame_rows(bench, view, (1,))
        yield from frame_rows(bench, view, (1, 2))
    for trace_format in ("perf-script", "trace-event"):
        yield from call_stack_rows(bench, trace_format, bench.workload(trace_format, LARGE), has_target=True)
    yield from call_stack_rows(bench, "glxgears", shared("corpus/ctf/glxgears"), has_target=False)
