#!/usr/bin/env python3
"""An exported SVG fits, zooms and searches in a real browser, under its own pointer and keyboard events."""

import atexit
import functools
import json
import os
import shutil
import tempfile
import unittest
from pathlib import Path
from typing import Any

import tap
from chromium import Chromium

BEFORE = "main;parse;lex 2000\nmain;parse 1000\nmain;draw 2996\nmain;draw;tiny 4\nmain;old 4000\n"
AFTER = "main;parse;lex 5000\nmain;parse 1000\nmain;draw 2996\nmain;draw;tiny 4\nmain;fresh 1000\n"
HOSTILE = "<img src=x onerror=alert(1)>]]></script>"

FOLDER = Path(tempfile.mkdtemp())
atexit.register(shutil.rmtree, FOLDER, ignore_errors=True)


@functools.cache
def start_browser() -> Chromium:
    browser = Chromium(FOLDER)
    atexit.register(browser.close)
    return browser


def frame(name: str, pane: int = 0) -> str:
    """A JavaScript expression for the frame's element."""
    return (
        f"[...document.querySelectorAll('.frame')].find((element) => element.dataset.name === {json.dumps(name)}"
        f" && element.dataset.box.split(' ')[2] === '{pane}')"
    )


@unittest.skipUnless(shutil.which("chromium"), "chromium is not installed")
class Viewer(unittest.TestCase):
    def open(self, *flags: str, before: str = BEFORE, after: str = AFTER) -> None:
        (FOLDER / "before").write_text(before, encoding="utf-8")
        (FOLDER / "after").write_text(after, encoding="utf-8")
        command = ["diff", "before", "after", "--exact-names", "--scale=none", "-o", "graph.svg", *flags]
        tap.output_of(os.environ["FLAMEDIFF"], *command, folder=FOLDER)
        self.browser = start_browser()
        self.browser.open(FOLDER / "graph.svg")
        self.browser.resize(1400)

    def tearDown(self) -> None:
        requests = [event["request"]["url"] for event in self.browser.heard("Network.requestWillBeSent")]
        loaded = [url for url in requests if not url.startswith("data:")]
        self.assertEqual(loaded, [(FOLDER / "graph.svg").as_uri()])
        self.assertEqual(self.browser.heard("Runtime.exceptionThrown"), [])

    def box(self, element: str) -> Any:
        return self.browser.evaluate(f"{element}.getBoundingClientRect().toJSON()")

    def width(self, name: str, pane: int = 0) -> Any:
        return self.box(f"{frame(name, pane)}.querySelector('rect')")["width"]

    def click(self, element: str) -> None:
        box = self.box(element)
        self.assertGreater(box["width"], 0)
        self.browser.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def labels(self, name: str) -> Any:
        return self.browser.evaluate(f"[...{frame(name)}.querySelectorAll('text')].map((t) => t.textContent)")

    def matches(self) -> Any:
        return self.browser.evaluate("[...document.querySelectorAll('.match')].map((frame) => frame.dataset.name)")

    def summary(self) -> Any:
        return self.browser.evaluate("document.getElementById('summary').textContent")

    def test_a_click_zooms_and_reset_undoes_it(self) -> None:
        self.open()
        whole, part = self.width("main"), self.width("parse")
        self.assertAlmostEqual(part / whole, 0.45, delta=0.01)

        self.click(frame("parse"))
        self.assertEqual((self.width("parse"), self.width("main"), self.width("draw")), (whole, whole, 0))
        self.assertAlmostEqual(self.width("lex") / whole, 7 / 9, delta=0.01)
        self.assertEqual(self.labels("lex"), ["lex", "self +150%"])

        self.click("document.getElementById('reset')")
        self.assertEqual(self.width("parse"), part)

    def test_zooming_shows_what_was_too_narrow(self) -> None:
        self.open()
        self.assertEqual(self.width("tiny"), 0)
        self.click(frame("draw"))
        self.assertGreater(self.width("tiny"), 0)
        self.browser.press("Escape")
        self.assertEqual(self.width("tiny"), 0)

    def test_the_picture_grows_for_rows_that_a_zoom_reveals(self) -> None:
        tower = "main;draw;" + ";".join(f"level{i}" for i in range(20)) + " 4\n"
        for root in ("top", "bottom"):
            self.open(f"--root={root}", before=BEFORE + tower, after=AFTER + tower)
            height = self.box("document.documentElement")["height"]
            self.assertLess(height, 400)
            self.click(frame("draw"))
            for name in ("main", "level19"):
                box = self.box(frame(name))
                self.assertGreater(box["top"], self.box("document.getElementById('search')")["bottom"])
                self.assertLess(box["bottom"], self.box("document.getElementById('footing')")["top"])
            self.assertEqual(self.box("document.documentElement")["height"], height + 19 * 20)
            self.browser.press("Escape")
            self.assertEqual(self.box("document.documentElement")["height"], height)

    def test_both_panes_zoom_together(self) -> None:
        self.open("--view=side-by-side", "--root=bottom")
        whole = self.width("main", 1)
        self.click(frame("parse", 0))
        self.assertEqual(self.width("parse", 1), whole)
        self.assertAlmostEqual(self.width("parse", 0) / whole, 0.5, delta=0.01)
        self.assertEqual((self.width("old", 0), self.width("fresh", 1)), (0, 0))

    def test_a_frame_of_one_pane_leaves_the_other_empty(self) -> None:
        self.open("--view=side-by-side")
        whole = self.width("main")
        self.click(frame("old", 0))
        self.assertEqual(self.width("old", 0), whole)
        self.assertEqual([self.width(name, 1) for name in ("draw", "fresh", "parse")], [0, 0, 0])

    def test_a_chart_zooms_in_time(self) -> None:
        def calls(*spans: tuple[str, int, int]) -> str:
            return json.dumps([{"ph": "X", "name": name, "ts": ts, "dur": dur} for name, ts, dur in spans])

        before = calls(("load", 0, 6000), ("draw", 6000, 4000))
        self.open("--chart", "--view=side-by-side", before=before, after=calls(("load", 0, 8000)))
        self.click(frame("draw"))
        self.assertEqual(self.width("load", 0), 0)
        self.assertAlmostEqual(self.width("load", 1) / self.width("draw", 0), 0.5, delta=0.01)
        times = self.browser.evaluate("[...document.querySelectorAll('#rulers text')].map((e) => e.textContent)")
        self.assertEqual([time for time in times if time in ("2 ms", "7 ms")], ["7 ms", "7 ms"])

    def test_searching(self) -> None:
        self.open()
        self.browser.press("f", control=True)
        self.browser.type("parse|lex")
        self.assertEqual(self.matches(), ["parse", "lex"])
        self.assertEqual(self.summary(), "Matches 30.0% of Before and 60.0% of After")
        self.browser.type("(")
        self.assertEqual(self.summary(), "Not a regular expression")

    def test_a_search_is_kept_from_the_export(self) -> None:
        self.open("--search=old", "--view=side-by-side")
        self.assertEqual(self.matches(), ["old"])
        self.assertEqual(self.summary(), "Matches 40.0% of Before and 0.0% of After")

    def test_a_narrow_picture_has_room_for_its_controls(self) -> None:
        self.open("--search=parse")
        self.browser.resize(400)
        self.click(frame("parse"))
        summary, reset = (self.box(f"document.getElementById('{name}')") for name in ("summary", "reset"))
        self.assertLessEqual(summary["right"], 400 - 16)
        self.assertGreaterEqual(summary["top"], reset["bottom"])
        self.assertLessEqual(summary["bottom"], self.box(frame("All stacks"))["top"])

    def test_it_fits_the_browser(self) -> None:
        self.open()
        for width in (1800, 360):
            self.browser.resize(width)
            self.assertEqual(self.width("main"), width - 2 * 16 - 1)
            self.assertLessEqual(self.box("document.getElementById('heading')")["right"], width - 16)
            self.assertLessEqual(self.box("document.getElementById('footing')")["right"], width - 15)
            self.assertLess(self.box("document.getElementById('heading')")["bottom"], self.box("field")["top"])

    def test_it_leads_with_the_verdict_and_a_finding_zooms(self) -> None:
        self.open()
        self.assertIn(" is ", self.browser.evaluate("document.querySelector('text').textContent"))
        self.click("[...document.querySelectorAll('.finding')].find((line) => line.textContent.includes('lex'))")
        self.assertEqual(self.width("lex"), self.width("main"))

    def test_a_narrow_culprit_is_named_beside_its_frame(self) -> None:
        steady = "".join(f"m;f{i} {1900 + i}\n" for i in range(20))
        self.open(before=steady + "m;checksum 300\n", after=steady + "m;checksum 1400\n")
        callouts = "document.getElementById('callouts')"
        self.assertEqual(self.browser.evaluate(f"{callouts}.textContent"), "checksum")
        chip = self.box(f"{callouts}.querySelector('rect')")
        self.assertAlmostEqual(chip["right"], self.box(frame("checksum"))["left"], delta=3)

    def test_a_zoom_folds_the_callers(self) -> None:
        stacks = "a;b;c;d;e;f 1000\na;rest 1000\n"
        self.open(before=stacks, after=stacks)
        self.click(frame("f"))
        self.assertEqual((self.width("c"), self.labels("d")), (0, ["3 more callers › d"]))
        self.assertEqual(self.box(frame("f"))["top"] - self.box(frame("All stacks"))["top"], 3 * 20)

    def test_a_tooltip_follows_the_pointer(self) -> None:
        self.open()
        box = self.box(frame("lex"))
        self.browser.point_at(box["x"] + 20, box["y"] + 5)
        self.assertRegex(self.browser.evaluate("tooltip.textContent"), r"(?s)^lex.*Total 2,?000 → 5,?000")
        self.assertGreater(self.box("tooltip")["height"], 50)

    def test_a_name_is_found_as_it_stands(self) -> None:
        self.open("--search=operator[]", before="main;operator[] 5\nmain;operator() 5\n")
        self.assertEqual(self.matches(), ["operator[]"])

    def test_names_stay_text(self) -> None:
        self.open(before=f"main;{HOSTILE} 9000\n")
        self.click(frame(HOSTILE))
        self.assertEqual(self.labels(HOSTILE), [HOSTILE, "removed"])
        self.assertEqual(self.browser.evaluate("document.querySelectorAll('img').length"), 0)


if __name__ == "__main__":
    tap.main()
