"""Gives thresher-cli files at and past the limits in docs/limits.md, under a cap on
memory and processor time: usage: test-limits.py THRESHER_CLI [--sanitized] [CASE...]"""

import itertools
import os
import resource
import subprocess
import sys
import tempfile
import unittest
import zlib

sys.dont_write_bytecode = True

import shapes
from shapes import MIB, field, packet

CLI = sys.argv[1]
SANITIZED = "--sanitized" in sys.argv

EVENT = shapes.text(["sample: value=1"])

# The two words of each pair take FNV-1a from the same state to the same state.
COLLIDING_WORDS = [
    ("sefukl", "eaxswr"), ("yieuew", "kadkpo"), ("dhqbnk", "bazsea"), ("wijpgv", "abrnce"),
    ("edjdul", "jthhmk"), ("ljlcbj", "yginpx"), ("bcytgf", "yxnsqt"), ("jetbty", "tcpgjv"),
    ("hvjjag", "idplno"), ("ghgiha", "qjvctp"), ("nwhnau", "yprdqo"), ("wtzwfh", "yyatne"),
    ("igbjaf", "dqpbym"), ("aopzzk", "dgnpdf"), ("jwomap", "ovoclc"), ("tqxxgu", "pinena"),
]


def set_caps():
    """Every case needs a small part of these. ASan reserves more addresses than any cap allows."""
    seconds = 120 if SANITIZED else 10
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (1024 * MIB, 1024 * MIB))
        # Each thread has a stack and a heap of its own.
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])


class Case(unittest.TestCase):
    def run_cli(self, contents, status, *arguments):
        with tempfile.NamedTemporaryFile() as file:
            file.write(contents)
            file.flush()
            result = subprocess.run([CLI, *arguments, file.name], capture_output=True, text=True, preexec_fn=set_caps)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def assert_refused(self, contents, message):
        self.assertIn(message, self.run_cli(contents, 1, "report").stderr)

    def assert_opens(self, contents, n_events, message=""):
        result = self.run_cli(contents, 0, "report", "--format=jsonl")
        self.assertEqual(result.stdout.count("\n"), n_events)
        self.assertIn(message, result.stderr)
        return result.stdout


class Cpus(Case):
    def test_dat(self):
        self.assert_opens(shapes.dat([shapes.page()] * 8192), 8192)
        self.assert_refused(shapes.dat([shapes.page()] * 8193), "the limit is 8192")

    def test_text(self):
        self.assert_opens(shapes.text(["sample: value=1"] * 3, cpu=lambda i: 8190 + i), 2, "line 3")

    def test_perfetto(self):
        self.assert_opens(shapes.print_packet(cpu=8191) + shapes.print_packet(cpu=8192), 1, "1 damaged")

    def test_machines(self):
        packets = [shapes.print_packet(extra=field(98, machine)) for machine in range(65)]
        self.assert_opens(b"".join(packets[:64]), 64)
        self.assert_refused(b"".join(packets), "limit of 64 machines")

    def test_buffers(self):
        packets = [shapes.print_packet(cpu=i % 8192, extra=field(98, i // 8192)) for i in range(65536)]
        self.assert_opens(b"".join(packets[:-1]), 65535)
        self.assert_refused(b"".join(packets), "more than 65535 per-CPU buffers")


class Lengths(Case):
    def test_line(self):
        output = self.assert_opens(EVENT + shapes.markers(["a" * 200_000]) + EVENT, 3, "cut")
        self.assertLess(len(output), 400_000)

    def test_endless_line(self):
        self.assert_opens(EVENT * 2 + b"a" * (8 * MIB), 2, "could not be read")

    def test_packet(self):
        self.assert_refused(shapes.print_packet() + packet(field(900, bytes(128 * MIB))), "limit of 128 MiB")

    def test_perfetto_event(self):
        self.assert_opens(shapes.print_packet() + shapes.print_packet(b"a" * (16 * MIB)), 1, "1 damaged")

    def test_chunk(self):
        self.assert_opens(shapes.compressed_dat(shapes.page(size=16 * MIB + 4096)), 0, "damage")

    def test_event_text(self):
        wide = shapes.event_format('"' + "%999999d" * 100 + '"' + ", REC->value" * 100)
        self.assertLess(len(self.assert_opens(shapes.dat(formats=[wide]), 1)), 300_000)

    def test_event_names(self):
        self.assert_opens(shapes.text(f"event{i}: value=1" for i in range(17000)), 17000, "16384 event names")


class Nesting(Case):
    def test_print_format(self):
        for argument in ["(" * 30000 + "1" + ")" * 30000, "!" * 60000 + "1", "REC->value+" * 10000 + "1"]:
            deep = shapes.event_format('"%d", ' + argument)
            self.assertIn("value=5", self.assert_opens(shapes.dat(formats=[deep]), 1))

    def test_expression(self):
        expression = "sample: " + "(" * 5000 + "1" + ")" * 5000
        self.assertIn("at most 64 deep", self.run_cli(EVENT, 2, "report", "--filter", expression).stderr)

    def test_containers(self):
        inner = shapes.print_packet()
        for _ in range(100):
            inner = packet(field(50, zlib.compress(inner)))
        self.assert_opens(shapes.print_packet() + inner, 1, "1 damaged")

    def test_slices(self):
        self.assertGreaterEqual(self.run_cli(shapes.markers(["B|7|a"] * 50000), 0, "slices").stdout.count("\n"), 50000)


class Growth(Case):
    def test_gzip(self):
        self.assert_refused(shapes.deflate(EVENT, bytes(MIB), 100, wbits=31), "more than 250 times")

    def test_atrace(self):
        self.assert_refused(b"TRACE:\n" + shapes.deflate(EVENT, bytes(MIB), 100), "more than 250 times")

    def test_dat(self):
        self.assert_refused(shapes.compressed_dat(shapes.page(size=MIB), n_chunks=120), "decompress to more than")

    def test_perfetto(self):
        container = packet(field(50, shapes.deflate(b"", packet(field(900, bytes(MIB))), 150)))
        self.assert_refused(shapes.print_packet() + container, "limit of 100 times")


class Work(Case):
    """Within every limit, but made to take quadratic time."""

    def test_names_that_collide(self):
        names = ["".join(words) for words in itertools.product(*COLLIDING_WORDS)]
        result = self.run_cli(shapes.markers(f"I|7|{name}" for name in names), 0, "slices")
        self.assertIn(names[-1], result.stdout)

    def test_pids_that_collide(self):
        inverse = pow(2654435769, -1, 2**32)
        pids = [pid for i in range(1, 400_000) if (pid := i * inverse % 2**32) < 2**31]
        result = self.run_cli(shapes.text(["sample: value=1"] * len(pids), pid=pids.__getitem__), 0, "tasks")
        self.assertIn(str(pids[-1]), result.stdout)

    def test_chunks_that_overlap_in_time(self):
        chunk = b"".join(shapes.page(size=4096, time=1000 + i) for i in range(2048))
        output = self.assert_opens(shapes.compressed_dat(chunk, n_chunks=3), 3 * 2048, "backwards")
        self.assertEqual(output.count('"value":5'), 3 * 2048)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *(name for name in sys.argv[2:] if name != "--sanitized")], verbosity=2)
