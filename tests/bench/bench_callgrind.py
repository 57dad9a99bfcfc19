"""The hottest functions of a real Callgrind file, against Valgrind's own tool for that."""

from collections.abc import Iterator

from harness import Bench, Row, measure, shared, time_row, tool


def run(bench: Bench) -> Iterator[Row]:
    trace = shared("corpus/callgrind/callgrind.out.dot-after")
    ours, theirs = measure(bench.flamediff("top", trace), [tool("callgrind_annotate"), trace])
    yield time_row("top, Graphviz under Callgrind", ours, theirs, "callgrind_annotate", at_most=1 / 3)
