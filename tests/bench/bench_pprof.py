"""Two large pprof profiles compared, by us and by Go's own tool."""

from collections.abc import Iterator

from harness import LARGE, Bench, Row, measure, time_row, tool

TIMES_GO = 1 / 6
SEEDS = (1, 2)
ROUNDS = 3


def run(bench: Bench) -> Iterator[Row]:
    go_diff = [tool("go"), "tool", "pprof", "-top", "-diff_base"]
    diff = bench.flamediff("diff", "-o", bench.scratch / "x.svg")
    pair = [bench.workload("pprof", LARGE, seed) for seed in SEEDS]

    ours, theirs = measure([*diff, *pair], [*go_diff, *pair], rounds=ROUNDS)
    yield time_row("diff -o x.svg, pprof", ours, theirs, "go tool pprof", at_most=TIMES_GO)
