"""Types into a real bash: usage: test-completion.py SCRIPT SAMPLE THRESHER_CLI [THRESHER]"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from help_text import list_commands, list_options, read_help

SCRIPT, SAMPLE, CLI, *WINDOW = (Path(path).resolve() for path in sys.argv[1:])

START_OF_LINE = "\x01"
TAB = "\t"
INSERT_ALL = "\x1b*"


def type_keys(keys):
    """Returns the words of the line that the keys leave."""
    with tempfile.TemporaryDirectory() as folder:
        for name in "late wake-up.dat", "rules.json":
            Path(folder, name).touch()
        path = os.pathsep.join([*(str(program.parent) for program in [CLI, *WINDOW]), os.environ["PATH"]])
        shell = subprocess.run(
            ["bash", "--norc", "-i"],
            input=f"source {shlex.quote(str(SCRIPT))}\n{keys}{START_OF_LINE}printf '%s\\n' \n",
            env={**os.environ, "PATH": path, "HOME": folder, "HISTFILE": "", "INPUTRC": os.devnull, "TERM": "dumb"},
            cwd=folder,
            capture_output=True,
            text=True,
            check=True,
            start_new_session=True,
        )
    return shell.stdout.splitlines()


def list_offers(line):
    """What bash offers for the word that would follow the line, which may end in a start of it."""
    return set(type_keys(line + INSERT_ALL)[len(line.split(" ")) - 1 :])


def list_long_options(*command):
    return {option.split()[-1].rstrip("=") for option in list_options(*command)}


class Completion(unittest.TestCase):
    def assert_completes(self, line, word):
        with self.subTest(line):
            self.assertEqual(type_keys(line + TAB)[-1], word)

    def test_commands(self):
        self.assertEqual(list_offers("thresher-cli "), set(list_commands(CLI)))
        self.assert_completes("thresher-cli lat", "latency")
        self.assert_completes("thresher-cli --v", "--version")

    def test_options(self):
        for command in list_commands(CLI):
            with self.subTest(command):
                self.assertEqual(list_offers(f"thresher-cli {command} --"), list_long_options(CLI, command))
        for program in WINDOW:
            self.assertEqual(list_offers("thresher --"), list_long_options(program))

    def test_values(self):
        self.assert_completes("thresher-cli report --format j", "jsonl")
        self.assert_completes("thresher-cli flame --format=s", "--format=svg")
        self.assert_completes("thresher-cli record -p function_", "function_graph")
        self.assert_completes("thresher-cli record -e sched:sched_switch --preset=power --preset b", "block")

    def test_offers_only_values_that_are_taken(self):
        for command, option in ("report", "--format"), ("report", "--mask"), ("flame", "--format"):
            values = list_offers(f"thresher-cli {command} {option} ")
            self.assertGreater(len(values), 1)
            for value in values:
                subprocess.run([CLI, command, option, value, SAMPLE], check=True, stdout=subprocess.DEVNULL)

    def test_offers_every_table_and_preset(self):
        for command in "stats", "compare":
            refusal = subprocess.run([CLI, command, "--table", "?", SAMPLE, SAMPLE], capture_output=True, text=True)
            tables = refusal.stderr.strip().rpartition(": ")[2].split(", ")
            self.assertEqual(list_offers(f"thresher-cli {command} --table "), set(tables))

        presets = re.search(r"--preset=\S+ +(.*)", read_help(CLI, "record"))[1].replace(" (the default)", "")
        self.assertEqual(list_offers("thresher-cli record --preset "), set(re.split(", | or ", presets)))

    def test_files(self):
        for line in "info la", "report --all la", "report --format=csv la", "crop -o la", "record cat la":
            self.assert_completes(f"thresher-cli {line}", "late wake-up.dat")
        self.assert_completes("thresher-cli report --rules=ru", "--rules=rules.json")
        for _ in WINDOW:
            self.assert_completes("thresher la", "late wake-up.dat")

    def test_no_files_where_none_belongs(self):
        self.assert_completes("thresher-cli report --show-task la", "la")
        self.assert_completes("thresher-cli list la", "la")

    def test_program_to_record(self):
        self.assert_completes("thresher-cli record --duration 1 -F thresher-c", "thresher-cli")


unittest.main(argv=sys.argv[:1])
