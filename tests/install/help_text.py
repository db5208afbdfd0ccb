"""What the programs' --help says, for the tests of what has to agree with it."""

import re
import subprocess


def read_help(*command):
    return subprocess.run([*command, "--help"], check=True, capture_output=True, text=True).stdout


def list_commands(program):
    commands = re.findall(r"^  ([a-z][a-z-]*)  ", read_help(program), re.MULTILINE)
    assert "report" in commands
    return commands


def list_options(*command):
    """Each as written there, without its placeholder: "--json", "-o, --output=" and so on."""
    options = set(re.findall(r"^ +((?:-\w, )?--[\w-]+=?)", read_help(*command), re.MULTILINE))
    assert "-h, --help" in options
    return options
