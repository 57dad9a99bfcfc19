"""Saying what changed must cost little more than drawing it."""

from collections.abc import Iterator

from harness import LARGE, Bench, Row, measure, time_row

TIMES_DIFF = 1.5


def run(bench: Bench) -> Iterator[Row]:
    for trace_format in ("perf-script", "folded"):
        pair = [bench.workload(trace_format, LARGE, seed) for seed in (1, 2)]
        report, diff = measure(
            bench.flamediff("report", *pair), bench.flamediff("diff", "-o", bench.scratch / "x.svg", *pair)
        )
        yield time_row(f"report, {trace_format}", report, diff, "diff -o x.svg", at_most=TIMES_DIFF)
