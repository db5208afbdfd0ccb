"""Text from a trace stays text, in whatever thresher-cli prints: usage: test-hostile-text.py THRESHER_CLI"""

import codecs
import csv
import io
import json
import os
import re
import sys
import tempfile
import unittest
from xml.etree import ElementTree

sys.dont_write_bytecode = True

import commands
import hostile

# What a terminal obeys, or takes for the end of a line.
ACTIVE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
SVG = "{http://www.w3.org/2000/svg}"

codecs.register_error("each-byte", lambda fault: ("\ufffd", fault.start + 1))


def decode(text):
    return text.decode(errors="each-byte")


def escape(match):
    code = ord(match[0])
    return {"\n": "\\n", "\t": "\\t"}.get(match[0], f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}")


def printable(text):
    return ACTIVE.sub(escape, decode(text))


def refuse(what):
    raise AssertionError(f"not strict JSON: {what}")


def parse_json(text):
    def make_object(pairs):
        return dict(pairs) if len(dict(pairs)) == len(pairs) else refuse(pairs)

    return json.loads(text, object_pairs_hook=make_object, parse_constant=refuse)


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = os.fsencode(folder.name)
        self.name = b"".join(hostile.WHOLE).replace(b"/", b"")

    def write(self, contents, suffix=b""):
        path = os.path.join(self.folder, self.name + suffix)
        with open(path, "wb") as file:
            file.write(contents)
        return path

    def parse_text(self, text):
        for line in text.split("\n"):
            self.assertNotRegex(line, ACTIVE)
            self.assertNotRegex(line, "^FORGED")
        return text

    def parse_csv(self, text):
        rows = list(csv.DictReader(io.StringIO(text), strict=True))
        for row in rows:
            self.assertNotIn(None, [*row, *row.values()])
            for cell in row.values():
                self.assertNotRegex(cell, r"^(?!-[\d.]+$)\s*[-=+@]")
        return rows

    def parse_folded(self, text):
        return [re.fullmatch(r"(.+) \d+", line)[1].split(";") for line in text.split("\n")[:-1]]

    def parse_svg(self, text):
        """Returns the names of the frames."""
        root = ElementTree.fromstring(text)
        tags = ("svg", "style", "g", "title", "rect", "text", "path", "pattern")
        for element in root.iter():
            self.assertIn(element.tag, [SVG + tag for tag in tags])
            self.parse_text(element.text or "")
        return [title.text.split("\n")[0] for title in root.iter(SVG + "title")]

    def check(self, result, form="text"):
        """Returns the output, parsed."""
        self.assertIn(result.returncode, range(4), result.stderr)
        for line in self.parse_text(result.stderr.decode()).splitlines():
            self.assertRegex(line, "^(thresher-cli: |Saved |Recording)")
        if result.returncode in (1, 2) or result.stdout.startswith(b"\x17\x08Dtracing"):
            return None

        parse = {
            "json": parse_json,
            "jsonl": lambda text: [parse_json(line) for line in text.split("\n")[:-1]],
            "csv": self.parse_csv,
            "folded": self.parse_folded,
            "svg": self.parse_svg,
        }.get(form, str)
        return parse(self.parse_text(result.stdout.decode()))

    def run_all(self, contents):
        """Returns a function that gives the output of a command, with no FILE."""
        self.path = self.write(contents)
        outputs = {}
        for command, form in commands.ON_TRACES.items():
            with self.subTest(command):
                outputs[command.replace(" FILE", "")] = self.check(commands.run_on(self.path, command), form)

        self.assertEqual(outputs["info --json"]["files"][0]["path"], decode(self.path))
        self.assertIn(printable(self.path), outputs["info"])
        self.assertEqual(len(outputs["report --format csv"]), outputs["report --count"])
        self.assertEqual(len(outputs["report --format jsonl"]), outputs["report --count"])
        return outputs.get

    def assert_all_in(self, texts, found, spell=printable):
        self.assertEqual([text for text in texts if spell(text) not in found], [])

    def assert_story(self, output, texts):
        """The texts arrive whole, so the other checks have had something to look at."""
        rows = output("report --format jsonl")
        self.assert_all_in(texts, [row["task"] for row in rows])
        self.assert_all_in(texts, [row["fields"].get("label") for row in rows], decode)
        self.assert_all_in(texts, [row["marker"]["fields"]["said"] for row in rows if "marker" in row], decode)
        self.assert_all_in(texts, [thread["name"] for thread in output("tasks --json")["threads"]])
        self.assert_all_in(texts, [counter["track"] for counter in output("counters --json")])
        self.assert_all_in(texts, [row["name"] for row in output("stats --json")["interrupts"]])
        self.assert_all_in(texts, [case["name"] for case in output("latency --top 30 --json")["worst"]])
        self.assert_all_in(texts, [row["name"] for row in output("compare --json")["slices"]])
        self.assert_all_in(
            texts,
            [row["task"] for row in output("report --format csv")],
            lambda text: ("'" if text[:1] in b"=+-@" else "") + printable(text),
        )
        for command in "report", "tasks", "counters", "slices", "latency --top 30", "stats --all", "compare --all":
            self.assert_all_in(texts, output(command))

        plots = commands.run("counters", "--plot", "sample.value", "--split", "label", self.path)
        self.assert_all_in(texts, self.check(plots))
        limit = "1" + json.loads(commands.run("info", "--json", self.path).stdout)["time_unit"]
        late = commands.run("latency", "--fail-above", limit, "--show-task", "100", self.path)
        self.check(late)
        self.assertIn(printable(texts[0]) + " 100 waited", late.stderr.decode())

    def assert_frames(self, output, texts):
        self.assert_all_in(
            texts, [frame for stack in output("flame") for frame in stack], lambda t: printable(t).replace(";", ":")
        )
        self.assert_all_in(
            texts, output("flame --format svg --width 20000"), lambda t: printable(t).replace("\uffff", "\ufffd")
        )


