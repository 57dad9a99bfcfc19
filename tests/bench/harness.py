"""What a benchmark module measures with and reports in.

A module named bench_TOPIC.py defines ``run(bench: Bench) -> Iterator[Row]``:

    def run(bench: Bench) -> Iterator[Row]:
        trace = bench.workload("folded", LARGE)
        ours, yardstick = measure(bench.flamediff("top", trace), md5sum(trace))
        yield time_row("top, folded", ours, yardstick, "md5sum", at_most=1.25)
        yield memory_row("top, folded", ours, under_mb=200)
"""

from __future__ import annotations

import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

SMALL = 20_000
LARGE = 200_000
ROUNDS = 5
MEGABYTE = 1_000_000
KIBIBYTE = 1024

SHARED = Path(__file__).resolve().parents[3] / "shared"

Command = Sequence[str | Path]


class Unavailable(Exception):
    """Something that a benchmark needs is not on this machine; the rest of its topic is skipped."""


class Failed(Exception):
    """A command failed or gave a wrong result, so its time means nothing."""


@dataclass(frozen=True)
class Row:
    """One line of the results. `met` is None for a figure that has no target."""

    work: str
    result: str
    target: str = ""
    met: bool | None = None


@dataclass(frozen=True)
class Timing:
    """Seconds of wall and of CPU time, and the peak resident memory in bytes."""

    wall: float
    cpu: float
    peak: int

    def __str__(self) -> str:
        return f"{self.wall:.3f} s (CPU {self.cpu:.3f} s)"


@dataclass(frozen=True)
class Bench:
    """The build that is measured, a folder that lasts between runs, and an empty one that does not."""

    build: Path
    cache: Path
    scratch: Path

    def flamediff(self, *arguments: str | Path) -> Command:
        return [self.build / "app" / "flamediff", *arguments]

    def program(self, name: str) -> Path:
        """The executable that is built from tests/bench/bench-NAME.c."""
        return self.build / "tests" / "bench" / f"bench-{name}"

    def cached(self, name: str, write: Callable[[Path], object]) -> Path:
        """A file that is made once, by calling `write` with a path to create."""
        path = self.cache / name
        if not path.exists():
            print(f"Making {path}", file=sys.stderr)
            self.cache.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.cache) as folder:
                write(Path(folder, name))
                Path(folder, name).rename(path)
        return path

    def workload(self, trace_format: str, samples: int, seed: int = 1) -> Path:
        """A seeded trace as folded, perf-script, trace-event or pprof. Another seed is another run."""

        def generate(path: Path) -> None:
            command = [shared("tools/workload"), "--samples", str(samples), "--seed", str(seed), trace_format]
            with path.open("wb") as output:
                subprocess.run(list(map(str, command)), stdout=output, stderr=subprocess.DEVNULL, check=True)

        return self.cached(f"{trace_format}-{samples}-{seed}", generate)


def shared(name: str) -> Path:
    """A file of the folder of test material that may lie beside the checkout."""
    if not (SHARED / name).exists():
        raise Unavailable(f"{SHARED / name} is missing; it is not part of this repository")
    return SHARED / name


def tool(name: str) -> str:
    """The path of a program that is not ours."""
    path = shutil.which(name)
    if path is None:
        raise Unavailable(f"{name} is not installed")
    return path


def md5sum(*files: Path) -> Command:
    """The yardstick: what it costs on this machine to read the files and touch every byte."""
    return [tool("md5sum"), *files]


def describe_failure(command: Command, status: int, messages: bytes) -> str:
    return f"{shlex.join(map(str, command))} exited with {status}: {messages.decode(errors='replace').strip()}"


def output_of(command: Command) -> str:
    """Runs a command, untimed, for what it prints."""
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if result.returncode != 0:
        raise Failed(describe_failure(command, result.returncode, result.stderr))
    return result.stdout.decode()


def time_once(command: Command, refusal: str | None = None) -> Timing:
    """Runs a command and drops its output. Linux counts this script's own 15 MB or so as its least peak.

    The command may fail if its message holds the words `refusal`.
    """
    with tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        messages.seek(0)
        said = messages.read()
        if process.returncode != 0 and not (refusal and refusal.encode() in said):
            raise Failed(describe_failure(command, process.returncode, said))
    return Timing(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * KIBIBYTE)


def summarize(timings: Sequence[Timing]) -> Timing:
    return Timing(
        statistics.median(timing.wall for timing in timings),
        statistics.median(timing.cpu for timing in timings),
        max(timing.peak for timing in timings),
    )


def measure(*commands: Command, rounds: int = ROUNDS) -> list[Timing]:
    """Each command's median times and largest peak.

    A first round, which is not counted, warms the page cache. The commands take turns, so that a machine
    whose speed drifts slows them all alike.
    """
    _warm_up, *results = ([time_once(command) for command in commands] for _ in range(1 + rounds))
    return [summarize(timings) for timings in zip(*results)]


def time_row(work: str, ours: Timing, other: Timing, other_name: str, at_most: float | None = None) -> Row:
    """Our wall time as a multiple of another's."""
    ratio = ours.wall / other.wall
    result = f"{ratio:.2f} × {other_name}: {ours} against {other}"
    if at_most is None:
        return Row(work, result)
    return Row(work, result, f"{at_most:.3g} ×", ratio <= at_most)


def memory_row(work: str, ours: Timing, under_mb: int) -> Row:
    megabytes = ours.peak / MEGABYTE
    return Row(work, f"{megabytes:.0f} MB at peak", f"under {under_mb} MB", megabytes < under_mb)


def growth_row(work: str, small: Timing, large: Timing) -> Row:
    """Time must not grow faster than the input from SMALL to LARGE samples."""
    return time_row(f"{work}, {LARGE:,} samples", large, small, f"{SMALL:,} samples", at_most=LARGE / SMALL)
