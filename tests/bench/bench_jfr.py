"""A large Java Flight Recorder file, read by us and printed by the JDK's own tool."""

from collections.abc import Iterator
from pathlib import Path

from harness import MEGABYTE, Bench, Command, Row, measure, output_of, time_row, tool

TIMES_JFR = 1 / 5
SIZE = 100 * MEGABYTE
PROGRAM = Path(__file__).resolve().parents[1] / "programs" / "Busy.java"
SETTINGS = "settings=none,+jdk.ExecutionSample#enabled=true,+jdk.ExecutionSample#period=1ms"


def run(bench: Bench) -> Iterator[Row]:
    java, jfr = tool("java"), tool("jfr")

    def record(path: Path) -> None:
        """Recordings can be joined, so a short one is repeated."""
        short = bench.scratch / "short.jfr"
        output_of([java, f"-XX:StartFlightRecording=filename={short},{SETTINGS}", PROGRAM, "10"])
        path.write_bytes(short.read_bytes() * (SIZE // short.stat().st_size + 1))

    recording = bench.cached("busy.jfr", record)
    printing: Command = [jfr, "print", "--events", "jdk.ExecutionSample", recording]
    ours, theirs = measure(bench.flamediff("top", recording), printing, rounds=1)
    yield time_row("top, 100 MB of JFR", ours, theirs, "jfr print", at_most=TIMES_JFR)
