"""What programs and Android record of themselves, through thresher-cli. Usage: test-apps.py THRESHER_CLI"""

import gzip
import json
import sys
import tempfile
import unittest
from collections import Counter

sys.dont_write_bytecode = True

import apps
import commands
import shapes
from shapes import field, packet

DATA = commands.TESTS / "data" / "apps"
MS = 10**6
SECOND = 10**9


def narrow(found, expected):
    """Leaves out the keys that an answer does not speak of."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return {key: narrow(found[key], value) for key, value in expected.items() if key in found}
    return found


def kernel_text(*lines):
    """Each line is a time in milliseconds, a CPU, a task with its id, and an event."""
    return "".join(f" {task} [{cpu:03}] ..... {1 + ms / 1000:.6f}: {body}\n" for ms, cpu, task, body in lines).encode()


def switch(ms, cpu, out, state, into):
    (name, pid), (next_name, next_pid) = out.split("-"), into.split("-")
    fields = f"prev_comm={name} prev_pid={pid} prev_prio=120 prev_state={state} ==> next_comm={next_name}"
    return ms, cpu, out, f"sched_switch: {fields} next_pid={next_pid} next_prio=120"


def wake(ms, cpu, waker, task, target):
    name, pid = task.split("-")
    return ms, cpu, waker, f"sched_waking: comm={name} pid={pid} prio=120 target_cpu={target:03}"


def chrome(*events, **members):
    return json.dumps({"traceEvents": events, **members}).encode()


def complete(name, ms, length_ms, pid=7, tid=7, **more):
    return {"ph": "X", "name": name, "ts": 10**6 + 1000 * ms, "dur": 1000 * length_ms, "pid": pid, "tid": tid, **more}


class Case(unittest.TestCase):
    maxDiff = None

    def write(self, contents):
        file = tempfile.NamedTemporaryFile()
        self.addCleanup(file.close)
        file.write(contents)
        file.flush()
        return file.name

    def run_cli(self, command, *files, status=0):
        """A file is a path, or its contents."""
        result = commands.run(*command.split(), *(self.write(f) if isinstance(f, bytes) else f for f in files))
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def ask(self, command, *files):
        return json.loads(self.run_cli(command + " --json", *files).stdout)

    def pick(self, keys, command, *files):
        return [tuple(item[key] for key in keys.split()) for item in self.ask(command, *files)]

    def list_rows(self, options, *files):
        return [json.loads(row) for row in self.run_cli("report --format jsonl " + options, *files).stdout.splitlines()]

    def get_counters(self, contents):
        return dict(self.pick("track values", "counters", contents))


class KnownAnswers(Case):
    def assert_among(self, found, expected):
        for item in expected:
            self.assertIn(item, [narrow(each, item) for each in found])

    def check(self, path, answers):
        slices, tasks = self.ask("slices", path), self.ask("tasks", path)
        self.assertLessEqual(set(answers), {"why", "warns", "slices", "slice_totals", "counters", "flows", *tasks})

        if "warns" in answers:
            self.assertEqual(b"warning" in self.run_cli("info", path).stderr, answers["warns"])
        if "slices" in answers:
            self.assertEqual(len(slices), len(answers["slices"]))
            self.assertEqual(list(map(narrow, slices, answers["slices"])), answers["slices"])
        for row in answers.get("slice_totals", []):
            lengths = [each["dur"] or 0 for each in slices if each["name"] == row["name"]]
            self.assertEqual({"name": row["name"], "count": len(lengths), "total": sum(lengths)}, row)
        if "counters" in answers:
            self.assertEqual(self.get_counters(path), {each["track"]: each["values"] for each in answers["counters"]})
        if "flows" in answers:
            found, expected = (
                Counter(tuple(flow[end][key] for end in ("from", "to") for key in ("name", "ts")) for flow in flows)
                for flows in (self.ask("flows", path), answers["flows"])
            )
            self.assertEqual(found, expected)
        self.assert_among(tasks["threads"], answers.get("threads", []))
        self.assert_among(tasks["processes"], answers.get("processes", []))

    def test_all(self):
        traces = [path for path in DATA.iterdir() if ".expect" not in path.suffixes]
        self.assertGreater(len(traces), 10)
        for path in traces:
            with self.subTest(path.name):
                self.check(path, json.loads(path.with_suffix(".expect.json").read_text()))


class Json(Case):
    def test_as_saved(self):
        text = (DATA / "async.json").read_text()
        expected = self.ask("slices", text.encode())
        for contents in [gzip.compress(text.encode()), text.replace("\n", "\r\n").encode("utf-8-sig"), text.encode("utf-16")]:
            self.assertEqual(self.ask("slices", contents), expected)

    def test_across_windows(self):
        events = [complete("é\"" * (i % 50) + str(i), i, 1, args={"n": [i, 0.5, None]}) for i in range(20000)]
        contents = chrome(*events, stackFrames={"}": "]\\\"" * 200000})
        self.assertEqual(self.pick("name ts", "slices", contents), [(e["name"], e["ts"] * 1000) for e in events])

    def test_damage(self):
        result = self.run_cli("report --count", b'[{"ph":"i","name":"a","ts":1},\n{"ph":?},{"ph":"i","ts":2}]')
        self.assertEqual(result.stdout, b"1\n")
        self.assertIn(b"damaged in line 2, at byte 37", result.stderr)

    def test_other_json(self):
        self.assertIn(b"holds no trace events", self.run_cli("info", b'{"a": [1]}', status=1).stderr)
        self.assertIn(b"profile of V8", self.run_cli("info", b'{"nodes": [], "samples": [1]}', status=1).stderr)


class Rows(Case):
    TRACE = chrome(
        complete("read", 0, 4, cat="io,disk", args={"size": 10}),
        complete("a/b, c", 1, 1, cat="io,disk", args={"size": 30}),
        complete("draw", 5, 2, tid=8, cat="ui"),
    )

    def test_no_cpus(self):
        self.assertEqual(self.ask("info", self.TRACE)["cpus"], 0)

    def test_filters(self):
        for options, names in [
            ("--hide-task 8", ["read", "a/b, c"]),
            ("--hide-event read", ["a/b, c", "draw"]),
            ("--show-event ui/*", ["draw"]),
            ("--filter read:size>10", ["a/b, c", "draw"]),
        ]:
            self.assertEqual([row["event"] for row in self.list_rows(options, self.TRACE)], names, options)

    def test_part_keeps_its_rows(self):
        part = self.run_cli("crop -o -", self.TRACE).stdout
        before, after = (
            [[row[key] for key in ("ts", "cpu", "pid", "event", "info")] for row in self.list_rows("", trace)]
            for trace in (self.TRACE, part)
        )
        self.assertEqual(after, before)

    def test_plot(self):
        self.assertEqual(self.pick("values", "counters --plot read.size", self.TRACE), [([[SECOND, 10]],)])

    def test_flame(self):
        stacks = [line.split(";", 1)[1] for line in self.run_cli("flame", self.TRACE).stdout.decode().splitlines()]
        self.assertCountEqual(stacks, [f"read {3 * MS}", f"read;a/b, c {MS}", f"draw {2 * MS}"])


class WithKernel(Case):
    KERNEL = kernel_text(
        switch(0, 0, "swapper-0", "R", "app-7"),
        switch(2, 0, "app-7", "R", "hog-9"),
        switch(32, 0, "hog-9", "S", "app-7"),
        switch(35, 0, "app-7", "S", "swapper-0"),
    )

    def assert_joined(self, *files):
        self.assertEqual([each["name"] for each in self.ask("tasks", *files)["threads"] if each["tid"] == 7], ["app"])
        self.assertEqual(self.pick("name ts dur", "slices", *files), [("load", SECOND + MS, 33 * MS)])
        self.assertIn("hog 9", self.run_cli("explain --slice load", *files).stdout.decode())

    def test_json(self):
        self.assert_joined(self.KERNEL, chrome(complete("load", 1, 33)))
        self.assert_joined(chrome(complete("load", 1, 33)), self.KERNEL)

    def test_json_with_system_events(self):
        self.assert_joined(chrome(complete("load", 1, 33), systemTraceEvents=self.KERNEL.decode()))

    def test_track_events(self):
        self.assert_joined(self.KERNEL, apps.thread(7, 7, b"app") + apps.work(SECOND + MS, SECOND + 34 * MS, 7, b"load"))

    def test_times_from_a_programs_start(self):
        threads = self.ask("tasks", self.KERNEL, chrome(complete("load", -1000, 33)))["threads"]
        self.assertEqual([each["tid"] for each in threads].count(7), 2)

    def test_clock_of_the_kernels_file(self):
        """The machine has slept for 5 seconds, which only one of its clocks counts."""
        program = apps.clocks({apps.BOOTTIME: 6 * SECOND, apps.MONOTONIC: SECOND}) + apps.thread(7, 7, b"app")
        program += apps.work(6 * SECOND, 6 * SECOND + MS, 7, b"load")
        for clock, start in [(b"mono", SECOND), (b"boot", 6 * SECOND)]:
            kernel = shapes.compressed_dat(shapes.page(size=4096, time=start), clock=clock)
            self.assertEqual(self.pick("name ts", "slices", kernel, program), [("load", start)])


class Binder(Case):
    @staticmethod
    def send(ms, cpu, task, number, is_reply=0, flags=0x10):
        fields = f"transaction={number} dest_node=1 dest_proc=9 dest_thread=0 reply={is_reply} flags={flags:#x} code=0x1"
        return ms, cpu, task, "binder_transaction: " + fields

    @staticmethod
    def receive(ms, cpu, task, number):
        return ms, cpu, task, f"binder_transaction_received: transaction={number}"

    def test_call(self):
        trace = kernel_text(
            switch(0, 0, "swapper-0", "R", "app-7"),
            (1, 0, "app-7", "tracing_mark_write: B|7|tap"),
            self.send(2, 0, "app-7", 1),
            wake(2, 0, "app-7", "server-9", 1),
            switch(3, 0, "app-7", "S", "swapper-0"),
            switch(3, 1, "swapper-0", "R", "server-9"),
            self.receive(4, 1, "server-9", 1),
            self.send(40, 1, "server-9", 2, is_reply=1),
            wake(40, 1, "server-9", "app-7", 0),
            switch(41, 0, "swapper-0", "R", "app-7"),
            self.receive(42, 0, "app-7", 2),
            (43, 0, "app-7", "tracing_mark_write: E|7"),
        )
        self.assertEqual(
            self.pick("name dur", "slices", trace),
            [("tap", 42 * MS), ("binder transaction", 40 * MS), ("binder reply", 36 * MS)],
        )
        flows = [(flow["from"]["name"], flow["to"]["name"]) for flow in self.ask("flows", trace)]
        self.assertEqual(flows, [("binder transaction", "binder reply")])
        self.assertRegex(self.run_cli("explain --slice tap", trace).stdout.decode(), "binder call.*server 9|server 9.*binder call")

    def test_one_way(self):
        trace = kernel_text(self.send(1, 0, "app-7", 1, flags=0x11), self.receive(4, 1, "server-9", 1))
        self.assertEqual(self.pick("name dur", "slices", trace), [("binder transaction async", 0), ("binder async rcv", 0)])
        self.assertEqual(len(self.ask("flows", trace)), 1)

    def test_failure(self):
        trace = kernel_text(
            self.send(1, 0, "app-7", 1),
            (3, 0, "app-7", "binder_return: cmd=0x7205 BR_DEAD_REPLY"),
            (9, 0, "app-7", "sample: value=1"),
        )
        self.assertEqual(self.pick("name dur", "slices", trace), [("binder transaction", 2 * MS)])


class Android(Case):
    FRAMES = (
        apps.process(7, b"com.example.mail")
        + apps.frame(10, 7, 41, 100 * MS, 116 * MS, 110 * MS, apps.NO_JANK)
        + apps.frame(20, 7, 42, 120 * MS, 136 * MS, 170 * MS, apps.APP_WAS_LATE)
        + apps.frame(30, 7, 43, 180 * MS, 196 * MS, 260 * MS, apps.DISPLAY_WAS_LATE)
    )

    def list_findings(self, trace):
        return [(each["kind"], each["from"]) for each in self.ask("findings", trace)["findings"]]

    def test_frames(self):
        self.assertEqual(
            self.pick("pid layer token ts dur expected_dur jank present", "frames", self.FRAMES),
            [
                (7, "list", 41, 100 * MS, 10 * MS, 16 * MS, [], "On-time Present"),
                (7, "list", 42, 120 * MS, 50 * MS, 16 * MS, ["App Deadline Missed"], "Late Present"),
                (7, "list", 43, 180 * MS, 80 * MS, 16 * MS, ["SurfaceFlinger CPU Deadline Missed"], "Late Present"),
            ],
        )

    def test_only_an_apps_own_jank_is_a_finding(self):
        self.assertEqual(self.list_findings(self.FRAMES), [("janky_frame", 120 * MS)])

    def test_work_leads_to_its_frame(self):
        work = apps.thread(7, 7, b"mail") + apps.work(121 * MS, 160 * MS, 7, b"Choreographer#doFrame 42")
        flows = [(flow["from"]["ts"], flow["to"]["name"]) for flow in self.ask("flows", self.FRAMES + work)]
        self.assertEqual(flows, [(121 * MS, "App Deadline Missed 42")])

    def test_launch(self):
        def launch(end):
            return kernel_text(
                (0, 0, "system-5", "tracing_mark_write: S|5|launching: mail|0"),
                (9, 0, "mail-7", "tracing_mark_write: B|7|bindApplication"),
                (end - 1, 0, "mail-7", "tracing_mark_write: E|7"),
                (end, 0, "system-5", "tracing_mark_write: F|5|launching: mail|0"),
            )

        self.assertEqual(self.ask("flows", launch(499))[0]["to"]["name"], "bindApplication")
        self.assertEqual(self.list_findings(launch(499)), [])
        self.assertEqual(self.list_findings(launch(500)), [("slow_launch", SECOND)])

    def test_log(self):
        trace = apps.clocks({apps.BOOTTIME: 1000, apps.REALTIME: 50 * SECOND})
        trace += apps.log(50 * SECOND + 5, 7, 8, 6, b"Mail", b"no network\n")
        self.assertEqual(
            [(row["event"], row["ts"], row["pid"], row["fields"]) for row in self.list_rows("", trace)],
            [("android_log", 1005, 8, {"priority": 6, "tag": "Mail", "message": "no network"})],
        )

    def test_counters(self):
        pressure, disk = field(14, field(1, 4), field(2, 70)), field(13, field(1, b"sda"), field(2, 9))
        trace = b"".join(
            [
                apps.battery(100, field(1, 5000), field(3, 2**64 - 500000), field(7, 4000000)),
                apps.rail(b"cpu", [(1, 100), (2, 400)]),
                apps.gpu_counter(b"Shaders", [(100, 1.0), (200, 2.5), (300, 4.0)]),
                packet(field(8, 100), field(7, pressure, disk)),
            ]
        )
        self.assertEqual(
            self.get_counters(trace),
            {
                "batt.charge_uah": [[100, 5000]],
                "batt.current_ua": [[100, -500000]],
                "batt.voltage_uv": [[100, 4000000]],
                "batt.power_mw": [[100, 2000]],
                "power.cpu_uws": [[MS, 100], [2 * MS, 400]],
                "Shaders": [[100, 2.5], [200, 4], [300, 0]],
                "pressure io full ns (polled)": [[100, 70]],
                "disk sda read sectors (polled)": [[100, 9]],
            },
        )
        self.assertEqual(self.list_rows("", trace), [])

    def test_package(self):
        trace = apps.package(b"com.example.mail", 10050) + apps.process(7, b"sync", uid=1010050)
        labels = {each["pid"]: each.get("label") for each in self.ask("tasks", trace)["processes"]}
        self.assertEqual(labels[7], "com.example.mail")


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]], verbosity=2)
