#!/usr/bin/env python3
"""What the desktop is told about the app: test-metadata.py DESKTOP-FILE METAINFO MIME-FILE."""

import configparser
import json
import os
import re
import shutil
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import tap

APP_ID = "org.flamediff.Flamediff"
DESKTOP_FILE, METAINFO, MIME_FILE = map(Path, sys.argv[1:])

# For each format, the name and first bytes of a typical file. Some have no type of their own.
TYPICAL_FILES = {
    "art": ("methods", b"*version\n3\n"),
    "callgrind": ("cachegrind.out.7", b"events: Ir\n"),
    "calls": None,
    "cpuprofile": ("a.cpuprofile", b"{}"),
    "ctf": ("metadata", b"\x57\x1d\xd1\x75\0"),
    "flamegraph-svg": None,
    "folded": ("a.collapsed", b"main 1\n"),
    "gecko": ("profile.json.gz", b"\x1f\x8b"),
    "heapprofile": ("a.heapprofile", b"{}"),
    "jfr": ("recording", b"FLR\0\0\2"),
    "perf-data": ("cycles", b"PERFILE2\0"),
    "perf-script": ("a.perf", b"app 7 1.0: cycles:\n"),
    "perfetto": ("a.pftrace", b"\n\0"),
    "pprof": ("a.pprof", b"\x1f\x8b"),
    "pstats": ("a.pstats", b"\xfb\xa9\3"),
    "simpleperf-data": ("perf.data", b"PERFILE2\0"),
    "simpleperf-proto": ("samples", b"SIMPLEPERF\1\0"),
    "speedscope": ("a.speedscope", b"{}"),
    "stack-counts": None,
    "sysprof": ("capture", b"\x5e\x97\xca\xfd\1"),
    "trace-event": ("a.trace.json", b"[]"),
    "xctrace": None,
}

# The libraries that we link and GNOME's runtime already has.
IN_RUNTIME = {"json-glib-1.0", "libarchive", "libpcre2-8", "libzstd", "pangocairo", "zlib"}
MODULES_BY_LIBRARY = {"libdw": "elfutils", "libxxhash": "xxhash"}


def list_formats() -> list[str]:
    sources = "".join(path.read_text("utf-8") for path in (tap.ROOT / "app/formats/readers").rglob("*.c"))
    return re.findall(r'const FdReader \w+ = \{\s*\.id = "([\w-]+)"', sources)


def read_desktop_key(key: str) -> str:
    entries = configparser.ConfigParser(interpolation=None)
    entries.read(DESKTOP_FILE, encoding="utf-8")
    return entries["Desktop Entry"][key]


class Metadata(unittest.TestCase):
    def test_desktop_file_is_valid(self) -> None:
        self.assertEqual(tap.output_of("desktop-file-validate", DESKTOP_FILE), "")

    def test_metainfo_is_valid(self) -> None:
        tap.output_of("appstreamcli", "validate", "--no-net", METAINFO)

    def test_screenshots_exist_and_are_valid_once_they_have_an_address(self) -> None:
        source = (tap.ROOT / "data" / f"{METAINFO.name}.in").read_text("utf-8")
        images = re.findall("@SCREENSHOT_URL@/(.+?)<", source)
        self.assertIn("window.png", images)
        self.assertEqual([name for name in images if not (tap.ROOT / "docs/images" / name).is_file()], [])

        filled = Path(self.enterContext(tempfile.TemporaryDirectory()), METAINFO.name)
        filled.write_text(re.sub(r"@\w+@", "", source.replace("@SCREENSHOT_URL@", "https://example.org")), "utf-8")
        tap.output_of("appstreamcli", "validate", "--no-net", filled)

    def test_newest_release_is_this_version(self) -> None:
        newest = ElementTree.parse(METAINFO).findall("releases/release")[0]
        _name, version = tap.output_of(os.environ["FLAMEDIFF"], "--version").split()
        self.assertEqual(newest.get("version"), version)

    def test_desktop_file_offers_every_type(self) -> None:
        types = [element.attrib["type"] for element in ElementTree.parse(MIME_FILE).getroot()]
        self.assertCountEqual(read_desktop_key("MimeType").rstrip(";").split(";"), types)

    def test_every_format_is_documented(self) -> None:
        headings = "".join(re.findall("^## .*", (tap.ROOT / "docs/formats.md").read_text("utf-8"), re.MULTILINE))
        self.assertCountEqual(re.findall("`(.+?)`", headings), list_formats())

    def test_icons_render(self) -> None:
        name = read_desktop_key("Icon")
        for icon in (f"scalable/apps/{name}.svg", f"symbolic/apps/{name}-symbolic.svg"):
            drawn = tap.output_of("rsvg-convert", "--format", "svg", tap.ROOT / "data/icons/hicolor" / icon)
            self.assertIn("<path", drawn)


