#!/usr/bin/env python3
"""Completion in the real shells: a line is typed on a terminal, then Tab, then Enter."""

import os
import pty
import select
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import tap

FLAMEDIFF = Path(os.environ["FLAMEDIFF"]).resolve()
SCRIPTS = tap.ROOT / "data" / "completions"
PATIENCE_SECONDS = 60

# The shell finds this in place of the program, so that a finished line shows its words and does nothing.
STAND_IN = f"""#!/bin/sh
[ "$1" = --complete ] && exec '{FLAMEDIFF}' "$@"
printf 'RAN'; printf '<%s>' "$@"; printf 'DONE\\n'
"""

# Each shell's command, and a line that loads the script and makes the prompt READY.
SHELLS = {
    "bash": (["bash", "--norc"], f"source '{SCRIPTS}/flamediff.bash'; PS1=REA''DY"),
    "zsh": (["zsh", "-f"], f"fpath=('{SCRIPTS}' $fpath); autoload compinit; compinit -uD; PS1=REA''DY"),
    "fish": (["fish", "--no-config"], f"source '{SCRIPTS}/flamediff.fish'; alias fish_prompt 'echo REA''DY'"),
}

COMPLETED = {
    "exp": "<export>",
    "top --coll": "<top><--collapse-recursion>",
    "top --group pr": "<top><--group><process>",
    "diff --view=si": "<diff><--view=side-by-side>",
    "top mon": "<top><monday’s run: 2>",
    "top monday’s\\ r": "<top><monday’s run: 2>",
    "diff a --vs mon": "<diff><a><--vs><monday’s run: 2>",
    "remove mon": "<remove><monday’s run: 2>",
    "mon": "<monday’s run: 2>",
    "top a\\ t": "<top><a trace.folded>",
    "top --symbols=a\\ t": "<top><--symbols=a trace.folded>",
    "export x -o a\\ t": "<export><x><-o><a trace.folded>",
    "record --aga": "<record><--against>",
    "remove a\\ t": "<remove><a t>",
    "top --focus mon": "<top><--focus><mon>",
}


class Terminal:
    def __init__(self, command: list[str], folder: Path, env: dict[str, str]) -> None:
        self.descriptor, far_end = pty.openpty()
        self.unread = b""
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *command], cwd=folder, env=env, stdin=far_end, stdout=far_end, stderr=far_end
        )
        os.close(far_end)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.descriptor)

    def type(self, keys: str) -> None:
        os.write(self.descriptor, keys.encode())

    def read_until(self, mark: bytes) -> str:
        while mark not in self.unread:
            if not select.select([self.descriptor], [], [], PATIENCE_SECONDS)[0]:
                raise AssertionError(f"{mark!r} did not follow {self.unread!r}")
            self.unread += os.read(self.descriptor, 4096)
        text, self.unread = self.unread.split(mark, 1)
        return text.decode(errors="replace")


class Completion(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        stand_in = self.folder / "bin" / "flamediff"
        stand_in.parent.mkdir()
        stand_in.write_text(STAND_IN)
        stand_in.chmod(0o755)
        (self.folder / "a trace.folded").write_text("main 1\n")
        self.env = {
            "HOME": str(self.folder),
            "PATH": f"{stand_in.parent}:{os.environ['PATH']}",
            "LC_ALL": "C.UTF-8",
            "TERM": "xterm",
        }
        tap.output_of(FLAMEDIFF, "save", self.folder / "a trace.folded", "--dst", "monday’s run: 2", env=self.env)

    def complete(self, terminal: Terminal, typed: str) -> str:
        terminal.read_until(b"READY")
        terminal.type(f"flamediff {typed}\t\r")
        terminal.read_until(b"RAN")
        return terminal.read_until(b"DONE")

    def check_shell(self, name: str) -> None:
        if shutil.which(name) is None:
            self.skipTest(f"{name} is not installed")
        command, set_up = SHELLS[name]
        terminal = Terminal(command, self.folder, self.env)
        self.addCleanup(terminal.close)
        terminal.type(set_up + "\r")
        self.assertEqual({typed: self.complete(terminal, typed) for typed in COMPLETED}, COMPLETED)

    def test_bash(self) -> None:
        self.check_shell("bash")

    def test_fish(self) -> None:
        self.check_shell("fish")

    def test_zsh(self) -> None:
        self.check_shell("zsh")


if __name__ == "__main__":
    tap.main()
