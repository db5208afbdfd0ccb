"""Holds the manual pages to --help: usage: test-manual-pages.py FOLDER THRESHER_CLI [THRESHER]"""

import re
import subprocess
import sys
import unittest
from pathlib import Path

from help_text import list_commands, list_options

FOLDER, CLI, *WINDOW = map(Path, sys.argv[1:])


class Page:
    def __init__(self, program):
        _, *parts = re.split(r"^\.S[HS] (.*)\n", (FOLDER / f"{program.name}.1").read_text(), flags=re.MULTILINE)
        self.sections = dict(zip(parts[::2], parts[1::2]))

    def list_options(self, title):
        """Those of a section, and of the shared sections that it says it takes."""
        text = self.sections[title]
        tags = re.findall(r"^\.T[PQ]\n\.\w+ (\\-.*)", text, re.MULTILINE)
        options = {re.match(r"(-\w, )?--[\w-]+=?", tag.replace("\\", "").replace(' ", " ', ", "))[0] for tag in tags}
        if shared := re.search(r"It takes the (.*?) options", text):
            for name in re.split(", | and ", shared[1]):
                options |= self.list_options(f"{name.upper()} OPTIONS")
        return options


class ManualPages(unittest.TestCase):
    def test_are_well_formed(self):
        for program in CLI, *WINDOW:
            subprocess.run(["mandoc", "-Tlint", "-Wwarning", FOLDER / f"{program.name}.1"], check=True)

    def test_have_every_command_and_no_other(self):
        self.assertEqual([title for title in Page(CLI).sections if title.islower()], list_commands(CLI))

    def test_have_the_options_of_each_command(self):
        page = Page(CLI)
        for command in list_commands(CLI):
            with self.subTest(command):
                self.assertEqual(page.list_options(command) | {"-h, --help"}, list_options(CLI, command))

    def test_have_the_options_of_the_window(self):
        for program in WINDOW:
            self.assertEqual(Page(program).list_options("OPTIONS"), list_options(program))


unittest.main(argv=sys.argv[:1])
