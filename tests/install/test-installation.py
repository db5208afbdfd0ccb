"""Installs into a scratch folder, validates each file, and runs the programs from there.

usage: test-installation.py BUILD_DIRECTORY
"""

import configparser
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from xml.etree import ElementTree

BUILD = Path(sys.argv[1]).resolve()
SOURCE = Path(__file__).resolve().parents[2]
ID = "org.thresher.Thresher"
POLKIT_DTD = "/usr/share/polkit-1/policyconfig-1.dtd"

OPTIONS = {
    option["name"]: option["value"]
    for option in json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())
}
LANGUAGES = re.sub("#.*", "", (SOURCE / "po/LINGUAS").read_text()).split()

scratch = tempfile.TemporaryDirectory(prefix="an odd prefix ")
ROOT = Path(scratch.name, "root")


def locate(directory_option):
    return ROOT / Path(OPTIONS["prefix"], OPTIONS[directory_option]).relative_to("/")


BIN, DATA, LIBEXEC, LOCALE, MAN = map(locate, ["bindir", "datadir", "libexecdir", "localedir", "mandir"])
DESKTOP_FILE = DATA / f"applications/{ID}.desktop"
HELPER = LIBEXEC / "thresher-record-helper"
ICONS = [DATA / f"icons/hicolor/scalable/apps/{ID}.svg", DATA / f"icons/hicolor/symbolic/apps/{ID}-symbolic.svg"]
METAINFO = DATA / f"metainfo/{ID}.metainfo.xml"
MIME_PACKAGE = DATA / f"mime/packages/{ID}.xml"
POLICY = DATA / f"polkit-1/actions/{ID}.policy"
SAMPLE = DATA / "thresher/sample.dat"
SCHEMA = DATA / f"glib-2.0/schemas/{ID}.gschema.xml"

installed = set()


def run(*command, **environment):
    return subprocess.check_output(command, text=True, env={**os.environ, **environment}, cwd=scratch.name)


def setUpModule():
    # Through links, since installing overwrites the log that `ninja uninstall` goes by.
    links = Path(scratch.name, "build")
    (links / "meson-logs").mkdir(parents=True)
    for path in BUILD.iterdir():
        if path.name != "meson-logs":
            (links / path.name).symlink_to(path)

    run("meson", "install", "-C", links, "--no-rebuild", "--destdir", ROOT)
    installed.update(path for path in ROOT.rglob("*") if not path.is_dir())


def tearDownModule():
    scratch.cleanup()


def list_program_files(name):
    return {BIN / name, MAN / f"man1/{name}.1", DATA / "bash-completion/completions" / name}


class Always(unittest.TestCase):
    def test_has_these_files_and_no_others(self):
        manual = SOURCE / "docs"
        expected = list_program_files("thresher-cli") | {HELPER, POLICY, SAMPLE}
        expected |= {DATA / "doc/thresher" / path.relative_to(manual) for path in manual.rglob("*") if path.suffix in (".md", ".png")}
        expected |= {LOCALE / language / "LC_MESSAGES/thresher.mo" for language in LANGUAGES}
        if (BUILD / "app/ctf").exists():
            expected.add(LIBEXEC / "thresher-read-ctf")
        if OPTIONS["window"]:
            expected |= list_program_files("thresher") | {DESKTOP_FILE, METAINFO, MIME_PACKAGE, SCHEMA, *ICONS}
            expected |= {DATA / "doc/thresher/manual.html", DATA / "thresher/numbers/LC_NUMERIC"}
        self.assertEqual(installed, expected)

    def test_command_line_reads_the_sample(self):
        self.assertEqual(json.loads(run(BIN / "thresher-cli", "info", "--json", SAMPLE))["events"], 18633)

    def test_command_line_finds_its_translations(self):
        run("localedef", "--inputfile=de_DE", "--charmap=UTF-8", "./de_DE.UTF-8")
        german = run(BIN / "thresher-cli", "--help", LOCPATH=scratch.name, LC_ALL="de_DE.UTF-8", LANGUAGE="")
        self.assertIn("Befehle", german)

    def test_only_the_window_needs_gtk(self):
        for program in BIN / "thresher-cli", HELPER:
            self.assertNotRegex(run("ldd", program), "libgtk|libadwaita|libcairo|libpango|libX11")

    def test_polkit_policy(self):
        run("xmllint", "--noout", "--nonet", "--dtdvalid", POLKIT_DTD, POLICY)
        path = ElementTree.parse(POLICY).findtext("action/annotate[@key='org.freedesktop.policykit.exec.path']")
        self.assertEqual(ROOT / path.lstrip("/"), HELPER)


