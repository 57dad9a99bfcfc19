"""The stacks that a thread had at the very ticks of the timer, as ticks/fd-ticks.c noted them."""

from __future__ import annotations

import ctypes
import mmap
import os
import sys
from types import CodeType

ROOM = 1 << 17  # Words, for about ten seconds in one operation. Only those that are used take memory.

COST_TO_COME = (1 << 56) - 1  # It takes the eight bytes that the library writes over.

# An FdFrameLayout. Later versions may be like the last, which start() finds out.
LAYOUT = {(3, 11): (4, 6, 7, 2, 7, 1), (3, 12): (0, 1, 7, 2, 7, 0)}.get(sys.version_info[:2], (0, 1, 7, 1, 9))

# The interpreter has frames of its own, with no code or with code from these files.
SHIMS = ("<shim>", "__init__")

library = ctypes.PyDLL(os.environ["FLAMEDIFF_TICKS"])
library.fd_ticks_find_code.restype = ctypes.py_object
codes: dict[int, CodeType] = {}


class Ticks:
    """Those of the thread that makes this."""

    def __init__(self) -> None:
        words = ctypes.c_size_t * (2 + ROOM)
        self.words = words.from_buffer(mmap.mmap(-1, ctypes.sizeof(words), mmap.MAP_PRIVATE))
        self.words[1] = ROOM
        library.fd_ticks_watch_this_thread(self.words)

    def take_stacks(self) -> list[list[tuple[CodeType, int]]]:
        """Each frame is its code and its f_lasti, and the innermost comes first."""
        stacks: list[list[tuple[CodeType, int]]] = [[]]
        words = iter(self.words[2:2 + self.words[0]])
        self.clear()
        for address, instruction in zip(words, words):
            if address == instruction == 0:
                stacks.append([])
                continue
            code = codes.get(address) or library.fd_ticks_find_code(ctypes.c_size_t(address))
            if code and code.co_filename not in SHIMS:
                codes[address] = code
                stacks[-1].append((code, instruction - address - CodeType.__basicsize__))
        return [stack for stack in stacks if stack]

    def clear(self) -> None:
        self.words[0] = 0


def append_at_exit(path: str, sample: bytes) -> None:
    library.fd_ticks_append_at_exit(os.fsencode(path), sample, ctypes.c_size_t(len(sample)))


def start() -> bool:
    """Whether the library can read this Python's stacks. If so, it does from now on."""
    library.fd_ticks_start((ctypes.c_size_t * 6)(*LAYOUT))
    ticks, caller = Ticks(), sys._getframe(1)
    library.fd_ticks_note()
    library.fd_ticks_watch_this_thread(None)
    return [stack[1:2] for stack in ticks.take_stacks()] == [[(caller.f_code, caller.f_lasti)]]
