"""Meets the window as a screen reader does: usage: test-accessibility.py THRESHER SMALL_DAT

It speaks AT-SPI over D-Bus itself, since libatspi waits for each of its thousands of calls in turn.
"""

import os
import pathlib
import re
import shutil
import subprocess
import sys
import unittest

sys.dont_write_bytecode = True
from program import APPLICATION, WINDOW, Program

THRESHER, SMALL = (os.path.abspath(path) for path in sys.argv[1:3])
MOCK_HELPER = pathlib.Path(__file__).absolute().parents[1] / "core/recorder/mock-helper.py"
REGISTRY = shutil.which("at-spi2-registryd", path="/usr/libexec:/usr/lib:/usr/lib/at-spi2-core")
SKIPPED = 77

try:
    from gi.repository import Gio, GLib
except ImportError:
    REGISTRY = None
if REGISTRY is None:
    print("This needs at-spi2-core and python3-gi")
    sys.exit(SKIPPED)

# The test's own session bus is its accessibility bus too.
os.environ["AT_SPI_BUS_ADDRESS"] = os.environ["DBUS_SESSION_BUS_ADDRESS"]
os.environ["GTK_A11Y"] = "atspi"
os.environ["THRESHER_RECORD_HELPER"] = f"python3 '{MOCK_HELPER}'"

BUS = Gio.bus_get_sync(Gio.BusType.SESSION)
ACCESSIBLE = "org.a11y.atspi.Accessible"
REGISTRY_NAME = "org.a11y.atspi.Registry"
ROOT = "/org/a11y/atspi/accessible/root"
MAX_PENDING_CALLS = 100  # A bus allows 128.
MAX_CHILDREN = 40  # Further rows of a list are like the first.
WHOLES = {"label", "row", "scroll bar"}  # Their parts are not read.
STATE_SELECTED = 1 << 23
CONTROLS = {
    "button", "check box", "checkbox", "combo box", "grid", "link", "list item", "menu item", "progress bar",
    "radio", "row", "search box", "slider", "spin button", "switch", "tab", "text box", "toggle button",
    "tree grid", "tree item",
}  # fmt: skip


def call_all(calls):
    """Sends each (name, path, interface, method, parameters) at once. A call that fails gives None."""
    results = {}

    def on_reply(bus, result, index):
        try:
            results[index] = bus.call_finish(result).unpack()[0]
        except GLib.Error:
            results[index] = None

    for index, call in enumerate(calls):
        while index - len(results) >= MAX_PENDING_CALLS:
            GLib.MainContext.default().iteration(True)
        BUS.call(*call, None, Gio.DBusCallFlags.NONE, GLib.MAXINT, None, on_reply, index)
    while len(results) < len(calls):
        GLib.MainContext.default().iteration(True)
    return [results[index] for index in range(len(calls))]


class Node:
    def __init__(self, address, parent=None):
        self.address, self.parent = address, parent
        self.role, self.name, self.children = None, "", []

    def method(self, name):
        return (*self.address, ACCESSIBLE, name, None)

    def property(self, name):
        return (*self.address, "org.freedesktop.DBus.Properties", "Get", GLib.Variant("(ss)", (ACCESSIBLE, name)))

    def read(self, depth=sys.maxsize):
        """Copies what is there now, a level at a time."""
        level = [self]
        while level and depth > 0:
            questions = [
                (node.method("GetRoleName"), node.property("Name"), node.method("GetChildren")) for node in level
            ]
            answers = iter(call_all([call for calls in questions for call in calls]))
            for node in level:
                node.role, node.name = next(answers), next(answers) or ""
                node.children = [Node(address, node) for address in (next(answers) or [])[:MAX_CHILDREN]]
            level = [child for node in level if node.role not in WHOLES for child in node.children]
            depth -= 1
        return self

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()

    def ancestors(self):
        return [self.parent, *self.parent.ancestors()] if self.parent else []

    def is_in(self, role):
        return any(node.role == role for node in self.ancestors())

    def find(self, pattern):
        return next((node for node in self.walk() if re.search(pattern, node.name)), None)

    def has_name(self):
        """GTK 4.8 gives the name of its class for a widget that has none."""
        return self.name.strip() != "" and not re.fullmatch(r"(Gtk|Adw|Thr)[A-Z]\w*", self.name)

    def __repr__(self):
        way = [node for node in reversed(self.ancestors()) if node.has_name()] + [self]
        return " > ".join(f"{node.role} {node.name!r}" for node in way)


