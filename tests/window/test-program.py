"""Runs the thresher binary as a user would: usage: test-program.py THRESHER SMALL_DAT"""

import glob
import os
import pathlib
import signal
import subprocess
import sys
import tempfile
import unittest
import unittest.mock

sys.dont_write_bytecode = True
from program import APPLICATION, Program, get_state_folder

THRESHER, SMALL = (os.path.abspath(path) for path in sys.argv[1:3])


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
        program = Program(self, THRESHER, "--hide-event", "sched_switch", SMALL)
        program.focus("^small.dat")
        self.assertTrue(program.is_enabled("clear-filters"))
        program.press("ctrl+shift+k")
        program.wait_for(lambda: program.is_enabled("undo"))
        self.assertFalse(program.is_enabled("clear-filters"))

        program.press("ctrl+t")
        program.wait_for(lambda: "<true>" in program.describe("show-filters"))

        # The rows come from a worker, and until then these keys find nothing to untick.
        program.press(*"133")
        program.wait_for(lambda: program.press("Down", "space") or program.is_enabled("clear-filters"))
        program.press("Escape", "ctrl+z")
        program.wait_for(lambda: program.is_enabled("redo"))
        self.assertEqual(program.quit(), 0)

    def test_default_file(self):
        with tempfile.TemporaryDirectory() as directory:
            os.symlink(SMALL, os.path.join(directory, "trace.dat"))
            program = Program(self, THRESHER, cwd=directory)
            program.focus("^trace.dat")
            self.assertEqual(program.quit(), 0)

    def test_standard_input_and_a_file(self):
        with open(SMALL, "rb") as trace:
            program = Program(self, THRESHER, "-", SMALL, stdin=trace)
        program.focus("^Standard input and 1 more")
        self.assertFalse(program.is_enabled("reload"))
        self.assertEqual(program.quit(), 0)

    def test_unreadable_file(self):
        program = Program(self, THRESHER, "no-such-file.dat", stderr=subprocess.PIPE, text=True)
        self.assertTrue(any("no-such-file.dat" in line for line in program.process.stderr))
        program.focus("^Thresher$")
        self.assertEqual(program.quit(), 1)

    def test_last_workspace(self):
        with tempfile.TemporaryDirectory() as directory:
            # Settings that outlast a run.
            places = {"XDG_CONFIG_HOME": directory, "GSETTINGS_BACKEND": "keyfile"}
            self.enterContext(unittest.mock.patch.dict(os.environ, places))

            program = Program(self, THRESHER, "-l", stderr=subprocess.PIPE, text=True)
            self.assertTrue(any("no last workspace" in line for line in program.process.stderr))
            program.focus("^Thresher$")
            self.assertEqual(program.quit(), 1)

            program = Program(self, THRESHER, "--hide-cpu", "1", SMALL)
            program.focus("^small.dat")
            program.activate("restore-at-start", path=APPLICATION)
            self.assertEqual(program.quit(), 0)

            for arguments in ["-l"], []:
                program = Program(self, THRESHER, *arguments, cwd=directory)
                program.focus("^small.dat")
                self.assertTrue(program.is_enabled("clear-filters"))
                self.assertEqual(program.quit(), 0)


class LosesNothing(unittest.TestCase):
    def read_kept(self):
        paths = glob.glob(os.path.join(get_state_folder(self), "thresher/kept/*.json"))
        return "".join(pathlib.Path(path).read_text() for path in paths)

    def start(self, *arguments, title="^small.dat", **options):
        program = Program(self, THRESHER, *arguments, **options)
        program.focus(title)
        return program

    def end(self, program, number):
        program.process.send_signal(number)
        self.assertEqual(program.process.wait(), -number)

    def test_signals(self):
        """The mode of times is of the view, which is otherwise kept only after a delay."""
        before = "recorded"
        for number, mode in (signal.SIGTERM, "start"), (signal.SIGINT, "marker"), (signal.SIGHUP, "previous"):
            program = self.start(SMALL, preexec_fn=lambda number=number: signal.signal(number, signal.SIG_DFL))
            self.assertIn(before, program.describe("time-mode"))
            program.activate("time-mode", f"'{mode}'")
            self.end(program, number)
            before = mode
        self.assertIn(f'"{before}"', self.read_kept())

    def test_crash(self):
        self.assertEqual(self.start(SMALL).quit(), 0)
        program = self.start(SMALL)
        program.activate("hide", "(uint32 2, uint32 1)")
        program.activate("time-mode", "'start'")
        program.wait_for(lambda: '"start"' in self.read_kept())
        self.end(program, signal.SIGKILL)

        # The last workspace is that of the first run.
        program = self.start("-l")
        self.assertTrue(program.is_enabled("clear-filters"))
        self.assertIn("start", program.describe("time-mode"))

    def test_pipe(self):
        cat = self.enterContext(subprocess.Popen(["cat", SMALL], stdout=subprocess.PIPE))
        program = self.start("-", title="^Standard input", stdin=cat.stdout)
        program.activate("hide", "(uint32 2, uint32 1)")
        self.assertEqual(program.quit(), 0)
        self.assertTrue(self.start(SMALL).is_enabled("clear-filters"))

    def test_signal_finishes_an_export(self):
        path = os.path.join(get_state_folder(self), "pipe")
        os.mkfifo(path)
        program = self.start(SMALL)
        program.activate("export-to", f"('listed', 'jsonl', '{path}')")
        program.process.terminate()
        program.focus("^Still Saving$")
        self.assertEqual(len(pathlib.Path(path).read_text().splitlines()), 26720)
        self.assertEqual(program.process.wait(), -signal.SIGTERM)


unittest.main(argv=sys.argv[:1] + sys.argv[3:])
