"""The traces of LTTng, through thresher-cli. Usage: test-ctf.py THRESHER_CLI"""

import json
import random
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.dont_write_bytecode = True

import commands
from ctf import switch, write

# Two threads of a program that logs and allocates, as lttng-ust 2.13 recorded them.
RECORDING = commands.TESTS / "data/ctf/userspace.tar.xz"


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_cli(self, *arguments, status=0, path=None):
        result = commands.run(*arguments, path or self.folder)
        self.assertEqual(result.returncode, status, result.stderr)
        self.messages = result.stderr.decode()
        return result.stdout.decode()

    def ask(self, *arguments):
        return json.loads(self.run_cli(*arguments, "--json"))

    def list_rows(self, path=None):
        return [json.loads(line) for line in self.run_cli("report", "--format=jsonl", path=path).splitlines()]


class Kernel(Case):
    def test_tracks(self):
        write(
            self.folder,
            [
                0,
                (1, "lttng_statedump_process_state", {"tid": 7, "pid": 7, "ppid": 1, "name": "mixer"}),
                (2, "lttng_statedump_process_state", {"tid": 8, "pid": 7, "ppid": 1, "name": "t8"}),
                switch(5, 9, 1, 0),
                (10, "sched_waking", {"comm": "t8", "tid": 8, "prio": -51, "target_cpu": 1}),
                switch(40, 0, 0, 8),
                (50, "syscall_entry_read", {"fd": 3}),
                (60, "irq_softirq_entry", {"vec": 1}),
                (65, "irq_softirq_exit", {"vec": 1}),
                (70, "syscall_exit_read", {"ret": 9}),
                (75, "lttng_logger", {"msg": "B|7|mix"}),
                (78, "lttng_logger", {"msg": "E"}),
                (79, "block_rq_insert", {"rwbs": 0x421}),
                switch(80, 8, 2, 0),
            ]
        )
        rows = self.list_rows()
        self.assertEqual([row["pid"] for row in rows[2:]], [9, 0, 0, *[8] * 8])
        self.assertEqual(rows[3]["fields"], {"comm": "t8", "pid": 8, "prio": 49, "target_cpu": 1})
        self.assertEqual(rows[-2]["fields"], {"rwbs": "FWS"})
        self.assertEqual([(each["name"], each["dur"]) for each in self.ask("slices")], [("read", 20), ("TIMER", 5), ("mix", 3)])
        self.assertEqual([(each["tid"], each["latency"]) for each in self.ask("latency")["worst"]], [(8, 30)])
        self.assertIn((8, 7), [(each["tid"], each["tgid"]) for each in self.ask("tasks")["threads"]])
        self.assertIn((7, 1, "mixer"), [(each["pid"], each["ppid"], each["name"]) for each in self.ask("tasks")["processes"]])
        self.assertEqual(self.list_rows(self.folder / "metadata"), rows)

    def test_states(self):
        for release, tracer, states in [
            ("6.1.0", 13, {0: "R", 1: "S", 2: "D", 16: "X", 64: "P", 128: "I", 256: "R+"}),
            ("4.15.0", 10, {128: "X", 258: "D", 1026: "I", 4096: "R+"}),
            ("4.4.0", 9, {64: "X", 130: "D", 512: "P", 2048: "R+"}),
        ]:
            write(self.folder, [0, *(switch(state, 7, state, 8) for state in states)], release=release, tracer=tracer)
            self.assertEqual({row["ts"]: row["fields"]["prev_state"] for row in self.list_rows()}, states)

    def test_loss(self):
        tick = "irq_softirq_raise", {"vec": 1}
        write(self.folder, [0, switch(1, 0, 0, 7), (2, *tick)], [5, (3, *tick)], [5, (4, *tick)])
        self.assertEqual([row["pid"] for row in self.list_rows()], [0, 7, None, None])
        self.assertEqual(self.ask("info")["lost_events"], 5)


class Recording(Case):
    def setUp(self):
        super().setUp()
        subprocess.run(["tar", "-C", self.folder, "-xf", RECORDING], check=True)
        self.trace = next(self.folder.rglob("metadata")).parent

    def test_agrees_with_babeltrace(self):
        lines = subprocess.run(["babeltrace2", "--clock-seconds", self.folder], capture_output=True, text=True, check=True)
        expected = []
        for line in lines.stdout.splitlines():
            time, system, event = re.match(r"\[([\d.]+)\] \S+ board (\w+):(\w+):", line).groups()
            pairs = re.findall(r'\b([a-z]\w*) = ("[^"]*"|\w+)', line)
            fields = {name: value[1:-1] if value[0] == '"' else int(value, 0) for name, value in pairs}
            cpu, tid = fields.pop("cpu_id"), fields["vtid"]
            fields.update({f"context_{name}": fields.pop(name) for name in ("vpid", "vtid", "procname")})
            expected.append([int(time.replace(".", "")), cpu, tid, system, event, fields])

        self.assertGreater(len(expected), 100)
        keys = "ts", "cpu", "pid", "system", "event", "fields"
        self.assertEqual([[row[key] for key in keys] for row in self.list_rows()], expected)
        self.assertEqual({each["tgid"] for each in self.ask("tasks")["threads"] if each["name"] in ("mixer", "decoder")}, {143})

    def test_damage_never_crashes(self):
        generator = random.Random(1)
        for name in ["metadata", "c_0"] * 15:
            whole = (self.trace / name).read_bytes()
            damaged = bytearray(whole)
            for _ in range(4):
                damaged[generator.randrange(len(whole) // 8)] = generator.randrange(256)
            (self.trace / name).write_bytes(damaged)
            result = commands.run("info", self.folder)
            self.assertIn(result.returncode, (0, 1))
            self.assertTrue(result.returncode == 0 or b"cannot be read as CTF" in result.stderr, result.stderr)
            (self.trace / name).write_bytes(whole)

    def test_its_files_are_not_replaced(self):
        whole = (self.trace / "c_1").read_bytes()
        for path in self.folder, self.trace / "metadata":
            self.run_cli("crop", "-o", self.trace / "c_1", status=1, path=path)
            self.assertIn("one of the files being read", self.messages)
        self.assertEqual((self.trace / "c_1").read_bytes(), whole)

    def test_too_many_folders(self):
        for i in range(10000):
            (self.folder / str(i)).mkdir()
        self.run_cli("info", status=1)
        self.assertIn("more than 10000 folders", self.messages)

    def test_other_things(self):
        self.run_cli("info", status=1, path=self.trace / "c_0")
        self.assertIn("Open its folder", self.messages)
        self.run_cli("info", status=1, path=self.trace / "index")
        self.assertIn("no events of a CTF trace", self.messages)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]], verbosity=2)
