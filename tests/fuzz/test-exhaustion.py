"""Gives thresher-cli files that are within every fixed limit, but made to take all memory or time.
See capped.py for its usage."""

import itertools
import struct
import subprocess
import sys
import unittest

sys.dont_write_bytecode = True

import capped
import shapes
from capped import Case
from shapes import MIB, field, packet

EVENT = shapes.text(["sample: value=1"])

# The two words of each pair take FNV-1a from the same state to the same state.
COLLIDING_WORDS = [
    ("sefukl", "eaxswr"), ("yieuew", "kadkpo"), ("dhqbnk", "bazsea"), ("wijpgv", "abrnce"),
    ("edjdul", "jthhmk"), ("ljlcbj", "yginpx"), ("bcytgf", "yxnsqt"), ("jetbty", "tcpgjv"),
    ("hvjjag", "idplno"), ("ghgiha", "qjvctp"), ("nwhnau", "yprdqo"), ("wtzwfh", "yyatne"),
    ("igbjaf", "dqpbym"), ("aopzzk", "dgnpdf"), ("jwomap", "ovoclc"), ("tqxxgu", "pinena"),
]


@unittest.skipIf(capped.SANITIZED, "it needs a cap on addresses")
class Memory(Case):
    memory = 384 * MIB

    # Lets a compressed file grow to gigabytes.
    PADDING = packet(field(900, bytes(16 * MIB)))

    def assert_too_large(self, contents, command="info"):
        self.assertRegex(self.run_cli(contents, 1, command).stderr, "more memory, and only|do not fit in free memory|not enough memory")

    def test_events(self):
        chunk = shapes.page([300] * 255, size=4096) * 16
        self.assert_too_large(shapes.compressed_dat(chunk, n_chunks=10000) + bytes(4 * MIB))

    def test_events_that_run_backwards(self):
        chunk = b"".join(shapes.page([300] * 255, size=4096, time=1000 + i) for i in range(16))
        self.assert_too_large(shapes.compressed_dat(chunk, n_chunks=10000) + bytes(4 * MIB))

    def test_a_large_chunk_on_each_cpu(self):
        chunk = shapes.long_page(bytes(4), 16 * MIB)
        self.assert_too_large(shapes.compressed_dat(chunk, n_cpus=1000, page_size=16 * MIB) + bytes(64 * MIB))

    def test_tasks(self):
        entries = b"".join(struct.pack("<IHHi", 2, 300, 0, pid) for pid in range(1_300_000))
        page = (struct.pack("<Q", 1000) + shapes.sized(8, entries)).ljust(16 * MIB, b"\0")
        self.assert_too_large(shapes.dat([page], page_size=16 * MIB))

    def test_saved_names(self):
        self.assert_too_large(shapes.dat(tables=(b"", b"", b"".join(b"7 %d\n" % i for i in range(4_000_000)))))

    def test_text_events(self):
        self.assert_too_large(b"a-1 [0] 1.0: b:\n" * 8_000_000)

    def test_threads(self):
        self.assert_too_large(packet(field(2, field(2, field(1, 7), field(3, 8)) * 8_000_000)))

    def test_polled_series(self):
        values = b"".join(field(number, 1) for number in range(2, 8))
        self.assert_too_large(packet(field(9, *(field(1, field(1, pid), values) for pid in range(300_000)))))

    def test_compressed_packets(self):
        self.assert_too_large(packet(field(133, shapes.zstd(b"", 400 * MIB))) + self.PADDING)

    def test_bundles(self):
        self.assert_too_large(shapes.container(shapes.print_packet() * 10000) * 1000 + self.PADDING)

    def test_samples(self):
        self.assert_too_large(shapes.container(packet(field(66, field(3, 7))) * 20000) * 1000 + self.PADDING)

    def test_clock_snapshots(self):
        snapshot = packet(field(6, field(1, field(1, 5), field(2, 1)) * 20000))
        self.assert_too_large(shapes.container(snapshot) * 2000 + self.PADDING)

    def test_counter_tracks(self):
        self.assert_too_large(shapes.markers(f"C|7|name{i}|1" for i in range(1_000_000)), "counters")

    def test_stacks(self):
        self.assert_too_large(b"".join(b"%d;" % i + b"a;" * 100_000 + b"a 1\n" for i in range(100)), "flame")


