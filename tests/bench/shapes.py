"""Inputs that are large in two ways at once, on which careless code takes quadratic time or memory.

Each function takes a size and gives files, by name. Their length is in proportion to the size.
"""

import hashlib
import json
import struct
import sys
from collections.abc import Iterable

Files = dict[str, bytes]

PAGE = 4096
TOP_OF_MEMORY = 1 << 46
LETTERS = str.maketrans("0123456789", "ghijklmnop")  # Matching would see through names that differ in numbers.


def text(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def as_json(value: object) -> Files:
    return {"trace": json.dumps(value).encode()}


def number(value: int) -> bytes:
    groups = [value >> shift & 0x7F for shift in range(0, max(value.bit_length(), 1), 7)]
    return bytes(group | 0x80 for group in groups[:-1]) + bytes(groups[-1:])


def message(*fields: tuple[int, int | bytes]) -> bytes:
    """In the wire format of Protocol Buffers."""
    return b"".join(
        number(8 * key) + number(value)
        if isinstance(value, int)
        else number(8 * key + 2) + number(len(value)) + value
        for key, value in fields
    )


def runs_with_own_functions(n: int) -> Files:
    """Half of each run's functions are in no other, as with code from a JIT."""

    def run(name: str) -> bytes:
        digests = (hashlib.md5(f"{name}{i}".encode()).digest() for i in range(200))
        return text(
            f"main;stage{i % 7};{digest.hex().translate(LETTERS) if i % 2 else f'step{i}'} {95 + digest[0] % 11}"
            for i, digest in enumerate(digests)
        )

    return {name: run(name) for side in ("before", "after") for name in (f"{side}/{i}.folded" for i in range(n))}


def folded_deep_stack(n: int) -> Files:
    return {"trace": text([";".join(f"f{i % 5000}" for i in range(n)) + " 1"])}


def folded_unreadable_lines(n: int) -> Files:
    return {"trace": text(f"main;f{i} 1" if i < 50 or i % 2 else f"main;f{i} ?{i}" for i in range(n))}


def perf_script_threads(n: int) -> Files:
    return {"trace": text(f"job {i} {i}.0: 1 cycles:\n\t1 f{i} (/job)\n\t2 main (/job)\n" for i in range(1, n))}


def perf_script_events(n: int) -> Files:
    return {"trace": text(f"job 1 {i}.0: 1 probe:p{i % 250}:\n\t2 main (/job)\n" for i in range(1, n))}


def trace_event_threads(n: int) -> Files:
    return as_json([{"ph": "X", "name": f"f{i}", "pid": i // 4, "tid": i, "ts": i, "dur": 5} for i in range(n)])


def trace_event_nesting(n: int) -> Files:
    """The innermost comes first."""
    return as_json([{"ph": "X", "name": f"f{i % 99}", "tid": 1, "ts": n - i, "dur": 2 * i + 1} for i in range(n)])


def trace_event_unfinished_pairs(n: int) -> Files:
    """Asynchronous beginnings, and then ends that match none of them."""
    phases = enumerate("b" * n + "e" * n)
    events = [{"ph": phase, "cat": "c", "id": 1, "name": f"f{i}", "tid": 1, "ts": i} for i, phase in phases]
    return as_json([{"ph": "X", "name": "main", "tid": 1, "ts": 0, "dur": 3 * n}, *events])


def cpuprofile_chain(n: int) -> Files:
    nodes = [{"id": i, "parent": i - 1, "callFrame": {"functionName": f"f{i}"}} for i in range(n, 0, -1)]
    return as_json({"nodes": nodes, "startTime": 0, "samples": list(range(1, n)), "timeDeltas": [10] * (n - 1)})


def speedscope_shared_frames(n: int) -> Files:
    profiles = [{"type": "sampled", "samples": [[i]], "weights": [1]} for i in range(n)]
    return as_json({"shared": {"frames": [{"name": f"f{i}"} for i in range(n)]}, "profiles": profiles})


def gecko_shared_tables(n: int) -> Files:
    rows = list(range(n))
    shared = {
        "stringArray": [f"f{i}" for i in rows],
        "funcTable": {"name": rows},
        "frameTable": {"func": rows},
        "stackTable": {"frame": rows, "prefix": [None] + [i // 2 for i in rows[:-1]]},
    }
    threads = [{"tid": i + 1, "samples": {"stack": [i], "time": [i]}} for i in rows]
    return as_json({"meta": {"interval": 1}, "shared": shared, "threads": threads})


def pprof_inlined_leaf(n: int) -> Files:
    """One address with a tenth as many inlined functions as it has callers."""
    leaf = n + 1
    lines = [(4, message((1, 1 + i % n))) for i in range(n // 10)]
    return {
        "trace": message(
            (1, message((1, 1), (2, 2))),
            *((2, message((1, leaf), (1, i), (2, 1))) for i in range(1, leaf)),
            *((4, message((1, i), (4, message((1, i))))) for i in range(1, leaf)),
            (4, message((1, leaf), *lines)),
            *((5, message((1, i), (2, 2 + i))) for i in range(1, leaf)),
            *((6, name.encode()) for name in ["", "samples", "count", *(f"f{i}" for i in range(n))]),
        )
    }


def perfetto_stack_with_lost_frame(n: int) -> Files:
    """Many samples of a deep stack whose innermost frame was never defined."""
    stacks = [(7, message((1, 1), (2, 1))), (7, message((1, 2), *[(2, 1)] * n, (2, 2)))]
    tables = message((5, message((1, 1), (2, b"f"))), (6, message((1, 1), (2, 1))), *stacks)
    samples = (message((8, i), (10, 1), (66, message((2, 1), (3, 1), (4, 2 if i else 1)))) for i in range(n))
    return {"trace": message((1, message((10, 1), (12, tables))), *((1, sample) for sample in samples))}


def perf_record(kind: int, body: bytes, is_kernel: bool = False) -> bytes:
    return struct.pack("<IHH", kind, int(is_kernel), 8 + len(body)) + body


def perf_map(pid: int, index: int) -> bytes:
    """They go down through memory, as those of mmap() do."""
    start = TOP_OF_MEMORY - 2 * PAGE * index
    return perf_record(1, struct.pack("<2I3Q16s", pid, pid, start, PAGE, 0, b"/lib.so"))


def perf_sample(pid: int, address: int, is_kernel: bool = False) -> bytes:
    return perf_record(9, struct.pack("<Q2I", address, pid, pid), is_kernel)


def perf_fork(parent: int, child: int) -> bytes:
    return perf_record(7, struct.pack("<4IQ", child, parent, child, parent, 0))


def simpleperf(records: Iterable[bytes]) -> Files:
    """Samples have an address and ids. An empty section at the end marks the file as Simpleperf's."""
    event = struct.pack("<2I3Q48x", 1, 64, 0, 1, 3)
    data = b"".join(records)
    header = struct.pack("<8s6Q16x", b"PERFILE2", 104, len(event), 104, len(event), 104 + len(event), len(data))
    return {"trace": header + (1 << 129).to_bytes(32, "little") + event + data + bytes(16)}


def simpleperf_mappings(n: int) -> Files:
    return simpleperf(perf_map(1, i) + perf_sample(1, TOP_OF_MEMORY) for i in range(n))


def simpleperf_forks(n: int) -> Files:
    """The parent maps ten more files before each fork, and each child one."""
    return simpleperf(
        b"".join(perf_map(1, 10 * i + j) for j in range(10))
        + perf_fork(1, 2 + i)
        + perf_map(2 + i, 0)
        + perf_sample(2 + i, TOP_OF_MEMORY)
        for i in range(n)
    )


def perf_data(records: Iterable[bytes]) -> Files:
    """As perf writes it to a pipe. Samples have an address and ids."""
    event = perf_record(64, struct.pack("<2I3Q32x", 1, 64, 0, 1, 3))
    return {"trace": b"PERFILE2" + struct.pack("<Q", 16) + event + b"".join(records)}


def perf_data_forks(n: int) -> Files:
    """Each process is the child of the one before, maps one more file, and ends a round."""
    return perf_data(
        perf_fork(i, i + 1) + perf_map(i + 1, i) + perf_sample(i + 1, TOP_OF_MEMORY) + perf_record(68, b"")
        for i in range(n)
    )


def perf_data_names_of_one_binary(n: int) -> Files:
    """Python's own executable, by a new path each time, with a sample in it."""
    paths = (f"{i:b}".replace("0", "/").replace("1", "/.") + sys.executable for i in range(n))
    return perf_data(
        perf_record(1, struct.pack("<2I3Q256s", 1, 1, PAGE, PAGE, PAGE, path.encode())) + perf_sample(1, PAGE)
        for path in paths
    )


def simpleperf_kernel_symbols(n: int) -> Files:
    """Another piece of the kernel's symbols comes before each sample."""
    kernel = perf_record(1, struct.pack("<2I3Q24s", 0, 0, 0, TOP_OF_MEMORY, 0, b"[kernel.kallsyms]"), True)
    lines = (text([f"{PAGE * (n - i):x} T f{i}"]) for i in range(n))
    pieces = (perf_record(32769, struct.pack("<I", len(line)) + line) for line in lines)
    return simpleperf([kernel, *(piece + perf_sample(1, PAGE * n, True) for piece in pieces)])


def ctf_libraries(n: int) -> Files:
    """One call into each of many libraries."""
    metadata = """/* CTF 1.8 */
        trace { major = 1; minor = 8; byte_order = le; };
        clock { name = ns; freq = 1000000000; };
        typealias integer { size = 64; align = 8; } := word;
        typealias integer { size = 64; align = 8; map = clock.ns.value; } := moment;
        stream { event.header := struct { word id; moment timestamp; }; };
        event { id = 0; name = "lttng_ust_lib:load";
                fields := struct { word _baddr; word _memsz; string _path; }; };
        event { id = 1; name = "lttng_ust_cyg_profile:func_entry"; fields := struct { word _addr; }; };
        event { id = 2; name = "lttng_ust_cyg_profile:func_exit"; fields := struct { word _addr; }; };
    """
    events = (
        struct.pack("<4Q8s6Q", 0, 2 * i, PAGE * i, PAGE, b"/lib.so", 1, 2 * i, PAGE * i, 2, 2 * i + 1, PAGE * i)
        for i in range(1, n)
    )
    return {"trace/metadata": metadata.encode(), "trace/stream": b"".join(events)}


def callgrind(n: int, slow: int, callees: dict[int, list[int]]) -> bytes:
    lines = ["events: Ir"]
    for caller in range(n):
        lines += [f"fn=f{caller}", f"1 {4000 if caller == slow else 100}"]
        for callee in callees[caller]:
            lines += [f"cfn=f{callee}", "calls=1 1", f"1 {100 * (n - callee) // len(callees[caller])}"]
    return text(lines)


def callgrind_shared_callees(n: int) -> Files:
    """Each function calls the next three, so the number of paths is exponential."""
    callees = {i: list(range(n)[i + 1:i + 4]) for i in range(n)}
    return {"before": callgrind(n, -1, callees), "after": callgrind(n, 5, callees)}


def callgrind_circle(n: int) -> Files:
    """The first half of the functions each enter, at another place, a circle that the second half forms."""
    half = n // 2
    return {"trace": callgrind(n, -1, {i: [half + (i + 1) % half] for i in range(n)})}


def long_name(n: int) -> Files:
    """For a pattern that backtracks from each of its letters."""
    return {"trace": text([f"main;{'a' * n} 1"])}
