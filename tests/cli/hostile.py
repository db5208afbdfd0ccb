"""Writes a trace in each format, with hostile text in every place where that format has text."""

import json
import struct
import sys

from commands import TESTS

sys.path.insert(0, str(TESTS / "fuzz"))

import apps
import perf_data
import shapes
from shapes import field, packet, sized

# Each fits in a task's name.
TEXTS = [
    b"\x1b[2Jesc",
    b"\x1b]0;title\x07",
    "\x9b31mc1".encode(),
    b"\x9b31mbyte",
    b"a\x08\x7f\tb",
    "\u202egpj.exe".encode(),
    "\u2067a\u2028b".encode(),
    b"\xff\xc0\xafa\xe2\x82",
    b"\xed\xa0\x80a\xef\xbf\xbf",
    b'"a","b\\',
    b"'a',b",
    b"<b>&amp&",
    b"]]><!--",
    b"</script>a",
    b"=1+A1",
    b"+A1",
    b"-A1",
    b"@SUM(A1)",
    b"%n%s%999d",
    b"\x011\x02a\x03",
    b"cr\rFORGED",
    b"lf\nFORGED",
    b"nul\0FORGED",
]

# A NUL ends a name in any format, and a line end does in the text formats.
WHOLE = [text for text in TEXTS if b"\0" not in text]
IN_LINES = [text for text in TEXTS if b"\n" not in text and b"\r" not in text]
WHOLE_IN_LINES = [text for text in WHOLE if text in IN_LINES]

# In a symbol, these would start a module, an offset, a version or an address.
WHOLE_SYMBOLS = [text for text in WHOLE_IN_LINES if not set(text) & set(b"\t+@") and not text.startswith(b"<b")]

KERNEL = 0xFFFFFFFF81000000


def markers(text, pid):
    return [
        b"B|%d|%s" % (pid, text),
        b"C|%d|%s|5" % (pid, text),
        b"S|%d|%s|1" % (pid, text),
        b"N|%d|%s|%s" % (pid, text, text),
        b"note: said=%s said=again" % text,
        b"F|%d|%s|1" % (pid, text),
        b"E",
        text,
    ]


def story(texts):
    """Yields the pid, event and fields of a trace in which each text names a task that wakes the next."""
    for i, text in enumerate(texts):
        pid, next_pid, next_text = 100 + i, 100 + (i + 1) % len(texts), texts[(i + 1) % len(texts)]
        yield pid, b"sched_waking", {b"comm": next_text, b"pid": next_pid, b"prio": 120, b"target_cpu": 0}
        yield pid, b"irq_handler_entry", {b"irq": i, b"name": text}
        yield pid, b"irq_handler_exit", {b"irq": i, b"ret": 1}
        yield pid, b"devfreq_frequency", {b"dev_name": text, b"freq": 7}
        yield pid, b"sample", {b"label": text, b"value": i}
        yield pid, text, {text: text}
        for marker in markers(text, pid):
            yield pid, b"print", {b"buf": marker}
        yield pid, b"sched_switch", {
            b"prev_comm": text, b"prev_pid": pid, b"prev_prio": 120, b"prev_state": 1,
            b"next_comm": next_text, b"next_pid": next_pid, b"next_prio": 120,
        }  # fmt: skip


def dat_format(kernel_id, name, fields):
    lines, offset = [b"\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n"], 8
    for key, value in fields.items():
        size, declaration = (8, b"unsigned long %s") if isinstance(value, int) else (64, b"char %s[64]")
        lines.append(b"\tfield:%s;\toffset:%d;\tsize:%d;\tsigned:0;\n" % (declaration % key, offset, size))
        offset += size
    words = b" ".join(key + (b"=%lu" if isinstance(value, int) else b"=%s") for key, value in fields.items())
    arguments = b"".join(b", REC->" + key for key in fields)
    return b'name: %s\nID: %d\nformat:\n%s\nprint fmt: "%s"%s\n' % (name, kernel_id, b"".join(lines), words, arguments)


def dat_page(time, kernel_id, pid, fields):
    values = (struct.pack("<Q", v) if isinstance(v, int) else v.ljust(64, b"\0") for v in fields.values())
    event = struct.pack("<HHi", kernel_id, 0, pid) + b"".join(values)
    return (struct.pack("<Q", time) + sized(8, struct.pack("<II", 0, len(event) + 4) + event)).ljust(512, b"\0")


