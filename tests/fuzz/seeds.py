"""Small inputs for the fuzzer to start from. It tries them all, and keeps those that reach new code."""

import gzip
import io
import json
import os
import struct
import subprocess
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures" / "changes"
CORPUS = ROOT.parent / "shared" / "corpus"

SMALL = 2 << 10
STACKS = b"main;parse;0x1004 30\nmain;a.b;a.b.c 20\nmain;_ZN3geo4areaEi 5\n"
CALLS = b'[{"ph":"X","name":"a","ts":1,"dur":3000,"tid":1},{"ph":"X","name":"b","ts":2,"dur":5,"tid":1}]'
GRAPH = b"# callgrind format\nevents: Ir\nfn=a\n1 5\ncfn=b\ncalls=2 1\n1 7\nfn=b\n1 7\n"


def bundle(files: dict[str, bytes]) -> bytes:
    return b"".join(b"\n==> %b\n%b" % (name.encode(), content) for name, content in files.items())


def pipe(command: list[str], content: bytes) -> bytes:
    return subprocess.run(command, input=content, stdout=subprocess.PIPE, check=True).stdout


def zipped(files: dict[str, bytes]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return out.getvalue()


def shorten_json(value: object, length: int) -> object:
    """Cuts every list. Whole numbers in lists are mostly indexes into others, and so are kept within them."""
    if isinstance(value, dict):
        return {key: shorten_json(member, length) for key, member in value.items()}
    if isinstance(value, list):
        return [min(one, length - 1) if type(one) is int else shorten_json(one, length) for one in value[:length]]
    return value[:60] if isinstance(value, str) else value


def take_varint(stream: io.BytesIO) -> int:
    number = shift = 0
    while byte := stream.read(1):
        number, shift = number | (byte[0] & 127) << shift, shift + 7
        if byte[0] < 128:
            break
    return number


def split_fields(message: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """Each protobuf field's number, its payload, and the whole of it."""
    stream = io.BytesIO(message)
    while (start := stream.tell()) < len(message):
        number, wire_type = divmod(take_varint(stream), 8)
        size = {1: 8, 5: 4}.get(wire_type) or take_varint(stream)
        payload = stream.read(min(size, len(message))) if wire_type else b""
        yield number, payload, message[start:stream.tell()]


def split_packets(trace: bytes) -> Iterator[tuple[bytes, bytes]]:
    for _, packet, whole in split_fields(trace):
        deflated = [payload for number, payload, _ in split_fields(packet) if number == 50]
        yield from split_packets(zlib.decompress(deflated[0])) if deflated else [(packet, whole)]


def split_records(trace: bytes) -> Iterator[tuple[bytes, bytes]]:
    stream = io.BytesIO(trace)
    while size := int.from_bytes(prefix := stream.read(4), "little"):
        yield (record := stream.read(size)), prefix + record


def keep_some_of_each_kind(messages: Iterable[tuple[bytes, bytes]], largest: int) -> bytes:
    seen: Counter[frozenset[int]] = Counter()
    kept = []
    for message, whole in messages:
        kind = frozenset(number for number, _, _ in split_fields(message))
        if len(whole) <= largest and seen[kind] < 4:
            seen[kind] += 1
            kept.append(whole)
    return b"".join(kept)


def shorten_art(trace: bytes) -> bytes:
    start, methods, rest = trace.partition(b"*methods\n")
    table, end, records = rest.partition(b"*end\n")
    return start + methods + b"".join(table.splitlines(True)[:20]) + end + records[:SMALL // 2]


def cut_pieces(target: str, content: bytes) -> Iterator[bytes]:
    if content.startswith(b"\x1f\x8b"):
        content = gzip.decompress(content)
    yield content[:SMALL]
    if target in ("pprof", "simpleperf-data", "sysprof"):  # Their names come last.
        yield content
    if target == "art":
        yield shorten_art(content)
    for largest in (256, 2 << 10, 8 << 10):
        if target == "perfetto" and content.startswith(b"\n"):
            yield keep_some_of_each_kind(split_packets(content), largest)
        if target == "simpleperf-proto":
            yield content[:12] + keep_some_of_each_kind(split_records(content[12:]), largest) + bytes(4)
    try:
        value = json.loads(content)
    except ValueError:
        return
    for length in (4, 12, 40):
        yield json.dumps(shorten_json(value, length), separators=(",", ":")).encode()


def make_ctf_records() -> bytes:
    records = [(3, 0x1000, b"/bin/app"), (4, 0x1000, b"ab12"), (2, 0, b"app"), (0, 0x1010, b""), (0, 0x1020, b""),
               (1, 0, b""), (5, 0, b""), (1, 0x1010, b"")]
    return b"".join(struct.pack("=4Iq2Q", kind, len(text), 7, 7, time * 10**6, address, 0x1000) + text
                    for time, (kind, address, text) in enumerate(records))


def make_call_records() -> bytes:
    records = [
        struct.pack("=8sIIdII", b"\211FDCALLS", 1, 0, 0.5, 6, 7),
        struct.pack("=IIQii16s16s", 1, 5, 100, 7, 7, b"app", b"app"),
        struct.pack("=IHH3Q", 2, 2, 8, 0x1000, 0x2000, 0),
        b"\xab\x12/bin/app",
        struct.pack("=4I3Q", 3, 1, 2, 0, 0x1010, 1, 50),
        struct.pack("=4I3Q", 3, 4, 2, 0, 0x1020, 3, 20),
        struct.pack("=IiQ", 4, 7, 200),
    ]
    return b"".join(record.ljust(64, b"\0") for record in records)


def save(flamediff: Path, suffix: str, traces: list[bytes], flags: list[str]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        for index, trace in enumerate(traces):
            Path(folder, str(index)).write_bytes(trace)
        names = [str(index) for index in range(len(traces))]
        middle = len(names) // 2
        sides = ["diff", *names[:middle], "--vs", *names[middle:]] if middle else ["export", *names]
        command = [str(flamediff), *sides, *flags, "-o", "saved" + suffix]
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
        return Path(folder, "saved" + suffix).read_bytes()


def unpack(saved: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(saved)) as archive:
        entries = {name: archive.read(name) for name in archive.namelist() if name != "mimetype"}
    for name, content in entries.items():
        is_packed = name.endswith(".zst")
        entries[name] = pipe(["zstd", "-d"], content) if is_packed else json.dumps(json.loads(content)).encode()
    return bundle(entries)


def make_traces(flamediff: Path) -> Iterator[bytes]:
    for trace in (STACKS, CALLS, GRAPH, b"a;b 1 2\na;c 3 0\n", make_call_records()):
        saved = unpack(save(flamediff, ".flametrace", [trace], []))
        yield saved
        yield saved.replace(b'"reader": ', b'"reader": -')  # Its original is read again.


def make_comparisons(flamediff: Path) -> Iterator[bytes]:
    yield unpack(save(flamediff, ".flamediff", [STACKS, GRAPH], ["--hide=parse", "--view=side-by-side"]))
    yield unpack(save(flamediff, ".flamediff", [CALLS, CALLS], ["--after-to=1ms", "--scale=2", "--group=thread"]))
    yield unpack(save(flamediff, ".flamediff", [GRAPH, GRAPH.replace(b"7", b"70")] * 2, []))
    for change in ("renamed", "inlined", "wrapped-slower", "removed"):
        runs = [(FIXTURES / side / "1.folded").read_bytes() for side in ("base", change)]
        yield unpack(save(flamediff, ".flamediff", runs, []))


def make_files(flamediff: Path) -> Iterator[bytes]:
    wrapped = [pipe([program], STACKS) for program in ("gzip", "zstd", "xz", "bzip2")]
    zips = [zipped({"a/1": STACKS, "a/2": wrapped[0]}), zipped({"1": CALLS, "2": zipped({"3": GRAPH})})]
    saved = save(flamediff, ".flametrace", [STACKS], [])
    for content in (*wrapped, *zips, saved, gzip.compress(saved), STACKS.decode().encode("utf-16")):
        yield bundle({"trace": content})
    result = {"profilerOutputs": [{"filename": "trace"}], "metrics": {"timeNs": {"minimum": 1, "median": 2}}}
    yield bundle({"trace": STACKS, "results.json": json.dumps({"benchmarks": [result]}).encode()})
    for sidecar in CORPUS.glob("gecko/*.syms.json"):
        profile = gzip.decompress(sidecar.with_name(sidecar.name.replace(".syms.json", ".gz")).read_bytes())
        for piece in cut_pieces("gecko", profile):
            yield bundle({"trace.json": piece, "trace.syms.json": sidecar.read_bytes()})


def make_pictures() -> Iterator[bytes]:
    awkward = "main;a<b>&\"c';]]> 30\nmain;\u05d0\u202e\u4e2d\U0001f525;x\ufffe\x01 20\n".encode()
    for trace in (STACKS, CALLS, GRAPH, awkward, b"a;b 1 20\na;c 30 0\n", b"a 1e99\nb;c 1e-30\n"):
        yield bundle({"trace": trace})


def make_symbols() -> Iterator[bytes]:
    listing = b"0000000000001000 T main\n0000000000001018 0000000000000010 t _Z4worki\n                 U puts\n"
    mapping = b"# R8\nshop.Cart -> a:\n    int size -> a\n    1:4:void add(int):10:13 -> b\nx.Y -> a.b:\n"
    source = b"static inline int twice (int n) { return 2 * n; }\nint work (int n) { return twice (n) * n; }\n"
    with tempfile.NamedTemporaryFile() as elf:
        pipe(["gcc", "-xc", "-", "-O1", "-g", "-shared", "-nostdlib", "-Wl,-Ttext=0x1000", "-o", elf.name], source)
        for symbols in (listing, mapping, Path(elf.name).read_bytes()):
            for trace in (STACKS, make_call_records()):
                yield bundle({"trace": trace, "symbols": symbols})


def record_inputs(test: Path) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        settings = {"FLAMEDIFF_FUZZ_SEEDS": folder, "G_TEST_SRCDIR": str(ROOT / "tests"),
                    "ASAN_OPTIONS": "detect_leaks=0:fast_unwind_on_malloc=1"}
        subprocess.run([test], env=os.environ | settings, stdout=subprocess.DEVNULL, check=True)
        for path in Path(folder).iterdir():
            yield path.read_bytes()


def make_seeds(target: str, build: Path) -> Iterator[bytes]:
    flamediff = build / "app" / "flamediff"
    match target:
        case "ctf":
            yield make_ctf_records()
        case "calls":
            yield make_call_records()
        case "flametrace":
            yield from make_traces(flamediff)
        case "flamediff":
            yield from make_comparisons(flamediff)
        case "files":
            yield from make_files(flamediff)
        case "symbols":
            yield from make_symbols()
        case "heapprofile":
            yield from record_inputs(build / "tests" / "unit-test-cpuprofile")
        case "pictures":
            yield from make_pictures()
        case _:
            yield from record_inputs(build / "tests" / f"unit-test-{target}")
            for path in sorted(CORPUS.glob(f"{target}/*")):
                yield from cut_pieces(target, path.read_bytes())
