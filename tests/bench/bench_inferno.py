"""The main job beside inferno, the quickest port of the FlameGraph scripts."""

from collections.abc import Iterator

from harness import LARGE, MEGABYTE, Bench, Row, measure, time_row, tool

# Each collapse uses every core by itself.
COLLAPSE = 'inferno-collapse-perf "$1" >"$0.1"; inferno-collapse-perf "$2" >"$0.2"; set -- "$0.1" "$0.2"; '
DRAW = 'inferno-diff-folded "$1" "$2" | inferno-flamegraph >"$0"'


def run(bench: Bench) -> Iterator[Row]:
    tool("inferno-flamegraph")
    picture = bench.scratch / "x.svg"
    for trace_format, script in {"perf-script": COLLAPSE + DRAW, "folded": DRAW}.items():
        work = f"diff -o x.svg, {trace_format}"
        pair = [bench.workload(trace_format, LARGE, seed) for seed in (1, 2)]

        ours, theirs = measure(bench.flamediff("diff", "-o", picture, *pair),
                               ["bash", "-eo", "pipefail", "-c", script, picture, *pair])
        yield time_row(work, ours, theirs, "inferno")
        yield Row(work, f"{ours.peak / MEGABYTE:.0f} MB at peak against {theirs.peak / MEGABYTE:.0f} MB")
