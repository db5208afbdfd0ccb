"""Traces that are generated large enough to need the disk, several blocks of entries, or many chunks."""

import os
import resource
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CLI, GENERATOR = map(os.path.abspath, sys.argv[1:3])

# The entries and thread states of the large trace take more than this.
LITTLE_MEMORY = {resource.RLIMIT_DATA: 144 << 20}
needs_limits = unittest.skipIf("--sanitized" in sys.argv, "a sanitizer's own memory is past any limit")


def run(*words, limits=None, **environment):
    def set_limits():
        for which, size in (limits or {}).items():
            resource.setrlimit(which, (size, size))

    return subprocess.run(
        [CLI, *words], capture_output=True, text=True, env={**os.environ, **environment}, preexec_fn=set_limits
    )


class Large(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def generate(self, arguments, name="trace.dat"):
        path = self.folder / name
        words = [path if word == "OUT" else word for word in arguments.split()]
        subprocess.run([GENERATOR, *words], check=True, stdout=subprocess.DEVNULL)
        return path

    def answer(self, *words, **options):
        done = run(*words, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    @needs_limits
    def test_a_trace_that_does_not_fit_in_memory(self):
        trace = self.generate("--zstd sched 4000000 8 OUT")
        for command in "tasks", "latency":
            self.assertEqual(
                self.answer(command, "--json", trace, limits=LITTLE_MEMORY, TMPDIR=str(self.folder)),
                self.answer(command, "--json", trace),
            )
        self.assertEqual(list(self.folder.iterdir()), [trace])

        # That the disk is missed shows that it was used.
        refusal = run("tasks", trace, limits={**LITTLE_MEMORY, resource.RLIMIT_FSIZE: 1 << 20})
        self.assertEqual((refusal.returncode, refusal.stdout), (1, ""))
        self.assertRegex(refusal.stderr, "does not fit in memory, and .* more cannot be written to /")

    def test_compression_and_text_change_nothing(self):
        plain = self.generate("--slow 20 sched 60000 64 OUT 2000")
        packed = self.generate("--zstd --slow 20 sched 60000 64 OUT 2000", "packed.dat")
        text = self.folder / "trace.txt"
        text.write_text(self.answer("report", plain))

        self.assertEqual(self.answer("report", "--count", plain), "120000\n")
        self.assertEqual(self.answer("report", packed), text.read_text())
        for other in packed, text:
            self.assertEqual(self.answer("latency", "--top", "50", other), self.answer("latency", "--top", "50", plain))

    def test_each_life_of_a_pid_is_a_task(self):
        trace = self.generate("--pid-max 1500 build 6000 4 OUT")
        rows = self.answer("tasks", "--format", "csv", "--table", "threads", trace).splitlines()
        unwrapped = self.generate("build 6000 4 OUT", "unwrapped.dat")
        self.assertGreater(len(rows), 6000)
        self.assertEqual(len(rows), len(self.answer("tasks", "--format", "csv", "--table", "threads", unwrapped).splitlines()))

    def test_loading_the_start_gives_its_events(self):
        trace = self.generate("--slow 50 sched 100000 8 OUT")
        lines = self.answer("report", "--format", "jsonl", trace).splitlines()
        end = self.answer("report", trace).splitlines()[40000].split(":")[0].split()[-1]
        start = self.answer("report", "--format", "jsonl", "--load-to", end, trace).splitlines()
        self.assertAlmostEqual(len(start), 40000, delta=10)
        self.assertEqual(start, lines[: len(start)])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
