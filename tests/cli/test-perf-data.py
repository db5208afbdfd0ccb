"""perf.data through thresher-cli. tests/guest/run-perf compares real recordings with perf's own reading.
Usage: test-perf-data.py THRESHER_CLI"""

import json
import lzma
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.dont_write_bytecode = True

import commands

sys.path.insert(0, str(commands.TESTS / "fuzz"))

import perf_data
from perf_data import EXEC, IN_KERNEL, IN_USER, OUT, PREEMPTED

SCHEDULER = commands.TESTS / "data/perf-data/sched-record.data.xz"
TEXT = 0xFFFFFFFF81000000
BASE = 0x7F0000000000
BUILD_ID = bytes(range(1, 21))

perf = perf_data.Writer()


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_cli(self, contents, *arguments, status=0):
        path = self.folder / "perf.data"
        path.write_bytes(contents)
        result = commands.run(*arguments, path, HOME=str(self.folder))
        self.assertEqual(result.returncode, status, result.stderr)
        self.messages = result.stderr.decode()
        return result.stdout.decode()

    def pick(self, keys, contents, *options):
        rows = map(json.loads, self.run_cli(contents, "report", "--format=jsonl", *options).splitlines())
        return [tuple(row[key] for key in keys.split()) if " " in keys else row[keys] for row in rows]


class Layouts(Case):
    def test_all_alike(self):
        expected = [(100 + i, i % 2, 7, "app", ["cpu-clock", "page-faults"][i % 3 > 0], "0x10 <= 0x20") for i in range(3000)]
        for writer in perf, perf_data.Writer(">"):
            attrs = [writer.attr(), writer.attr(config=2)]
            samples = [writer.sample(100 + i, IN_USER, 16, 32, cpu=i % 2, event=1 + (i % 3 > 0)) for i in range(3000)]
            records = b"".join(samples[1::2] + [writer.name(50, 7, b"app")] + samples[::2])
            for body in records, writer.compress(records), writer.compress(records, is_padded=True):
                for contents in writer.file(body, attrs), writer.pipe(body, attrs):
                    self.assertEqual(self.pick("ts cpu pid task event info", contents), expected)
                    self.assertEqual(self.messages, "")

    def test_recording(self):
        """The answers are from perf script. xz may have several streams."""
        whole = lzma.decompress(SCHEDULER.read_bytes())
        for contents in whole, SCHEDULER.read_bytes(), lzma.compress(whole[:999]) + lzma.compress(whole[999:]):
            info = json.loads(self.run_cli(contents, "info", "--json"))
            self.assertEqual((info["events"], info["first_ts"], info["last_ts"]), (764, 45952346821, 46707248933))
        tasks = json.loads(self.run_cli(whole, "stats", "--json", "--all"))["tasks"]
        self.assertEqual([task["running"] for task in tasks if task["tid"] == 165], [170720862])

    def test_a_fork_begins_one_task(self):
        """Both a record and a tracepoint tell of it."""
        threads = json.loads(self.run_cli(SCHEDULER.read_bytes(), "tasks", "--json"))["threads"]
        self.assertEqual([(each["tid"], each["tgid"]) for each in threads if each["tid"] == 168], [(168, 168)])

    def test_group(self):
        def sample(time, clock, faults):
            return perf.sample(time, 16, counts=perf.pack("5Q", 2, clock, 1, faults, 2))

        attrs = [perf.attr(parts=perf_data.READ, count_parts=4 | 8), perf.attr(config=2)]
        rows = self.pick("event fields", perf.file(sample(1, 100, 3) + sample(2, 250, 3) + sample(3, 300, 8), attrs))
        self.assertEqual(
            [(event, fields["period"]) for event, fields in rows],
            [("cpu-clock", 100), ("page-faults", 3), ("cpu-clock", 150), ("cpu-clock", 50), ("page-faults", 5)],
        )

    def test_switches(self):
        records = perf.switch(10, 7, 8, OUT | PREEMPTED) + perf.switch(11, 8, 7) + perf.switch(30, 8, 7, OUT)
        self.assertEqual(
            self.pick("ts info", perf.file(records + perf.switch(31, 7, 8))),
            [(10, "prev_pid=7 prev_state=R+ next_pid=8"), (30, "prev_pid=8 prev_state=S next_pid=7")],
        )

    def test_child_has_its_parents_name(self):
        records = perf.sample(30, pid=8) + perf.fork(20, 8, 7) + perf.name(10, 7, b"make") + perf.name(40, 8, b"cc", EXEC)
        self.assertEqual(self.pick("task", perf.file(records + perf.sample(50, pid=8))), ["make", "cc"])


