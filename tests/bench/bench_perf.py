"""Two perf.data files, opened by us and imported by samply with their symbols."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import MEGABYTE, Bench, Command, Row, Unavailable, measure, output_of, shared, time_row, tool

COMPILATIONS = 15
DWARF_RATE = 1999
LARGER_BY = 4
MOST_MEMORY_GROWTH = 1.5

NODE_RATE = 25_000
NODE_PROGRAM = """
const make = n => Array.from({length: n}, (_, i) => ({id: i, name: "n" + i * 7919 % 10007, value: Math.sin(i)}));
const order = list => list.sort((a, b) => a.name < b.name ? -1 : +(a.name > b.name));
while (process.cpuUsage().user < 7e6) order(JSON.parse(JSON.stringify(make(20000))));
require("fs").writeFileSync("pid", String(process.pid));
"""


def record(bench: Bench, name: str, flags: Command, command: Command) -> Path:
    """Recordings are not cached, since they are of use only while their binaries stay as they are."""
    perf = [tool("perf"), "record", "--quiet", "--no-buildid-cache", "--no-bpf-event", "-o", name]
    result = subprocess.run([*perf, *flags, "--", *command], cwd=bench.scratch, capture_output=True, check=False)
    if result.returncode != 0:
        raise Unavailable(f"perf cannot record: {result.stderr.decode(errors='replace').strip()}")
    return bench.scratch / name


def record_compiler(bench: Bench, rate: int) -> Path:
    source = bench.scratch / "mix.i"
    source.write_text(output_of([tool("gcc"), "-E", shared("programs/mix.c")]))
    compiler = output_of([tool("gcc"), "-print-prog-name=cc1"]).strip()
    script = f'for i in $(seq {COMPILATIONS}); do "$0" -quiet -O2 mix.i -o mix.s; done'
    flags = ["--call-graph=dwarf,16384", f"--freq={rate}"]
    return record(bench, f"cc1-{rate}.data", flags, ["sh", "-c", script, compiler])


def compare(bench: Bench, work: str, recording: Path) -> Iterator[Row]:
    flag = re.findall(r"--[a-z-]*presymbolicate", output_of([tool("samply"), "import", "--help"]))[0]
    samply = [tool("samply"), "import", "--save-only", flag, "-o", bench.scratch / "samply.json.gz", recording]

    ours, theirs = measure(bench.flamediff("top", recording), samply)
    work = f"top, {work}, {recording.stat().st_size / MEGABYTE:.0f} MB"
    yield time_row(work, ours, theirs, "samply import", at_most=1)
    yield Row(work, f"{ours.peak / MEGABYTE:.0f} MB at peak against {theirs.peak / MEGABYTE:.0f} MB")


def measure_memory(bench: Bench, small: Path, large: Path) -> Row:
    less, more = measure(bench.flamediff("top", small), bench.flamediff("top", large), rounds=1)
    ratio = more.peak / less.peak
    work = f"Memory, on a file {large.stat().st_size / small.stat().st_size:.1f} times as large"
    result = f"{ratio:.2f} ×: {more.peak / MEGABYTE:.0f} MB against {less.peak / MEGABYTE:.0f} MB"
    return Row(work, result, f"{MOST_MEMORY_GROWTH} ×", ratio <= MOST_MEMORY_GROWTH)


def run(bench: Bench) -> Iterator[Row]:
    tool("samply")
    compiler = record_compiler(bench, DWARF_RATE)
    yield from compare(bench, "cc1 with DWARF stacks", compiler)
    yield measure_memory(bench, compiler, record_compiler(bench, LARGER_BY * DWARF_RATE))

    command = [tool("node"), "--perf-basic-prof", "-e", NODE_PROGRAM]
    node = record(bench, "node.data", ["--call-graph=fp", f"--freq={NODE_RATE}"], command)
    try:
        yield from compare(bench, "Node with frame pointers", node)
    finally:
        Path(f"/tmp/perf-{(bench.scratch / 'pid').read_text()}.map").unlink()