@unittest.skipIf(capped.SANITIZED, "it needs a cap on addresses")
class Sweep(Case):
    """Raises the cap until a command succeeds. Below that, it must refuse."""

    def sweep(self, contents, commands):
        path = self.write(contents)
        for command in commands:
            arguments = [capped.CLI, *command.replace("FILE", path).split(), path]
            for self.memory in range(64 * MIB, 1024 * MIB, 32 * MIB):
                result = subprocess.run(
                    arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, preexec_fn=self.set_caps
                )
                if result.returncode != 1 or "memory" not in result.stderr:
                    break
            with self.subTest(command, memory=self.memory):
                self.assertEqual(result.returncode, 0, result.stderr[:1000])

    def test_slice_names(self):
        markers = shapes.markers(marker for i in range(120_000) for marker in (f"B|7|name{i}", "E|7"))
        self.sweep(markers, ["slices", "stats --json", "compare --json FILE", "flame"])

    def test_short_lines(self):
        self.sweep(b"# tracer: function_graph\n" + b"0) | a();\n" * 420_000, ["info"])

    def test_open_async_slices(self):
        self.sweep(shapes.markers(f"S|7|name|{i}" for i in range(100_000)), ["slices", "stats --json"])

    def test_counters(self):
        self.sweep(shapes.markers(f"C|7|name{i}|1" for i in range(80_000)), ["counters", "stats --json"])

    def test_threads(self):
        switch = "sched_switch: prev_comm=t{0} prev_pid={0} prev_prio=120 prev_state=R ==> "
        switch += "next_comm=t{1} next_pid={1} next_prio=120"
        text = shapes.text([switch.format(i + 1, i + 2) for i in range(50_000)], pid=lambda i: i + 1)
        self.sweep(text, ["report", "tasks", "latency --preempted", "stats --json", "compare --json FILE", "crop -o -"])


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
        events = self.assert_opens(shapes.compressed_dat(chunk, n_chunks=3), 3 * 2048, "backwards")
        self.assertEqual({event["info"] for event in events}, {"5"})

    def test_indented_line_of_perf(self):
        sample = b"a 7 1.5: cycles:\n\t10 f\n\n"
        self.assert_opens(sample * 3 + (b"\t" * 120_000 + b"a: " * 40_000 + b"\n") * 8, 3)

    def test_name_shared_by_frames(self):
        name = field(5, field(1, 1), field(9, 0) * 500_000, field(2, b"f"))
        frames = (field(6, field(1, i), field(2, 1)) + field(7, field(1, i), field(2, i)) for i in range(20000))
        samples = b"".join(packet(field(66, field(3, 7), field(4, i))) for i in range(20000))
        self.assertIn(";f 20000", self.run_cli(packet(field(12, name, *frames)) + samples, 0, "flame").stdout)

    def test_defaults_shared_by_samples(self):
        defaults = packet(field(59, field(12, field(9, 0) * 500_000, field(1, field(10, b"ticks")))))
        events = self.assert_opens(defaults + packet(field(66, field(3, 7))) * 20000, 20000)
        self.assertEqual(events[-1]["event"], "ticks")

    def test_deep_stack_shared_by_samples(self):
        self.assertIn(";f 2000\n", self.run_cli(shapes.samples(5_000_000, n_samples=2000), 0, "flame").stdout)

    def test_conversions_for_the_library(self):
        ids = range(300, 380)
        print_format = '"' + "%pi4" * 4096 + '"' + ",REC->a" * 4096
        formats = [shapes.event_format(print_format, ["u8 a[4]"], kernel_id=i) for i in ids]
        events = self.assert_opens(shapes.dat([shapes.page(ids, size=2048)], formats, page_size=2048), 80)
        self.assertEqual(events[-1]["info"], "005.000.000.000" * 4096)

    def test_long_text_for_every_event(self):
        formats = [shapes.event_format('"' + "%4096d" * 60 + '"' + ", REC->value" * 60)]
        path = self.write(shapes.dat([shapes.page([300] * 255, size=4096) * 20], formats, page_size=4096))
        self.run_on(path, 0, "report", stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    capped.main()
