"""No command replaces, exposes or misquotes a file that it reads: usage: test-inputs.py THRESHER_CLI"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.dont_write_bytecode = True

import commands

SMALL = (commands.TESTS / "data/small.dat").read_bytes()
TEXT = b"# tracer: nop\n" + b"".join(
    b" a-7 [000] ..... 1.%06d: tracing_mark_write: %s\n" % (i, b"E|7" if i % 2 else b"B|7|work%d" % i)
    for i in range(60000)
)
WRITERS = ["crop", "flame"]
CHANGED = b"has changed since it was opened"


def overwrite(path, offset, data):
    with open(path, "r+b") as file:
        file.seek(offset)
        file.write(data)


def rewrite_keeping_times(path):
    status = path.stat()
    path.write_bytes(bytes(status.st_size))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def replace(path):
    Path("new").write_bytes(b"something else")
    os.rename("new", path)


HARMFUL = {
    "cut": lambda path: os.truncate(path, path.stat().st_size // 2),
    "one byte": lambda path: overwrite(path, path.stat().st_size - 5000, b"\xfe"),
    "longer": lambda path: path.write_bytes(b"\n" + path.read_bytes()),
    "times kept": rewrite_keeping_times,
}
HARMLESS = {
    "deleted": Path.unlink,
    "renamed": lambda path: path.rename("elsewhere"),
    "replaced": replace,
    "appended to": lambda path: overwrite(path, path.stat().st_size, b"more"),
    "mode": lambda path: path.chmod(0o600),
}


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        os.chdir(scratch.name)
        self.trace = Path("trace")

    def store(self, contents):
        """An old time keeps a change from falling into the same tick of the file system's clock."""
        self.trace.write_bytes(contents)
        os.utime(self.trace, (1, 1))

    def start(self, command, **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        return subprocess.Popen([commands.CLI, *command.replace("FILE", "trace").split()], bufsize=0, **streams)

    def finish(self, process, status, message=b""):
        output, errors = process.communicate()
        self.assertEqual(process.returncode, status, errors)
        self.assertIn(message, errors or b"")
        return output


class Spared(Case):
    def assert_spares(self, path, command, message=b"one of the files being read", **streams):
        before = Path(path).read_bytes()
        with self.subTest(command):
            self.finish(self.start(command, **streams), 1, message)
            self.assertEqual(Path(path).read_bytes(), before)

    def test_by_any_name(self):
        for contents in SMALL, gzip.compress(TEXT):
            self.store(contents)
            os.symlink("trace", "symbolic")
            os.link("trace", "hard")
            for writer in WRITERS:
                for name in "trace", self.trace.resolve(), "symbolic", "hard":
                    self.assert_spares("trace", f"{writer} -o {name} FILE")
                self.assert_spares("trace", f"{writer} -o trace symbolic")
                with open("trace", "rb") as file:
                    self.assert_spares("trace", f"{writer} -o trace -", stdin=file)
            os.unlink("symbolic")
            os.unlink("hard")

    def test_appended_output(self):
        self.store(SMALL)
        Path("other").write_bytes(SMALL)
        for command in [*commands.ON_TRACES, "compare other FILE", "compare FILE other"]:
            with open("trace", "ab") as file:
                self.assert_spares("trace", command, stdout=file)
        with open("trace", "ab") as file:
            self.assert_spares("trace", "report FILE", b"", stdout=file, stderr=file)

    def test_workspace(self):
        self.store(SMALL)
        Path("work").write_text(json.dumps({"format": "thresher-workspace", "version": 1, "files": [{"path": "trace"}]}))
        for writer in WRITERS:
            self.assert_spares("work", f"{writer} -o work work")
            self.assert_spares("trace", f"{writer} -o trace work")

    def test_rules(self):
        self.store(SMALL)
        Path("rules").write_text(json.dumps({"format": "thresher-rules", "version": 1, "rules": []}))
        for writer in WRITERS:
            self.assert_spares("rules", f"{writer} --rules rules -o rules FILE")
        with open("rules", "ab") as file:
            self.assert_spares("rules", "report --rules rules FILE", stdout=file)


class Modes(Case):
    def write_from(self, writer, mode):
        self.trace.chmod(mode)
        self.finish(self.start(f"{writer} -o out FILE", umask=0o022), 0)
        return os.stat("out").st_mode & 0o777

    def test_new_and_older_files(self):
        self.store(SMALL)
        for writer in WRITERS:
            self.assertEqual([self.write_from(writer, mode) for mode in (0o644, 0o640, 0o400)], [0o644, 0o640, 0o600])
            os.unlink("out")

    def test_another_group(self):
        groups = {12345} if os.geteuid() == 0 else set(os.getgroups()) - {os.stat(".").st_gid, os.getegid()}
        if not groups:
            self.skipTest("it needs a second group")
        self.store(SMALL)
        os.chown("trace", -1, groups.pop())
        self.assertEqual(self.write_from("flame", 0o640), 0o600)

    def test_pipe(self):
        process = self.start("flame -o out -", stdin=subprocess.PIPE, umask=0o022)
        process.communicate(SMALL)
        self.assertEqual(os.stat("out").st_mode & 0o777, 0o600)


class Changes(Case):
    def report_during(self, contents, change, status):
        """The report stalls on its full pipe while the file is changed. Returns what it was and should be."""
        self.store(contents)
        whole = self.finish(self.start("report --format jsonl FILE"), 0)
        process = self.start("report --format jsonl FILE")
        first = process.stdout.read(1)
        change(self.trace)
        return first + self.finish(process, status, CHANGED if status else b""), whole

    def test_no_unsound_line_is_printed(self):
        for contents in SMALL, TEXT:
            for name, change in HARMFUL.items():
                with self.subTest(name):
                    printed, whole = self.report_during(contents, change, 1)
                    self.assertTrue(printed.endswith(b"\n") and whole.startswith(printed))

    def test_harmless_changes(self):
        for contents in SMALL, TEXT:
            for name, change in HARMLESS.items():
                with self.subTest(name):
                    printed, whole = self.report_during(contents, change, 0)
                    self.assertTrue(printed == whole)

    def test_every_command(self):
        """Each opens the trace, and then waits for a second one from a FIFO."""
        os.mkfifo("fifo")
        names = [command.replace("FILE FILE", "FILE") for command in commands.ON_TRACES if "crop" not in command]
        for command in [*names, "report --search nothing FILE", "flame -o out FILE"]:
            with self.subTest(command):
                self.store(SMALL)
                process = self.start(f"{command} fifo")
                with open("fifo", "wb") as fifo:
                    HARMFUL["one byte"](self.trace)
                    fifo.write(SMALL)
                self.assertEqual(self.finish(process, 1, CHANGED), b"")
        self.assertFalse(os.path.exists("out"))

    def crop_during(self, change, status):
        """A crop of text is written as it is read."""
        self.store(TEXT)
        process = self.start("crop -o - FILE")
        first = process.stdout.read(1)
        change(self.trace)
        return first + self.finish(process, status)

    def test_crop(self):
        whole = self.crop_during(HARMLESS["deleted"], 0)
        self.assertEqual(whole.count(b"B|7|work"), 30000)
        self.assertTrue(whole.startswith(self.crop_during(HARMFUL["cut"], 1)))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], verbosity=2)