def dat():
    """Version 6, with a second buffer. Its symbols are those of function calls."""
    events = [(pid, name, {b"ip": KERNEL - 64, **f} if name == b"print" else f) for pid, name, f in story(TEXTS)]
    for i in range(len(TEXTS)):
        for name in b"funcgraph_entry", b"funcgraph_exit":
            events.append((100, name, {b"func": KERNEL + 64 * i, b"depth": 0}))
    kinds = {name: fields for _, name, fields in events}
    ids = {name: 300 + i for i, name in enumerate(kinds)}
    pages = b"".join(dat_page(1000 * i + 1000, ids[name], pid, f) for i, (pid, name, f) in enumerate(events))
    everything = b"".join(WHOLE).replace(b" ", b"")

    head = shapes.dat_header(6, 512) + shapes.page_format(512) + struct.pack("<II", 0, len(kinds))
    for name, fields in kinds.items():
        system = name.replace(b"\0", b"") if name in TEXTS else b"ftrace"
        head += system + b"\0" + struct.pack("<I", 1) + sized(8, dat_format(ids[name], name, fields))
    symbols = [b"%x T %s\n" % (KERNEL + 64 * i, text) for i, text in enumerate([b"tracing_mark_write", *TEXTS], -1)]
    head += sized(4, b"".join(symbols) + b"%x T end\n" % (KERNEL + 65536)) + sized(4, b"")
    head += sized(8, b"".join(b"%d %s\n" % (100 + i, text) for i, text in enumerate(TEXTS)))
    head += struct.pack("<I", 1) + b"options  \0"
    head += struct.pack("<H", 5) + sized(4, b"Linux host %s %s\0" % (everything, everything))

    start = -(-(len(head) + 1024) // 512) * 512
    second = start + len(pages)
    head += struct.pack("<H", 3) + sized(4, struct.pack("<Q", second) + everything + b"\0")
    head += struct.pack("<H", 4) + sized(4, b"") + bytes(2)
    head += b"flyrecord\0" + struct.pack("<QQ", start, len(pages)) + sized(8, b"[\x1b[2Jclock\xff]")
    instance = (b"flyrecord\0" + struct.pack("<QQ", second + 512, 512) + sized(8, b"[local]")).ljust(512, b"\0")
    return head.ljust(start, b"\0") + pages + instance + dat_page(500, ids[b"sample"], 100, kinds[b"sample"])


PERFETTO_EVENTS = {b"sched_switch": 4, b"sched_waking": 20, b"irq_handler_entry": 36, b"devfreq_frequency": 541}


def perfetto_event(name, fields):
    if name == b"print":
        return field(3, field(2, fields[b"buf"]))
    if name in PERFETTO_EVENTS:
        return field(PERFETTO_EVENTS[name], *(field(i, value) for i, value in enumerate(fields.values(), 1)))
    generic = (field(2, field(1, key), field(4 if isinstance(v, int) else 3, v)) for key, v in fields.items())
    return field(327, field(1, name), *generic)


def perfetto():
    events = (
        field(2, field(1, 1000 * i + 1000), field(2, pid), perfetto_event(name, fields))
        for i, (pid, name, fields) in enumerate(story(TEXTS))
    )
    everything = b"".join(TEXTS)
    packets = [
        packet(field(45, field(1, field(3, everything), field(4, everything)))),
        packet(field(1, field(1, 0), *events), field(10, 1)),
    ]
    for i, text in enumerate(TEXTS, 1):
        process = field(1, field(1, 200 + i), field(2, 1), field(3, text), field(3, text))
        thread = field(2, field(1, 300 + i), field(2, text), field(3, 200 + i))
        packets.append(packet(field(8, 500), field(2, process, thread)))
        packets.append(packet(field(8, 600), field(7, field(10, field(1, text), field(2, 9)))))

        frames = field(5, field(1, i), field(2, text)), field(6, field(1, i), field(2, i))
        interned = field(12, *frames, field(7, field(1, i), field(2, i)))
        sample = field(66, field(1, 0), field(2, 200 + i), field(3, 300 + i), field(4, i))
        packets.append(packet(field(8, 700 + i), field(10, 2), field(13, 1), interned, sample))
    return b"".join(packets)


def describe(name, fields):
    words = b" ".join(b"%s=%s" % (key, b"%d" % v if isinstance(v, int) else v) for key, v in fields.items())
    if name == b"print":
        return b"tracing_mark_write: " + fields[b"buf"]
    return name + b": " + words.replace(b"prev_state=1", b"prev_state=S ==>")


def ftrace():
    lines = [b"# tracer: nop"]
    for i, (pid, name, fields) in enumerate(story(IN_LINES)):
        lines.append(b"%16s-%d [000] ..... 1.%06d: %s" % (IN_LINES[pid - 100], pid, i, describe(name, fields)))
    for text in IN_LINES:
        lines += [b"  task-7 [001] ..... 2.000000: <stack trace>", b" => " + text]
    lines += [b"  task-7 [001] ..... 2.000001: tracing_mark_write: " + text for text in TEXTS]
    return b"\n".join(lines) + b"\n"


def function_graph():
    calls = (b"  1.%06d |   0)  %s-%d  |   1.000 us    |  %s();\n" % (5 * i, t, 100 + i, t) for i, t in enumerate(IN_LINES))
    return b"# tracer: function_graph\n" + b"".join(calls)


def systrace_page():
    dump = b"PROCESS DUMP\nUSER PID PPID VSZ RSS WCHAN PC S NAME COMM\n"
    dump += b"".join(b"root %d 1 0 0 0 0 S %s %s\n" % (200 + i, text, text) for i, text in enumerate(IN_LINES))
    blocks = (block.replace(b"</script>", b"") for block in (dump, ftrace()))
    script = b'<script class="trace-data" type="application/text">\n%s</script>\n'
    return b"<!DOCTYPE html>\n<html><body>\n" + b"".join(script % block for block in blocks) + b"</body></html>\n"


def systrace_json():
    return json.dumps({"traceEvents": [], "systemTraceEvents": ftrace().decode(errors="surrogateescape")}).encode()


def chrome_json():
    events = []
    for i, text in enumerate(text.decode(errors="surrogateescape") for text in TEXTS):
        common = {"pid": 100 + i, "tid": 100 + i, "ts": 10 * i, "name": text, "cat": text}
        events += [
            {**common, "ph": "M", "name": "process_name", "args": {"name": text}},
            {**common, "ph": "M", "name": "process_labels", "args": {"labels": text}},
            {**common, "ph": "X", "dur": 5, "args": {text: text}, "bind_id": 1, "flow_in": True, "flow_out": True},
            {**common, "ph": "b", "id": text},
            {**common, "ph": "C", "args": {text: i}},
        ]
    return json.dumps(events, ensure_ascii=False).encode(errors="surrogateescape")


def track_events():
    packets = [apps.clocks({apps.BOOTTIME: 0, apps.REALTIME: 0})]
    for i, text in enumerate(TEXTS, 100):
        packets += [
            apps.package(text, i) + apps.process(i, b"app", uid=i) + apps.thread(i, i, text),
            apps.work(10 * i, 10 * i + 5, i, text, field(22, text), apps.annotation(text, text), field(36, 1)),
            apps.frame(2 * i, i, i, 10 * i, 10 * i + 2, 10 * i + 9, apps.APP_WAS_LATE, layer=text),
            apps.log(10 * i, i, i, 6, text, text),
            apps.battery(i, field(1, 5), field(5, text)) + apps.rail(text, [(i, i)]) + apps.gpu_counter(text, [(i, 1)]),
        ]
    return b"".join(packets)


def perf_recording():
    perf = perf_data.Writer()
    records = (
        perf.name(0, i, text) + perf.mapping(0, i, 0x1000, 0x1000, b"/lib/" + text, build_id=b"id") + perf.sample(i, 0x1000, pid=i)
        for i, text in enumerate(TEXTS, 100)
    )
    return perf.file(b"".join(records))


def perf_script():
    sample = b"%s %d [000] 1.%06d: 5 %s: \n\t1000 %s+0x1 (/lib/%s)\n\t2000 [unknown] (/lib/%s)\n\n"
    plain = (sample % (t, 100 + i, i, b"cycles", t, t, t) for i, t in enumerate(IN_LINES))
    events = (sample % (b"task", 7, 100 + i, t, b"main", b"a", b"a") for i, t in enumerate(IN_LINES))
    return b"".join([*plain, *events])


def folded():
    return b"".join(b"main;%s 1\n" % text for text in IN_LINES) + b"".join(IN_LINES) + b"\n"