class Damage(Case):
    SAMPLES = perf.sample(1, 16) + perf.sample(2, 16)

    def test_loss(self):
        info = json.loads(self.run_cli(perf.file(perf.loss(0, 9) + self.SAMPLES), "info", "--json"))
        self.assertEqual((info["events"], info["lost_events"]), (2, 9))

    def test_cut(self):
        self.assertEqual(self.pick("ts", perf.pipe(self.SAMPLES)[:-1]), [1])
        self.assertIn("cut short or damaged at byte 232", self.messages)

    def test_killed_recorder(self):
        contents = bytearray(perf.file(self.SAMPLES)[:-28])
        contents[48:56] = bytes(8)
        self.assertEqual(self.pick("ts", contents), [1, 2])
        self.assertIn("description of the recording is damaged or missing", self.messages)

    def test_damaged_compression(self):
        self.assertEqual(self.pick("ts", perf.pipe(self.SAMPLES + perf.record(81, b"no zstd!"))), [1, 2])
        self.assertIn("compressed records are cut short or damaged", self.messages)

    def test_damaged_records(self):
        records = perf.sample(0, cpu=8192) + perf.record(9) + perf.sample(3, 16)[:-16] + perf.pack("QQ", 99, 16)
        self.assertEqual(self.pick("ts", perf.file(self.SAMPLES + records)), [1, 2])
        self.assertIn("3 damaged records", self.messages)

    def test_refusals(self):
        for contents, message in [
            (b"PERFILE2", "header is cut short"),
            (perf.pipe(b""), "no samples"),
            (perf.pipe(self.SAMPLES, [perf.attr()] * 65536), "more than 65535 events"),
            (perf.pipe(perf.compress(perf.record(68, bytes(60000)) * 2000, 60000)), "more than 250 times"),
        ]:
            self.run_cli(contents, "info", status=1)
            self.assertIn(message, self.messages)


class Mappings(Case):
    def get_stacks(self, *records):
        return self.pick("info", perf.file(b"".join(records)))

    def test_later_ones_cover_earlier_ones(self):
        maps = perf.mapping(20, 7, 0x2000, 0x1000, b"/new") + perf.mapping(10, 7, 0x1000, 0x4000, b"/old")
        samples = (perf.sample(time, 0x1FFF, 0x2000, 0x3000, 0x5000) for time in (5, 15, 25))
        self.assertEqual(
            self.get_stacks(maps, *samples),
            ["0x1fff <= 0x2000 <= 0x3000 <= 0x5000", "[old] <= [old] <= [old] <= 0x5000", "[old] <= [new] <= [old] <= 0x5000"],
        )

    def test_fork_and_exec(self):
        maps = perf.mapping(1, 7, 0x1000, 0x1000, b"/before") + perf.mapping(3, 7, 0x2000, 0x1000, b"/after")
        samples = (perf.sample(time, 0x1000, 0x2000, pid=8) for time in (4, 6))
        self.assertEqual(
            self.get_stacks(maps, perf.fork(2, 8, 7), perf.name(5, 8, b"cc", EXEC), *samples),
            ["[before] <= 0x2000", "0x1000 <= 0x2000"],
        )

    def test_limits(self):
        first = perf.mapping(0, 7, 0x1000, 1 << 40, b"/first")
        for count, frame in (64, "[first]"), (65, "0x1000"):
            forks = (perf.fork(1 + i, 8 + i, 7 + i) for i in range(count))
            self.assertEqual(self.get_stacks(first, *forks, perf.sample(99, 0x1000, pid=7 + count)), [frame])
        for count, frame in (4095, "[first]"), (4096, "0x10000000"):
            maps = (perf.mapping(1, 7, 0x2000 + 0x1000 * i, 0x1000, b"/small") for i in range(count))
            self.assertEqual(self.get_stacks(first, *maps, perf.sample(99, 0x10000000)), [frame])