class Formats(Case):
    def test_dat(self):
        output = self.run_all(hostile.dat())
        self.assert_story(output, hostile.WHOLE)
        self.assert_frames(output, hostile.WHOLE_SYMBOLS)

        rows = output("report --format jsonl")
        self.assert_all_in(hostile.WHOLE, rows[0]["buffer"])
        self.assert_all_in(hostile.WHOLE_IN_LINES, [row["event"] for row in rows])
        self.assert_all_in(hostile.WHOLE_IN_LINES, [row["system"] for row in rows])
        self.assertIn("\\x1b[2Jclock", output("info"))

    def test_perfetto(self):
        output = self.run_all(hostile.perfetto())
        self.assert_story(output, hostile.WHOLE)
        self.assert_frames(output, hostile.WHOLE)

        rows = output("report --format jsonl")
        self.assert_all_in(hostile.WHOLE, [row["event"] for row in rows])
        self.assert_all_in(hostile.WHOLE, [key for row in rows for key in row["fields"]])
        self.assert_all_in(hostile.WHOLE, [process["name"] for process in output("tasks --json")["processes"]])
        self.assert_all_in(hostile.WHOLE, output("info"))

    def test_ftrace(self):
        output = self.run_all(hostile.ftrace())
        self.assert_story(output, hostile.WHOLE_IN_LINES)
        self.assert_frames(output, hostile.WHOLE_SYMBOLS)

    def test_function_graph(self):
        self.assert_frames(self.run_all(hostile.function_graph()), hostile.WHOLE_SYMBOLS)

    def test_systrace_page(self):
        output = self.run_all(hostile.systrace_page())
        texts = [text for text in hostile.WHOLE_IN_LINES if b"</script>" not in text]
        self.assert_story(output, texts)
        self.assert_all_in(texts, [process["name"] for process in output("tasks --json")["processes"]])

    def test_systrace_json(self):
        texts = [text for text in hostile.WHOLE_IN_LINES if "\ufffd" not in decode(text)]
        self.assert_story(self.run_all(hostile.systrace_json()), texts)

    def assert_apps(self, output):
        self.assert_frames(output, hostile.WHOLE)
        self.assert_all_in(hostile.WHOLE, output("slices"))
        self.assert_all_in(hostile.WHOLE, output("flows"))
        self.assert_all_in(hostile.WHOLE, output("counters"))
        self.assert_all_in(hostile.WHOLE, [process.get("label") for process in output("tasks --json")["processes"]])
        arguments = [value for each in output("slices --json") for value in each.get("args", {}).values()]
        self.assert_all_in(hostile.WHOLE, arguments, decode)

    def test_chrome_json(self):
        self.assert_apps(self.run_all(hostile.chrome_json()))

    def test_track_events(self):
        output = self.run_all(hostile.track_events())
        self.assert_apps(output)
        self.assert_all_in(hostile.WHOLE, [frame["layer"] for frame in output("frames --json")])

    def test_perf_data(self):
        output = self.run_all(hostile.perf_recording())
        self.assert_frames(output, hostile.WHOLE)
        self.assert_frames(output, [b"[%s]" % text for text in hostile.WHOLE if b"/" not in text])

    def test_perf_script(self):
        self.assert_frames(self.run_all(hostile.perf_script()), hostile.WHOLE_IN_LINES)

    def test_folded(self):
        self.assert_frames(self.run_all(hostile.folded()), [t for t in hostile.WHOLE_IN_LINES if b";" not in t])


