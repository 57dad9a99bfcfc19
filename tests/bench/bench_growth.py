"""Inputs of awkward shapes at two sizes: time and memory must not grow much faster than the input."""

import contextlib
import multiprocessing
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import shapes
from harness import MEGABYTE, Bench, Failed, Row, Timing, time_once, tool

GROWTH = 10
ALLOWED_GROWTH = 15

# Under these, starting the program and the processor's caches count for more than the shape does.
HARMLESS_SECONDS = 0.5
HARMLESS_BYTES = 200 * MEGABYTE

# So that a miss does not take the machine with it.
CAPS = ("--cpu=10", f"--as={4 << 30}", "--core=0")

REPORT = "report before after"


@dataclass(frozen=True)
class Case:
    shape: Callable[[int], shapes.Files]
    size: int  # The smaller one.
    command: str = "top trace"
    refusal: str | None = None  # For an input that may be refused: words of the message.


CASES = [
    Case(shapes.runs_with_own_functions, 30, REPORT),
    Case(shapes.folded_deep_stack, 50_000),
    Case(shapes.folded_unreadable_lines, 20_000),
    Case(shapes.perf_script_threads, 10_000),
    Case(shapes.perf_script_events, 10_000),
    Case(shapes.trace_event_threads, 10_000),
    Case(shapes.trace_event_nesting, 20_000),
    Case(shapes.trace_event_unfinished_pairs, 10_000),
    Case(shapes.cpuprofile_chain, 10_000),
    Case(shapes.speedscope_shared_frames, 10_000),
    Case(shapes.gecko_shared_tables, 10_000),
    Case(shapes.pprof_inlined_leaf, 3000, refusal="past the limit"),
    Case(shapes.perfetto_stack_with_lost_frame, 3000),
    Case(shapes.simpleperf_mappings, 10_000),
    Case(shapes.simpleperf_forks, 1000),
    Case(shapes.simpleperf_kernel_symbols, 1000),
    Case(shapes.perf_data_forks, 5000),
    Case(shapes.perf_data_names_of_one_binary, 1000),
    Case(shapes.ctf_libraries, 5000),
    Case(shapes.callgrind_shared_callees, 20, REPORT),
    Case(shapes.callgrind_circle, 2000),
    Case(shapes.long_name, 400, "top trace --hide a.*.*[xy]", refusal="takes too long"),
]


def write_input(case: Case, size: int) -> None:
    for name, content in case.shape(size).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)


def time_case(bench: Bench, case: Case, size: int) -> Timing:
    """Another process makes the input, because this one's memory counts toward the peak of what it starts."""
    folder = bench.scratch / "input"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    with contextlib.chdir(folder):
        with multiprocessing.Pool(1) as pool:
            pool.apply(write_input, (case, size))
        return time_once([tool("prlimit"), *CAPS, *bench.flamediff(*case.command.split())], case.refusal)


def measure_case(bench: Bench, case: Case) -> Row:
    work = f"growth, {case.shape.__name__.replace('_', ' ')}"
    target = f"{ALLOWED_GROWTH} ×"
    try:
        small, large = (time_case(bench, case, size) for size in (case.size, GROWTH * case.size))
    except Failed as cause:
        return Row(work, str(cause), target, False)

    is_quick = large.cpu <= max(HARMLESS_SECONDS, ALLOWED_GROWTH * small.cpu)
    is_small = large.peak <= max(HARMLESS_BYTES, ALLOWED_GROWTH * small.peak)
    figures = (f"{timing.cpu:.2f} s of CPU and {timing.peak / MEGABYTE:.0f} MB" for timing in (small, large))
    return Row(work, ", then ".join(figures), target, is_quick and is_small)


def run(bench: Bench) -> Iterator[Row]:
    return (measure_case(bench, case) for case in CASES)
