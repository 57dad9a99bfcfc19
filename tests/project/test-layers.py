#!/usr/bin/env python3
"""The architecture as a test: which folders of app/ may include which, that no files form a circle, and
that each file says what it is for."""

import graphlib
import re
import unittest
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

import tap

BELOW_ANALYSIS = {"base", "stats", "model", "verdict"}
STORAGE = BELOW_ANALYSIS | {"formats", "analysis", "store", "code", "library", "open"}
CORE = STORAGE | {"render", "export", "record", "history"}
MAY_INCLUDE: dict[str, set[str]] = {
    "base": set(),
    "stats": set(),
    "model": {"base"},
    "formats": {"base", "model"},
    "verdict": {"base", "stats", "model"},
    "analysis": BELOW_ANALYSIS,
    "render": BELOW_ANALYSIS | {"analysis"},
    "store": BELOW_ANALYSIS | {"formats", "analysis"},
    "code": {"base", "model", "analysis", "store"},
    "library": {"base", "model", "analysis", "store", "code"},
    "open": STORAGE,
    "export": CORE - {"record", "history"},
    "record": CORE - {"history"},
    "history": CORE,
    "cli": CORE,
    "ui": CORE,
    "main.c": {"formats", "cli", "ui"},
}
TOOLKIT = re.compile(r"<(gtk|gdk|gsk|gtksourceview)/|<adwaita\.h>")
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"].*?[>"])', re.MULTILINE)
DEFINITION = re.compile(r"^(?!static)[^\n]*\n(fd_\w+) \(", re.MULTILINE)
NAME = re.compile(r"\bfd_\w+")
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)

# The text of each file, by its path within app/.
Sources = Mapping[str, str]


def read_sources() -> Sources:
    app = tap.ROOT / "app"
    return {str(path.relative_to(app)): path.read_text(encoding="utf-8") for path in app.rglob("*.[ch]")}


def layer_of(path: str) -> str:
    return PurePosixPath(path).parts[0]


def list_own_includes(path: str, text: str) -> list[str]:
    """As paths within app/. A bare name is a header beside the file."""
    names = [name.strip('"') for name in INCLUDE.findall(text) if name.startswith('"')]
    return [name if "/" in name else str(PurePosixPath(path).with_name(name)) for name in names]


def find_breaches(sources: Sources) -> Iterator[str]:
    for path, text in sources.items():
        layer = layer_of(path)
        if layer != "ui" and any(TOOLKIT.match(name) for name in INCLUDE.findall(text)):
            yield f"{path} includes GTK"
        for header in list_own_includes(path, text):
            if layer_of(header) not in MAY_INCLUDE[layer] | {layer}:
                yield f"{path} includes {header}"


def check_for_circles(sources: Sources) -> None:
    includes = {path: list_own_includes(path, text) for path, text in sources.items()}
    graphlib.TopologicalSorter(includes).prepare()


def check_calls_for_circles(sources: Sources) -> None:
    """Files that share a header can still call each other, so this goes by the functions that they name."""
    code = {path: COMMENT.sub("", text) for path, text in sources.items() if path.endswith(".c")}
    homes = {name: path for path, text in code.items() for name in DEFINITION.findall(text)}
    calls = {path: {homes.get(name, path) for name in NAME.findall(text)} for path, text in code.items()}
    graphlib.TopologicalSorter({path: callees - {path} for path, callees in calls.items()}).prepare()


def list_unexplained(sources: Sources) -> list[str]:
    """A header with a .c file is explained by that."""
    return [path for path, text in sources.items()
            if not text.startswith("/*") and (path.endswith(".c") or path[:-1] + "c" not in sources)]


class Layers(unittest.TestCase):
    maxDiff = None

    def test_includes_point_up(self) -> None:
        self.assertEqual(list(find_breaches(read_sources())), [])

    def test_headers_form_no_circle(self) -> None:
        check_for_circles(read_sources())

    def test_calls_form_no_circle(self) -> None:
        check_calls_for_circles(read_sources())

    def test_every_file_begins_with_its_job(self) -> None:
        self.assertEqual(list_unexplained(read_sources()), [])

    def test_a_breach_is_found(self) -> None:
        for path, name in [
            ("model/a.c", '"formats/b.h"'),
            ("analysis/a.c", '"formats/b.h"'),
            ("analysis/a.c", '"../formats/b.h"'),
            ("ui/a.c", '"cli/b.h"'),
            ("render/a.c", "<gtk/gtk.h>"),
        ]:
            self.assertEqual(len(list(find_breaches({path: f"#include {name}\n"}))), 1, path)

    def test_a_circle_is_found(self) -> None:
        with self.assertRaises(graphlib.CycleError):
            check_for_circles({"ui/a.h": '#include "ui/b.h"', "ui/b.h": '#include "ui/a.h"'})
        with self.assertRaises(graphlib.CycleError):
            check_calls_for_circles({"a.c": "int\nfd_a ()\n{ fd_b (); }", "b.c": "int\nfd_b ()\n{ fd_a (); }"})


if __name__ == "__main__":
    tap.main()
