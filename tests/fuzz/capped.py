"""Runs thresher-cli on generated files, under a cap on memory and processor time.
A program that uses it takes: THRESHER_CLI [--sanitized] [CASE...]"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import unittest

from shapes import MIB

CLI = sys.argv[1]
SANITIZED = "--sanitized" in sys.argv


class Case(unittest.TestCase):
    memory = 1024 * MIB

    def set_caps(self):
        """ASan reserves more addresses than any cap allows."""
        seconds = 120 if SANITIZED else 10
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        if not SANITIZED:
            resource.setrlimit(resource.RLIMIT_AS, (self.memory, self.memory))
            # Each thread has a stack and a heap of its own.
            os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])

    def write(self, contents):
        """Returns the path of a file that lasts as long as the test."""
        file = tempfile.NamedTemporaryFile()
        self.addCleanup(file.close)
        file.write(contents)
        file.flush()
        return file.name

    def run_on(self, path, status, *arguments, stdout=subprocess.PIPE):
        command = [CLI, *arguments, path]
        result = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, preexec_fn=self.set_caps)
        self.assertEqual(result.returncode, status, result.stderr[:1000])
        return result

    def run_cli(self, contents, status, *arguments):
        return self.run_on(self.write(contents), status, *arguments)

    def assert_refused(self, contents, message):
        self.assertIn(message, self.run_cli(contents, 1, "report").stderr)

    def assert_opens(self, contents, n_events, message=""):
        """Returns the events."""
        result = self.run_cli(contents, 0, "report", "--format=jsonl")
        self.assertEqual(result.stdout.count("\n"), n_events)
        self.assertIn(message, result.stderr)
        return [json.loads(line) for line in result.stdout.splitlines()]

    def read_event(self, contents, message=""):
        return self.assert_opens(contents, 1, message)[0]


def main():
    unittest.main(argv=[sys.argv[0], *(name for name in sys.argv[2:] if name != "--sanitized")], verbosity=2)