class Symbols(Case):
    def setUp(self):
        super().setUp()
        self.library = self.folder / "libdemo.so"
        options = ["-shared", "-nostdlib", "-xc", "-", "-o", self.library, "-Wl,--build-id=0x" + BUILD_ID.hex()]
        subprocess.run(["cc", *options], input=b"static void _ZN4demo4stepEv (void) {}", check=True)
        symbols = subprocess.run(["nm", self.library], capture_output=True, text=True, check=True).stdout
        self.address = BASE + int(re.search(r"(\w+) t _ZN4demo", symbols)[1], 16)

    def get_name(self, path, build_id, *options):
        records = perf.mapping(0, 7, BASE, 1 << 20, os.fsencode(path), build_id=build_id) + perf.sample(1, self.address)
        return self.pick("info", perf.file(records), *options)[0]

    def test_build_id_must_match(self):
        self.assertEqual(self.get_name(self.library, BUILD_ID), "demo::step")
        self.assertEqual(self.get_name(self.library, bytes(20), "--symbols", self.folder), "[libdemo.so]")
        self.assertIn(f"no names: {self.library}. Give --symbols", self.messages)

    def test_without_build_id(self):
        self.assertEqual(self.get_name(self.library, b""), "[libdemo.so]")
        self.assertIn("--buildid-mmap", self.messages)
        self.assertEqual(self.get_name(self.library, b"", "--symbols", "/"), "demo::step")

    def test_elsewhere(self):
        self.assertEqual(self.get_name("/board/libdemo.so", BUILD_ID, "--symbols", self.folder), "demo::step")
        cached = self.folder / ".debug/.build-id/01" / BUILD_ID[1:].hex()
        cached.mkdir(parents=True)
        self.library.rename(cached / "elf")
        self.assertEqual(self.get_name("/board/libdemo.so", BUILD_ID), "demo::step")

    def test_debug_file(self):
        subprocess.run(["strip", "-o", self.folder / "stripped", self.library], check=True)
        self.assertEqual(self.get_name(self.folder / "stripped", BUILD_ID), "[stripped]")
        self.library.rename(self.folder / "stripped.debug")
        self.assertEqual(self.get_name(self.folder / "stripped", BUILD_ID), "demo::step")

    def test_pipe_is_not_opened(self):
        os.mkfifo(self.folder / "fifo")
        self.assertEqual(self.get_name(self.folder / "fifo", BUILD_ID), "[fifo]")

    def test_generated_code(self):
        (self.folder / "perf-7.map").write_text(f"{self.address:x} 8 old\r\n0x{self.address:x} 0x8 JS:*new app.js\r\n")
        self.assertEqual(self.get_name("//anon", b"", "--symbols", self.folder), "JS:*new app.js")


class Kernel(Case):
    CONTENTS = perf.file(
        perf.mapping(0, -1, TEXT, 0x1000, b"[kernel.kallsyms]_text", offset=TEXT)
        + perf.mapping(0, -1, TEXT + 0x8000, 0x1000, b"/lib/modules/ext4.ko")
        + perf.sample(1, IN_KERNEL, TEXT + 0x8001, TEXT + 0x101)
    )

    def get_stack(self, shift):
        symbols = [(0, "T _text"), (0x100, "T vfs_read"), (0x200, "T _etext"), (0x8000, "t ext4_read\t[ext4]")]
        path = self.folder / "kallsyms"
        path.write_text("".join(f"{TEXT + shift + offset:x} {name}\n" for offset, name in symbols))
        return self.pick("info", self.CONTENTS, "--kallsyms", path)[0]

    def test_same_boot(self):
        self.assertEqual(self.get_stack(0), "ext4_read <= vfs_read")

    def test_another_boot_names_no_modules(self):
        self.assertEqual(self.get_stack(0x200000), "[ext4.ko] <= vfs_read")

    def test_another_machine(self):
        self.assertEqual(self.pick("info", self.CONTENTS), ["[ext4.ko] <= [kernel.kallsyms]"])
        self.assertIn("--kallsyms", self.messages)

    def test_missing_files(self):
        for option in "--kallsyms", "--symbols":
            self.run_cli(self.CONTENTS, "info", option, self.folder / "missing", status=2)
            self.assertIn("missing", self.messages)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]], verbosity=2)
