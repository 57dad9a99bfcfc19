"""Samples the stacks of a Python process, and weighs each by the CPU time of its thread since the last.

Each sample is appended at once to a pprof file, so that a worker that is killed has lost nothing.
"""

from __future__ import annotations

import _thread
import atexit
import contextlib
import dis
import os
import signal
import sys
import threading
import time

TYPE_CHECKING = False  # Importing typing would hide the cost of the program's own import of it.
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any, Callable

    Frame = tuple[CodeType, int]  # With its f_lasti.

FOLDER = os.environ["FLAMEDIFF_PROFILES"]
PERIOD = 0.004  # Seconds. Most kernels look at CPU timers no more often.
PATIENCE = 0.1  # Seconds that another thread waits for its turn to write. The signal handler never does.
HOOKS = os.path.join(os.path.dirname(__file__), "flamediff_")
IMPORTER = "<frozen importlib._bootstrap"
ENTRY = bytes([dis.opmap.get("RESUME", 0), 0])

# The fields of pprof's Profile message.
SAMPLE_TYPE, SAMPLE, LOCATION, FUNCTION, STRING, PERIOD_TYPE, PERIOD_LENGTH = 1, 2, 4, 5, 6, 11, 12


def pack(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + pack(number >> 7)


def field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return pack(number << 3) + pack(value)
    return pack(number << 3 | 2) + pack(len(value)) + value


def message(number: int, *values: int | bytes | None) -> bytes:
    return field(number, b"".join(field(i, value) for i, value in enumerate(values, 1) if value is not None))


def walk(frame: FrameType | None) -> list[Frame]:
    frames = []
    while frame:
        frames.append((frame.f_code, frame.f_lasti))
        frame = frame.f_back
    return frames


def find_line(code: CodeType, at: int) -> int:
    line = code.co_firstlineno
    for start, next_line in dis.findlinestarts(code):
        if start > at:
            break
        line = next_line or line
    return line


class Thread:
    """The one that makes this."""

    def __init__(self, first_stack: list[Frame]) -> None:
        self.ticks = flamediff_ticks.Ticks() if has_ticks else None
        self.last_stack = first_stack
        self.clock = time.pthread_getcpuclockid(_thread.get_ident())
        self.charged = time.clock_gettime_ns(self.clock)

    def find_stacks(self, frame: FrameType | None) -> list[list[Frame]]:
        """Those that share the time since the last sample. With none, that time waits for the next."""
        stacks = self.ticks.take_stacks() if self.ticks else [walk(frame)] if frame else []
        return stacks if stacks or frame else [self.last_stack]


class Profile:
    def __init__(self) -> None:
        self.path = f"{FOLDER}/{os.getpid()}-{time.monotonic_ns()}.pprof"
        self.lock = _thread.allocate_lock()
        self.threads: dict[int, Thread] = {}
        self.has_watcher = False
        self.strings: dict[str, int] = {}
        self.locations: dict[tuple[int, int], tuple[bytes, CodeType]] = {}  # The code keeps its id taken.
        self.unwritten = bytearray()
        _, cpu, unit = map(self.add_string, ("", "cpu", "nanoseconds"))
        self.unwritten += message(SAMPLE_TYPE, cpu, unit) + message(PERIOD_TYPE, cpu, unit)
        self.unwritten += field(PERIOD_LENGTH, int(PERIOD * 1e9))

    def add_string(self, text: str) -> int:
        if text not in self.strings:
            self.unwritten += field(STRING, text.encode(errors="replace"))
        return self.strings.setdefault(text, len(self.strings))

    def locate(self, code: CodeType, at: int) -> bytes:
        """The id of the location; or nothing for our own code, and where the time was still the caller's."""
        if (id(code), at) not in self.locations:
            number = len(self.locations) + 1
            name = self.add_string(getattr(code, "co_qualname", code.co_name))
            file = self.add_string(code.co_filename)
            self.unwritten += message(FUNCTION, number, name, None, file, code.co_firstlineno)
            line = field(1, number) + field(2, find_line(code, at))
            self.unwritten += message(LOCATION, number, None, None, line)
            is_left_out = at < 0 or code.co_code[at:at + 2] == ENTRY or code.co_filename.startswith(HOOKS)
            self.locations[id(code), at] = b"" if is_left_out else pack(number), code
        return self.locations[id(code), at][0]

    def pack_stack(self, frames: list[Frame]) -> bytes:
        """One frame stands for the six or more through which Python imports a module."""
        stack, is_importing = b"", False
        for code, at in reversed(frames):
            was_importing, is_importing = is_importing, code.co_filename.startswith(IMPORTER)
            if not (was_importing and is_importing):
                stack = self.locate(code, at) + stack
        return stack

    def write(self) -> None:
        """The program may close any descriptor, and reuse its number."""
        with open(self.path, "ab", buffering=0) as file:
            file.write(self.unwritten)
        self.unwritten.clear()

    def prepare_last_sample(self) -> None:
        """Python can take a tenth of a run to free what the program made, when none of our code runs any more."""
        with self.lock, contextlib.suppress(OSError):
            code = compile("", "", "exec").replace(co_qualname="(interpreter exit)")
            stack = self.locate(code, len(ENTRY))
            self.write()
            flamediff_ticks.append_at_exit(self.path, message(SAMPLE, stack, flamediff_ticks.COST_TO_COME))

    def add_this_thread(self, frame: FrameType | None) -> None:
        self.threads[_thread.get_ident()] = Thread(walk(frame))

    def charge(self, thread: Thread, stacks: list[list[Frame]]) -> None:
        now = time.clock_gettime_ns(thread.clock)
        cost, thread.charged, thread.last_stack = now - thread.charged, now, stacks[-1]
        packed = [stack for stack in map(self.pack_stack, stacks) if stack]
        if packed and cost > 0:
            self.unwritten += b"".join(message(SAMPLE, stack, cost // len(stacks)) for stack in packed)
            self.write()

    def sample(self, ident: int, frame: FrameType | None) -> None:
        """With no frame, the thread is ending."""
        if ident not in self.threads or not self.lock.acquire(timeout=0 if ident == main_thread else PATIENCE):
            return
        try:
            thread = self.threads[ident]
            stacks = thread.find_stacks(frame)
            if stacks:
                self.charge(thread, stacks)
                # The main thread has spent that while on the sample. Another has gone on with its work.
                if ident == main_thread:
                    thread.charged = time.clock_gettime_ns(thread.clock)
                    if thread.ticks:
                        thread.ticks.clear()
        except (OSError, RecursionError):
            pass  # The thread has ended, or the program is at a limit. Neither may become its error.
        finally:
            self.lock.release()


def watch_other_threads() -> None:
    """Signals are handled by the main thread alone, and not while it waits for the others."""
    while True:
        sleep(PERIOD)
        for thread, frame in sys._current_frames().items():
            if thread != main_thread:
                profile.sample(thread, frame)
        del frame


class ThreadEnd:
    """Python frees this as its thread ends, and the work since the last sample is then added."""

    def __init__(self) -> None:
        self.profile, self.thread, self.get_ident = profile, _thread.get_ident(), _thread.get_ident

    def __del__(self) -> None:
        # After a fork, and at the exit, it is freed by another thread.
        if self.get_ident() == self.thread:
            self.profile.sample(self.thread, None)


def begin_thread(frame: FrameType, *_: object) -> None:
    sys.setprofile(None)
    profile.add_this_thread(frame)
    per_thread.end = ThreadEnd()
    if not profile.has_watcher:
        profile.has_watcher = True
        _thread.start_new_thread(watch_other_threads, ())


def set_timer(period: float) -> None:
    signal.setitimer(signal.ITIMER_PROF, period, period)


def begin_process() -> None:
    global profile, main_thread
    profile, main_thread = Profile(), _thread.get_ident()
    profile.add_this_thread(None)
    set_timer(PERIOD)


def end_process() -> None:
    set_timer(0)
    if has_ticks and os.path.exists(profile.path):
        profile.prepare_last_sample()


def fork_and_sample() -> int:
    """os.register_at_fork() would also start the timer in a child that is about to be another program."""
    pid = fork()
    if pid == 0:
        begin_process()
    return pid


def without_timer(execute: Callable[..., Any]) -> Callable[..., Any]:
    """The timer outlasts an exec, and its signal would end the next program."""

    def call(*arguments: Any, **options: Any) -> None:
        set_timer(0)
        try:
            execute(*arguments, **options)
        finally:
            set_timer(PERIOD)

    return call


profile: Profile
main_thread: int
per_thread = threading.local()
fork, sleep = os.fork, time.sleep
os.fork, os.execv, os.execve = fork_and_sample, without_timer(os.execv), without_timer(os.execve)
threading.setprofile(begin_thread)
signal.signal(signal.SIGPROF, lambda _, frame: profile.sample(main_thread, frame))
signal.siginterrupt(signal.SIGPROF, False)
try:
    import flamediff_ticks
    has_ticks = flamediff_ticks.start()
except (ImportError, OSError):  # Python may lack ctypes, or be built for another C library than ours.
    has_ticks = False
atexit.register(end_process)
begin_process()
