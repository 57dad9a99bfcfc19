"""A trace event file of half a gigabyte, streamed."""

from collections.abc import Iterator

from harness import LARGE, SMALL, Bench, Row, growth_row, md5sum, measure, memory_row, time_row

TIMES_MD5SUM = 1.5
PEAK_MB = 300


def run(bench: Bench) -> Iterator[Row]:
    work = "top, trace-event"
    small_trace, large_trace = (bench.workload("trace-event", samples) for samples in (SMALL, LARGE))

    top = bench.flamediff("top")
    small, large, yardstick = measure([*top, small_trace], [*top, large_trace], md5sum(large_trace))
    yield time_row(work, large, yardstick, "md5sum", at_most=TIMES_MD5SUM)
    yield memory_row(work, large, under_mb=PEAK_MB)
    yield growth_row(work, small, large)
