"""Runs the thresher binary as a user would: usage: test-program.py THRESHER SMALL_DAT"""

import os
import re
import subprocess
import sys
import tempfile
import time
import unittest

THRESHER, SMALL = (os.path.abspath(path) for path in sys.argv[1:3])


def output(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout


def call(name, path, method, *arguments):
    return output("gdbus", "call", "-e", "-d", name, "-o", path, "-m", method, *arguments)


class Program:
    """A running thresher. Waits have no limit but the test runner's."""

    def __init__(self, test, *arguments, **options):
        # With no renderer named, GTK has to find out that the display has no OpenGL.
        environment = {key: value for key, value in os.environ.items() if key != "GSK_RENDERER"}
        self.process = subprocess.Popen([THRESHER, *arguments], env=environment, **options)
        test.addCleanup(self.process.__exit__, None, None, None)
        test.addCleanup(self.process.kill)
        self.name = self.wait_for(self.find_bus_name)

    def wait_for(self, condition):
        while not (result := condition()):
            assert self.process.poll() is None, "thresher has exited"
            time.sleep(0.05)
        return result

    def find_bus_name(self):
        bus = "org.freedesktop.DBus"
        for name in re.findall(r"'(:[\d.]+)'", call(bus, "/", f"{bus}.ListNames")):
            if f" {self.process.pid}," in call(bus, "/", f"{bus}.GetConnectionUnixProcessID", name):
                return name
        return None

    def is_enabled(self, action):
        window = "/org/thresher/Thresher/window/1"
        return call(self.name, window, "org.gtk.Actions.Describe", action).startswith("((true")

    def focus(self, title):
        search = ("xdotool", "search", "--all", "--onlyvisible", "--pid", str(self.process.pid), "--name", title)
        output("xdotool", "windowfocus", "--sync", self.wait_for(lambda: output(*search).split())[0])

    def press(self, *keys):
        output("xdotool", "key", *keys)

    def quit(self):
        self.press("ctrl+q")
        return self.process.wait()


class WithoutDisplay(unittest.TestCase):
    def run_thresher(self, *arguments):
        environment = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
        return subprocess.run([THRESHER, *arguments], env=environment, capture_output=True, text=True)

    def test_help_and_version(self):
        for option, expected in ("--help", "--hide-task"), ("--version", "thresher "):
            result = self.run_thresher(option)
            self.assertEqual(result.returncode, 0)
            self.assertIn(expected, result.stdout)

    def test_wrong_usage(self):
        for arguments in ["--no-such-option"], ["--mask", "colour"]:
            self.assertEqual(self.run_thresher(*arguments).returncode, 2)

    def test_says_that_there_is_none(self):
        result = self.run_thresher(SMALL)
        self.assertEqual(result.returncode, 1)
        self.assertIn("display", result.stderr)


class WithDisplay(unittest.TestCase):
    def test_filters_from_the_keyboard(self):
        program = Program(self, "--hide-event", "sched_switch", SMALL)
        program.focus("^small.dat")
        self.assertTrue(program.is_enabled("clear-filters"))
        program.press("ctrl+shift+k")
        program.wait_for(lambda: program.is_enabled("undo"))
        self.assertFalse(program.is_enabled("clear-filters"))

        program.press("ctrl+t")
        program.focus("^Tasks$")
        program.press(*"133", "Return")
        program.wait_for(lambda: program.is_enabled("clear-filters"))

        program.focus("^small.dat")
        program.press("ctrl+z")
        program.wait_for(lambda: program.is_enabled("redo"))
        self.assertEqual(program.quit(), 0)

    def test_default_file(self):
        with tempfile.TemporaryDirectory() as directory:
            os.symlink(SMALL, os.path.join(directory, "trace.dat"))
            program = Program(self, cwd=directory)
            program.focus("^trace.dat")
            self.assertEqual(program.quit(), 0)

    def test_standard_input_and_a_file(self):
        with open(SMALL, "rb") as trace:
            program = Program(self, "-", SMALL, stdin=trace)
        program.focus("^Standard input and 1 more")
        self.assertFalse(program.is_enabled("reload"))
        self.assertEqual(program.quit(), 0)

    def test_unreadable_file(self):
        program = Program(self, "no-such-file.dat", stderr=subprocess.PIPE, text=True)
        self.assertTrue(any("no-such-file.dat" in line for line in program.process.stderr))
        program.focus("^Thresher$")
        self.assertEqual(program.quit(), 1)


unittest.main(argv=sys.argv[:1] + sys.argv[3:])
