"""The main job: two large traces in, a differential flame graph out."""

from collections.abc import Iterator

from harness import LARGE, SMALL, Bench, Row, growth_row, md5sum, measure, memory_row, time_row

TIMES_MD5SUM = {"perf-script": 0.45, "folded": 0.75}
PEAK_MB = 200
SEEDS = (1, 2)


def run(bench: Bench) -> Iterator[Row]:
    for trace_format, target in TIMES_MD5SUM.items():
        work = f"diff -o x.svg, {trace_format}"
        diff = bench.flamediff("diff", "-o", bench.scratch / "x.svg")
        small_pair = [bench.workload(trace_format, SMALL, seed) for seed in SEEDS]
        large_pair = [bench.workload(trace_format, LARGE, seed) for seed in SEEDS]

        small, large, yardstick = measure([*diff, *small_pair], [*diff, *large_pair], md5sum(*large_pair))
        yield time_row(work, large, yardstick, "md5sum", at_most=target)
        yield memory_row(work, large, under_mb=PEAK_MB)
        yield growth_row(work, small, large)
