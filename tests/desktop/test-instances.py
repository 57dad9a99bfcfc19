#!/usr/bin/env python3
"""One process has all the windows of a library, and what is open is never replaced from outside."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import tap

FLAMEDIFF = os.environ["FLAMEDIFF"]


def owner_of(title: str) -> int:
    """Waits for a window with that title, and gives its process."""
    window = tap.output_of(tap.ROOT / "tests/ui/await-window", title).strip()
    return int(tap.output_of("xdotool", "getwindowpid", window))


class Instances(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        for name in ("monday", "tuesday"):
            (self.folder / name).write_text("main;parse 10\n")
        self.first = self.start("library", "monday")
        self.assertEqual(owner_of("^monday"), self.first.pid)

    def start(self, library: str, *arguments: str) -> "subprocess.Popen[bytes]":
        environment = os.environ | {"FLAMEDIFF_LIBRARY": library}
        command = [FLAMEDIFF, *arguments]
        process = subprocess.Popen(command, cwd=self.folder, env=environment, stdout=subprocess.DEVNULL)
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        return process

    def test_a_second_start_adds_a_tab(self) -> None:
        self.assertEqual(self.start("library", "tuesday").wait(timeout=60), 0)
        self.assertEqual(owner_of("^tuesday"), self.first.pid)
        tap.output_of("xdotool", "key", "ctrl+w")
        self.assertEqual(owner_of("^monday"), self.first.pid)

    def test_another_library_gets_its_own_process(self) -> None:
        second = self.start("other", "diff", "tuesday", "monday")
        self.assertEqual(owner_of("^tuesday.*monday"), second.pid)


if __name__ == "__main__":
    if "--on-display" not in sys.argv:
        display = str(tap.ROOT / "tests/ui/with-display")
        os.execv(display, [display, sys.executable, __file__, "--on-display"])
    sys.argv.remove("--on-display")
    tap.main()