def setUpModule():
    registry = subprocess.Popen([REGISTRY], stdout=subprocess.DEVNULL)
    unittest.addModuleCleanup(registry.wait)
    unittest.addModuleCleanup(registry.terminate)
    subprocess.run(["gdbus", "wait", "--session", REGISTRY_NAME], check=True)

    # A current GTK sends events only while somebody has asked for them.
    wish = GLib.Variant("(sass)", ("object:state-changed", [], ""))
    BUS.call_sync(REGISTRY_NAME, "/org/a11y/atspi/registry", REGISTRY_NAME, "RegisterEvent", wish, None, 0, -1)


class Accessibility(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.program = Program(self, THRESHER, "--hide-cpu", "2", SMALL)
        self.application = self.program.wait_for(self.find_application)
        self.program.focus("^small.dat")

    def find_application(self):
        for node in Node((REGISTRY_NAME, ROOT)).read(1).children:
            question = ("org.freedesktop.DBus", "/", "org.freedesktop.DBus", "GetConnectionUnixProcessID")
            if call_all([(*question, GLib.Variant("(s)", node.address[:1]))]) == [self.program.process.pid]:
                return Node(node.address)
        return None

    def wait_for_window(self, title):
        return self.program.wait_for(lambda: self.application.read(2).find(title))

    def wait_for(self, node, pattern):
        """The descendant whose name matches, once there is one."""
        return self.program.wait_for(lambda: node.read().find(pattern), f"a name like {pattern!r}")

    def assert_named(self, top, roles=CONTROLS):
        controls = [node for node in top.read().walk() if node.role in roles]
        self.assertTrue(controls)

        # A drop-down shows its choice in a list item of GTK's own.
        unnamed = [node for node in controls if not node.has_name()]
        unnamed = [node for node in unnamed if not (node.role == "list item" and node.is_in("combo box"))]
        with self.subTest(top.name):
            self.assertEqual([repr(node) for node in unnamed], [])

    def test_panels_have_names(self):
        window = self.wait_for_window("^small.dat")
        self.program.activate("compare-uri", repr(pathlib.Path(SMALL).as_uri()))
        self.wait_for(window, r"^(?!#).*, Before \d")
        self.program.activate("show-tab", "'statistics'")
        self.wait_for(window, "^Task rt-app, .*%")
        self.program.activate("show-tab", "'flame'")
        self.program.activate("show-tab", "'latency'")
        self.wait_for(window, r"^Worst 67\.\d+ ms, Task rcu_preempt, ")
        self.program.activate("next-worst")
        self.wait_for(window.find("^Details$"), "^rcu_preempt waited")

        self.program.activate("go-to-entry", "uint32 22")
        self.program.activate("pair-events")
        self.wait_for(self.wait_for_window("^Pair Events$"), "^next_pid$")
        self.program.focus("^Pair Events$")
        self.program.press("alt+p")
        self.program.wait_for(lambda: self.program.is_enabled("longest-pair"))
        self.program.activate("longest-pair")
        self.assert_named(window)

    def test_dialogs_have_names(self):
        self.program.activate("set-bookmark", "(int64 10000000000, 'Late', 'A note')")
        for action, title, content in [
            ("filter-time", "Time Range", "Apply"),
            ("files", "Files", "Line Up"),
            ("go-to", "Go ", "Cancel"),
            ("bookmarks", "Bookmarks", "Late"),
            ("add-bookmark", "Bookmark$", "Cancel"),
            ("export", "Export", "Cancel"),
            ("pair-events", "Pair Events", "^Matching Field$"),
            ("plot-field", "Plot Field", "Cancel"),
            ("palette", "Find Anything", "^Open a trace"),
            ("help", "^Help$", "^It waited for a CPU$"),
            ("shortcuts", "Keyboard Shortcuts", "^Full screen$"),
        ]:
            parameter = "(uint32 0, 'common_pid')" if action == "plot-field" else None
            self.program.activate(action, parameter, APPLICATION if action in ("help", "shortcuts") else WINDOW)
            dialog = self.wait_for_window(title)
            self.wait_for(dialog, content)
            self.assert_named(dialog)

            self.program.focus(title)
            self.program.press("Escape")
            self.program.wait_for(lambda: not self.application.read(2).find(title))

    def test_filters_have_names(self):
        window = self.wait_for_window("^small.dat")
        for action, content in [
            ("filter-tasks", r"^rt-app 133, .* s, List ticked, Graph ticked$"),
            ("filter-events", "^Ticks: softirq_entry$"),
            ("filter-cpus", r"^CPU 2, .*, List not ticked, Graph not ticked$"),
            ("lanes", "^CPUs, collapsed, Shown partly ticked, Pinned not ticked$"),
        ]:
            self.program.activate(action)
            self.wait_for(window, content)
        self.assert_named(window)

    def test_about_has_names(self):
        self.program.activate("about", None, APPLICATION)
        dialog = self.wait_for_window("^About")
        self.wait_for(dialog, "Legal")
        # Its text boxes are on pages that Thresher does not offer.
        self.assert_named(dialog, CONTROLS - {"text box"})

    def test_menus_have_names(self):
        window = self.wait_for_window("^small.dat")
        self.program.activate("go-to-entry", "uint32 22")
        self.wait_for(window, "^# 22, ")
        for action, key, item in [("focus-graph", "F10", "Keyboard Shortcuts"), ("focus-graph", "Menu", "Collapse")]:
            self.program.activate(action)
            self.program.press(key)
            menu = next(node for node in self.wait_for(window, item).ancestors() if node.role == "menu")
            self.assert_named(menu)
            self.program.press("Escape")
            self.program.wait_for(lambda: not window.read().find(item))

    def test_record_dialog_has_names(self):
        self.program.activate("record")
        dialog = self.wait_for_window("^Record a Trace$")
        self.program.focus("^Record a Trace$")
        self.program.press("alt+e")
        button = self.wait_for(dialog, "List Events")
        call_all([(*button.address, "org.a11y.atspi.Action", "DoAction", GLib.Variant("(i)", (0,)))])
        self.wait_for(dialog, "^irq$")
        self.assert_named(dialog)

    def test_selection_is_told(self):
        window = self.wait_for_window("^small.dat")
        self.program.activate("go-to-entry", "uint32 22")
        row = self.wait_for(window, r"^# 22, Time 9\.492173591, CPU 3, .*Event sched_waking")
        other = window.find("^# 21, ")
        states = call_all([row.method("GetState"), other.method("GetState")])
        self.assertEqual([state[0] & STATE_SELECTED for state in states], [STATE_SELECTED, 0])

        graph = window.find("^Graph$")
        for action in "focus-graph", "next-lane", "next-lane", "next-bar":
            self.program.activate(action)
        self.wait_for(graph, r"^CPU \d: .*Duration \d")

    def visit_with_tab(self, window, key):
        """The names of what takes the focus in a round of the window, and of all around those."""
        paths = []

        def on_event(bus, sender, path, interface, signal, parameters):
            if parameters[1] == 1:
                paths.append(path)

        events = ("org.a11y.atspi.Event.Object", "StateChanged", None, "focused", Gio.DBusSignalFlags.NONE)
        subscription = BUS.signal_subscribe(window.address[0], *events, on_event)

        # F9 comes last, and so tells when all have been handled.
        self.program.press(*[key] * 60, "F9")
        self.program.wait_for(lambda: "<false>" in self.program.describe("show-details"))
        self.program.activate("show-details")
        nodes = {node.address[1]: node for node in window.read().walk()}
        BUS.signal_unsubscribe(subscription)
        return {around.name for path in paths if path in nodes for around in [nodes[path], *nodes[path].ancestors()]}

    def test_tab_reaches_every_part(self):
        window = self.wait_for_window("^small.dat")
        everywhere = {"Main Menu", "Remove “Hide CPU 2”", "Filter expression", "Graph", "Views", "Details"}
        self.program.activate("go-to-entry", "uint32 22")

        for tab, key, content, parts in [
            ("events", "Tab", "^# 22, ", {"Search events", "Events"}),
            ("events", "shift+Tab", "^# 22, ", {"Search events", "Events"}),
            ("latency", "Tab", "^Worst 67", {"Latency by task", "Histogram of the waits", "Worst cases"}),
            ("statistics", "shift+Tab", "^Task rt-app, .*%", {"Table", "Range", "Search rows", "Copy Table", "Tasks"}),
        ]:
            self.program.activate("show-tab", repr(tab))
            self.wait_for(window, content)
            with self.subTest(tab=tab, key=key):
                self.assertEqual((everywhere | parts) - self.visit_with_tab(window, key), set())


unittest.main(argv=sys.argv[:1] + sys.argv[3:])
