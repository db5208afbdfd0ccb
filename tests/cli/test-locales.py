"""What is for machines is the same in every locale: usage: test-locales.py THRESHER_CLI RESAVE"""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

sys.dont_write_bytecode = True

import commands

RESAVE = os.path.abspath(sys.argv[2])
CATALOGUE = Path(commands.CLI).parents[2] / "po/de/LC_MESSAGES/thresher.mo"
DATA = commands.TESTS / "data"
SMALL = str(DATA / "small.dat")
SKIPPED = 77

# One has translations and a decimal comma, and the other groups digits.
GERMAN, AMERICAN = "de_DE.UTF-8", "en_US.UTF-8"

# Fractions, large numbers, and names on which alphabets disagree.
FRACTIONS = """# tracer: nop
 größe-7 [000] ..... 1000.000001: tracing_mark_write: C|7|level|12345.5
 Zebra-8 [000] ..... 1000.500000: tracing_mark_write: C|7|Level|-0.25
 apple-9 [000] ..... 1001.000001: tracing_mark_write: load: share=0.75 bytes=1234567
 größe-7 [000] ..... 1002.000001: tracing_mark_write: B|7|Ärger
 größe-7 [000] ..... 1003.000001: tracing_mark_write: E|7
"""

scratch = tempfile.TemporaryDirectory()


def choose(locale):
    # glibc's newlocale() may leak its copy of LOCPATH.
    sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
    return {"LC_ALL": locale, "LANGUAGE": "", "LOCPATH": scratch.name, "ASAN_OPTIONS": sanitizer}


def keep_for_machines(output, form):
    """The words in a picture are for people, but its shapes are not."""
    if form == "svg" and output:
        return [(element.tag, element.attrib) for element in ElementTree.fromstring(output).iter()]
    return output if form != "text" else None


class Locales(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.fractions = os.path.join(scratch.name, "fractions.txt")
        Path(cls.fractions).write_text(FRACTIONS, encoding="utf-8")

    def assert_same(self, path, command, form, *more):
        """Returns the output under C."""
        expected = commands.run_on(path, command, *more, **choose("C"))
        for locale in GERMAN, AMERICAN:
            with self.subTest(command, path=path, more=more, locale=locale):
                result = commands.run_on(path, command, *more, **choose(locale))
                self.assertEqual(result.returncode, expected.returncode)
                self.assertTrue(keep_for_machines(result.stdout, form) == keep_for_machines(expected.stdout, form))
        return expected.stdout

    def test_locales_take_effect(self):
        point = subprocess.run(["locale", "decimal_point"], capture_output=True, env={**os.environ, **choose(GERMAN)})
        self.assertEqual(point.stdout, b",\n")
        self.assertIn(b"26,720", commands.run("info", SMALL, **choose(AMERICAN)).stdout)
        self.assertIn(b"26720", commands.run("info", SMALL, **choose(GERMAN)).stdout)

    @unittest.skipUnless(CATALOGUE.exists(), "the German catalogue was not built")
    def test_catalogue_takes_effect(self):
        for arguments in ["--help"], ["info", SMALL]:
            english, german = (commands.run(*arguments, **choose(locale)).stdout for locale in ("C", GERMAN))
            self.assertNotEqual(english, german)

    def test_every_command(self):
        # Lost events put warnings into JSON.
        names = "lost-no-symbols.dat", "perfetto/v49-lost-events.pftrace", "stacks/folded_fractional.folded"
        for path in *(str(DATA / name) for name in names), self.fractions:
            for command, form in commands.ON_TRACES.items():
                self.assert_same(path, command, form)

        self.assert_same(SMALL, "compare --json FILE", "json", str(DATA / "lost-no-symbols.dat"))
        self.assert_same(self.fractions, "counters --json --plot load.share --split bytes FILE", "json")
        self.assertEqual(self.assert_same(None, "list mock:ti*", "names", *commands.MOCK_HELPER), b"mock:tick\n")

    def test_recording(self):
        recording = self.assert_same(None, "record -o - --duration 1.5", "trace", *commands.MOCK_HELPER, "true")
        self.assertTrue(recording.startswith(b"\x17\x08Dtracing"))

    def test_options(self):
        for count, *options in [
            (2, "--from", "1000.5", "--to", "1002.000001"),
            (4, "--load-from", "1000.25"),
            (5, "--from", "1004", "--offset", "4.5", self.fractions),
            (4, "--filter", "load: share > 0.8"),
            (3, "--show-task", "gr??e"),
            (3, "--filter", '*: COMM ~ "gr??e"'),
            (1, "--show-task", "[A-Z]*"),
            (1, "--search", "äRGER"),
        ]:
            self.assertEqual(self.assert_same(self.fractions, "report --count FILE", "json", *options), b"%d\n" % count)

        for options, status in [
            (["--fail-above", "25.9ms"], 3),
            (["--fail-above", "1.5s"], 0),
            (["--fail-above", "1,5s"], 2),
            (["--from", "10,5"], 2),
        ]:
            self.assertEqual(commands.run("latency", SMALL, *options, **choose(GERMAN)).returncode, status)

    def test_saved_work(self):
        path = str(DATA / "saved/version-1.workspace.json")
        expected, *others = (
            subprocess.check_output([RESAVE, path], env={**os.environ, **choose(locale)})
            for locale in ("C", GERMAN, AMERICAN)
        )
        self.assertIn(b'"11.277037892"', expected)
        self.assertEqual(others, [expected, expected])


def make_locales():
    for locale in GERMAN, AMERICAN:
        name, encoding = locale.split(".")
        if not os.path.exists(f"/usr/share/i18n/locales/{name}"):
            print(f"The definition of {name} is not installed")
            sys.exit(SKIPPED)
        subprocess.run(["localedef", "-i", name, "-f", encoding, os.path.join(scratch.name, locale)], check=True)


if __name__ == "__main__":
    with scratch:
        make_locales()
        unittest.main(argv=sys.argv[:1] + sys.argv[3:])
