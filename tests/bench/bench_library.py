"""The library: reopening a saved trace, and listing many."""

import json
import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path

from harness import LARGE, ROUNDS, Bench, Command, Failed, Row, measure, output_of, time_row

FORMATS = ("perf-script", "folded")
REOPEN_SHARE = 0.2
MANY_TRACES = 1000
LIST_SECONDS = 0.1


def in_library(library: Path, command: Command) -> Command:
    return ["env", f"FLAMEDIFF_LIBRARY={library}", *command]


def load_row(bench: Bench, work: str, saved: Path, source: Path) -> Row:
    """Loading alone, timed inside the process, without the start of the program or the call tree."""
    rounds = [[float(output_of([bench.program("open"), path])) for path in (saved, source)] for _ in range(ROUNDS)]
    again, first = (statistics.median(times[side] for times in rounds) for side in (0, 1))
    result = f"{again / first:.2f} × the first load: {again:.3f} s against {first:.3f} s"
    return Row(work, result, f"{REOPEN_SHARE} ×", again / first <= REOPEN_SHARE)


def reopen_rows(bench: Bench, trace_format: str) -> Iterator[Row]:
    source = bench.workload(trace_format, LARGE)
    saved = bench.scratch / f"{trace_format}.flametrace"
    output_of(bench.flamediff("export", source, "-o", saved))

    tops = [bench.flamediff("top", "--json", "-n", "20", path) for path in (saved, source)]
    if output_of(tops[0]) != output_of(tops[1]):
        raise Failed(f"{saved} does not give the values of {source}")
    yield load_row(bench, f"reopen saved {trace_format}, load", saved, source)
    again, first = measure(*tops)
    yield time_row(f"reopen saved {trace_format}, all of top", again, first, "top on its source")


def list_row(bench: Bench) -> Row:
    library = bench.scratch / "library"
    source = bench.scratch / "small.folded"
    source.write_text("".join(f"main;work{n} {n + 1}\n" for n in range(5000)))
    output_of(in_library(library, bench.flamediff("save", source, "--dst", "0")))
    for n in range(1, MANY_TRACES):
        shutil.copy(library / "traces" / "0.flametrace", library / "traces" / f"{n}.flametrace")

    traces = json.loads(output_of(in_library(library, bench.flamediff("list", "--json"))))["traces"]
    if sum(trace["runs"] for trace in traces) != MANY_TRACES:
        raise Failed("list did not read every trace")
    (timing,) = measure(in_library(library, bench.flamediff("list")))
    return Row(f"list, {MANY_TRACES:,} traces", str(timing), f"{LIST_SECONDS} s", timing.wall <= LIST_SECONDS)


def run(bench: Bench) -> Iterator[Row]:
    for trace_format in FORMATS:
        yield from reopen_rows(bench, trace_format)
    yield list_row(bench)