@unittest.skipUnless(OPTIONS["window"], "the window is not built")
class WithWindow(unittest.TestCase):
    def test_desktop_file(self):
        self.assertEqual(run("desktop-file-validate", DESKTOP_FILE), "")

    def test_icons(self):
        for icon in ICONS:
            run("rsvg-convert", "--output", "icon.png", icon)

    def test_metainfo(self):
        result = subprocess.run(["appstreamcli", "validate", "--no-net", METAINFO], capture_output=True, text=True)
        faults = re.findall("^[EW]: .*", result.stdout, re.MULTILINE)
        self.assertTrue(result.returncode == 0 or faults, result.stderr)

        # Thresher has no web site.
        self.assertEqual([fault for fault in faults if "url-homepage-missing" not in fault], [])

    def test_release_is_that_of_the_manual_page(self):
        release = ElementTree.parse(METAINFO).find("releases/release").attrib
        self.assertIn('{date} "Thresher {version}"'.format(**release), (MAN / "man1/thresher.1").read_text())

    def test_every_file_lists_the_same_types(self):
        desktop = configparser.RawConfigParser()
        desktop.read(DESKTOP_FILE, encoding="utf-8")
        types = {element.get("type") for element in ElementTree.parse(MIME_PACKAGE).getroot()}
        self.assertEqual(set(desktop["Desktop Entry"]["MimeType"].rstrip(";").split(";")), types)
        self.assertEqual({element.text for element in ElementTree.parse(METAINFO).iter("mediatype")}, types)

    def test_types_are_recognised(self):
        environment = {"XDG_DATA_HOME": str(DATA), "XDG_DATA_DIRS": str(DATA)}
        run("update-mime-database", DATA / "mime", **environment)
        for name, content, expected in [
            ("recording", SAMPLE.read_bytes(), "application/x-trace-cmd"),
            ("boot.pftrace", b"\n\0", "application/x-perfetto-trace"),
            ("samples", b"PERFILE2", "application/x-perf-data"),
            ("trace", b"# tracer: nop\n#\n", "text/x-ftrace"),
            ("trace.workspace.json", b"{}", "application/x-thresher-workspace+json"),
        ]:
            Path(scratch.name, name).write_bytes(content)
            self.assertIn(f": {expected}\n", run("gio", "info", "-a", "standard::content-type", name, **environment))

    def test_window_finds_its_settings_and_sample(self):
        # Meson leaves this to the package manager when it installs under another root.
        run("glib-compile-schemas", "--strict", SCHEMA.parent)

        window = self.enterContext(subprocess.Popen([BIN / "thresher"], cwd=scratch.name))
        self.addCleanup(window.kill)

        def wait_for(*command):
            while not (found := subprocess.run(command, capture_output=True, text=True).stdout.split()):
                self.assertIsNone(window.poll())
                time.sleep(0.05)
            return found[0]

        search = "xdotool", "search", "--all", "--onlyvisible", "--pid", str(window.pid), "--name"
        properties = run("xprop", "-id", wait_for(*search, "^Thresher$"), "_GTK_UNIQUE_BUS_NAME")
        run("gdbus", "call", "-e", "-d", properties.split('"')[1], "-o", "/org/thresher/Thresher/window/1",
            "-m", "org.gtk.Actions.Activate", "open-sample", "[]", "{}")  # fmt: skip
        wait_for(*search, "^sample.dat")


unittest.main(argv=sys.argv[:1])