class FileTypes(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "mime/packages").mkdir(parents=True)
        shutil.copy(MIME_FILE, self.folder / "mime/packages")
        self.env = os.environ | {"XDG_DATA_HOME": str(self.folder)}
        tap.output_of("update-mime-database", self.folder / "mime", env=self.env)

    def type_of(self, name: str) -> str:
        facts = tap.output_of("gio", "info", "-a", "standard::content-type", self.folder / name, env=self.env)
        return facts.split()[-1]

    def test_names_decide(self) -> None:
        for name, expected in {
            "a.flametrace": "application/x-flametrace",
            "a.flamediff": "application/x-flamediff",
            "a.folded": "application/x-folded-stacks",
            "a.pb.gz": "application/x-pprof",
            "a.speedscope.json": "application/x-speedscope",
            "callgrind.out.4711": "application/x-kcachegrind",
            "perf.data": "application/x-perf-data",
            "settings.json": "application/json",
        }.items():
            (self.folder / name).write_text("content\n")
            self.assertEqual(self.type_of(name), expected)

    def test_every_format_opens_with_a_double_click(self) -> None:
        self.assertCountEqual(list_formats(), TYPICAL_FILES)
        for name, content in filter(None, TYPICAL_FILES.values()):
            (self.folder / name).write_bytes(content)
            self.assertIn(self.type_of(name), read_desktop_key("MimeType").split(";"), name)

    def test_our_zips_are_known_without_their_extension(self) -> None:
        for expected in ("application/x-flametrace", "application/x-flamediff"):
            with zipfile.ZipFile(self.folder / "attachment", "w") as archive:
                archive.writestr("mimetype", expected)
            self.assertEqual(self.type_of("attachment"), expected)


class FlatpakManifest(unittest.TestCase):
    """What can be checked without building it, which `./dev flatpak-check` does."""

    manifest = json.loads((tap.ROOT / "flatpak" / f"{APP_ID}.json").read_bytes())

    def test_it_shares_the_library_and_has_no_network(self) -> None:
        self.assertIn("--filesystem=xdg-data/flamediff:create", self.manifest["finish-args"])
        self.assertNotIn("--share=network", json.dumps(self.manifest))

    def test_it_builds_what_the_runtime_lacks(self) -> None:
        build_file = (tap.ROOT / "app/meson.build").read_text("utf-8")
        (listed,) = re.findall(r"foreach name : \[(.*?)\]", build_file, re.DOTALL)
        modules = [module["name"] for module in self.manifest["modules"]]
        for library in set(re.findall("'(.+?)'", listed)) - IN_RUNTIME:
            self.assertIn(MODULES_BY_LIBRARY.get(library, library), modules)

    def test_every_download_has_a_checksum(self) -> None:
        *libraries, _app = self.manifest["modules"]
        for source in (source for library in libraries for source in library["sources"]):
            self.assertRegex(source["url"], "^https://")
            self.assertRegex(source["sha256"], "^[0-9a-f]{64}$")


if __name__ == "__main__":
    tap.main()
