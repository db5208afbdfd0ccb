"""Starts the thresher binary, and drives it over D-Bus and with keys."""

import os
import re
import subprocess
import tempfile
import time

APPLICATION = "/org/thresher/Thresher"
WINDOW = APPLICATION + "/window/1"
PATIENCE_S = 180  # Only so that a wait in vain ends in a traceback, which the runner's limit does not give.


def output(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout


def call(name, path, method, *arguments):
    return output("gdbus", "call", "-e", "-d", name, "-o", path, "-m", method, *arguments)


def get_state_folder(test):
    """The runs within one test share it."""
    if not hasattr(test, "state_folder"):
        test.state_folder = test.enterContext(tempfile.TemporaryDirectory())
    return test.state_folder


class Program:
    """A running thresher."""

    def __init__(self, test, thresher, *arguments, **options):
        # With no renderer named, GTK has to find out that the display has no OpenGL.
        environment = {key: value for key, value in os.environ.items() if key != "GSK_RENDERER"}
        environment["XDG_STATE_HOME"] = get_state_folder(test)
        self.process = subprocess.Popen([thresher, *arguments], env=environment, **options)
        test.addCleanup(self.process.__exit__, None, None, None)
        test.addCleanup(self.process.kill)
        self.name = self.wait_for(self.find_bus_name)

    def wait_for(self, condition, what="it"):
        deadline = time.monotonic() + PATIENCE_S
        while not (result := condition()):
            assert self.process.poll() is None, "thresher has exited"
            assert time.monotonic() < deadline, f"{what} never came"
            time.sleep(0.05)
        return result

    def find_bus_name(self):
        """It has a second connection for AT-SPI, with no actions, and the bus lists names in no order."""
        bus = "org.freedesktop.DBus"
        for name in re.findall(r"'(:[\d.]+)'", call(bus, "/", f"{bus}.ListNames")):
            if f" {self.process.pid}," in call(bus, "/", f"{bus}.GetConnectionUnixProcessID", name):
                if "'quit'" in call(name, APPLICATION, "org.gtk.Actions.List"):
                    return name
        return None

    def describe(self, action):
        return call(self.name, WINDOW, "org.gtk.Actions.Describe", action)

    def is_enabled(self, action):
        return self.describe(action).startswith("((true")

    def activate(self, action, parameter=None, path=WINDOW):
        """The parameter is in GVariant's text format."""
        parameters = f"[<{parameter}>]" if parameter else "[]"
        reply = call(self.name, path, "org.gtk.Actions.Activate", action, parameters, "{}")
        assert reply == "()\n", f"{action} was not taken"

    def focus(self, title):
        search = ("xdotool", "search", "--all", "--onlyvisible", "--pid", str(self.process.pid), "--name", title)
        output("xdotool", "windowfocus", "--sync", self.wait_for(lambda: output(*search).split())[0])

    def press(self, *keys):
        output("xdotool", "key", *keys)

    def quit(self):
        self.press("ctrl+q")
        return self.process.wait()