class Messages(Case):
    def assert_quoted(self, *arguments):
        result = commands.run(*arguments)
        self.check(result)
        self.assertIn(printable(self.name), result.stderr.decode(), arguments)

    def test_files(self):
        missing = os.path.join(self.folder, self.name, b"missing")
        trace = self.write(hostile.dat(), b".dat")

        self.assert_quoted("info", missing)
        self.assert_quoted("info", self.write(self.name, b".junk"))
        self.assert_quoted("info", self.write(hostile.dat()[:-700], b".cut"))
        self.assert_quoted("crop", "-o", missing, trace)
        self.assert_quoted("record", *commands.MOCK_HELPER, "-o", self.write(b"", b".new"), "true")

    def test_options(self):
        trace = os.path.join(self.folder, b"plain")
        os.rename(self.write(hostile.perfetto()), trace)

        self.assert_quoted(self.name)
        self.assert_quoted("info", b"--" + self.name)
        for command, option in [
            ("report", "--format"), ("report", "--show-task"), ("report", "--show-cpu"), ("report", "--from"),
            ("report", "--filter"), ("stats", "--table"), ("flame", "--source"), ("latency", "--fail-above"),
        ]:  # fmt: skip
            self.assert_quoted(command, option, self.name, trace)

        # These suggest names from the trace.
        self.check(commands.run("report", "--filter", "2Jesc: a", "--filter", "*: title", trace))
        self.check(commands.run("flame", "--format", "svg", "--title", self.name, "--search", "<b>", trace), "svg")

    def test_saved_work(self):
        self.name = decode(self.name).encode()
        name = self.name.decode()
        trace = str(commands.TESTS / "data/small.dat")

        for i, (path, rule) in enumerate([
            (name, {"kind": "time"}),
            (trace, {"kind": name}),
            (trace, {"kind": "task", "action": "hide", "names": [{"name": name}]}),
            (trace, {"kind": "expression", "expression": name}),
        ]):  # fmt: skip
            workspace = os.path.join(self.folder, b"%d.json" % i)
            with open(workspace, "w", encoding="ascii") as file:
                json.dump({"format": "thresher-workspace", "version": 1, "files": [{"path": path}], "rules": [rule]}, file)
            self.assert_quoted("report", "--count", workspace)

    def test_no_command_is_left_out(self):
        self.assertIn("mock:tick", self.check(commands.run("list", *commands.MOCK_HELPER)))
        tested = {command.split()[0] for command in commands.ON_TRACES} | {"list", "record"}
        self.assertEqual(tested, commands.list_from_help())


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
