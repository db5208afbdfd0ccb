"""Speaks thresher-record-helper's protocol with no kernel, for tests on the host.

usage: mock-helper.py [FAULT]
A recording has one event when it starts, and one more when it is stopped.
"""

import struct
import sys

PAGE_SIZE = 4096
FORMAT = b"""name: tick
ID: 7
format:
\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;
\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;

\tfield:int value;\toffset:8;\tsize:4;\tsigned:1;

print fmt: "value=%d", REC->value
"""
PAGE_HEADER = b"\tfield: local_t commit;\toffset:8;\tsize:8;\n\tfield: char data;\toffset:16;\tsize:4080;\n"
NONSENSE = {
    "bad-cpu": b"pages 0 9 0\n",
    "bad-buffer": b"pages 1 0 0\n",
    "bad-section": b"section 3 0 0\n",
    "half-a-page": b"pages 0 0 3\nabc",
    "second-machine": b"machine 4096 1 2\n\0\x08",
    "huge": b"pages 0 0 99999999999\n",
    "chatter": b"Welcome to the board!\n",
}
fault = sys.argv[1] if len(sys.argv) > 1 else ""


def write(data):
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def reply(kind, a=0, b=0, data=b""):
    write(f"{kind} {a} {b} {len(data)}\n".encode() + data)


def sized(data):
    return struct.pack("<Q", len(data)) + data


def send_event(value):
    reply("pages", 0, 0, struct.pack("<QQIHHii", value * 1000, 16, 3, 7, 0, 1, value).ljust(PAGE_SIZE, b"\0"))


def record(settings):
    if fault == "refuse":
        reply("error", 1, 0, b"No such <event>")
        return
    reply("machine", PAGE_SIZE, 1, b"\0\x08")
    reply("option", 5, 0, b"Linux board 6.1.0 aarch64\0")
    reply("section", 16, 0, b"header_page\0" + sized(PAGE_HEADER) + b"header_event\0" + sized(b""))
    reply("section", 18, 0, struct.pack("<I5sI", 1, b"mock", 1) + sized(FORMAT))
    reply("buffer", PAGE_SIZE, 0, b"\0local\0")
    reply("warning", 0, 0, "; ".join(settings).encode())
    reply("started")
    send_event(1)
    reply("status", 5)
    if fault == "die":
        sys.exit(1)
    write(NONSENSE.get(fault, b""))
    if not sys.stdin.readline() or fault == "hang":
        return
    reply("stopped")
    send_event(2)
    reply("done")


def serve():
    settings = []
    for line in sys.stdin:
        request, _, argument = line.strip().partition(" ")
        if request == "hello":
            reply("hello", 2 if fault == "newer" else 1)
        elif request == "set":
            settings.append(argument)
        elif request == "start":
            record(settings)
        elif request == "list":
            reply("events", 0, 0, b"irq:softirq_entry\nirq:softirq_exit\nmock:tick\nmock:tock\nbad:\x1b[0m")
            reply("tracers", 0, 0, b"blk\nfunction\nnop")
            reply("clocks", 0, 0, b"local\nmono")
            reply("done")


try:
    serve()
except ConnectionError:
    pass
