"""Writes the packets of programs and of Android, for Perfetto's format."""

import struct
import sys

from commands import TESTS

sys.path.insert(0, str(TESTS / "fuzz"))

from shapes import field, packet, varint

REALTIME, MONOTONIC, BOOTTIME = 1, 3, 6
BEGIN, END, INSTANT = 1, 2, 3
ON_TIME, LATE = 1, 2
NO_JANK, DISPLAY_WAS_LATE, APP_WAS_LATE = 1, 16, 64


def real(number, value):
    return varint(number << 3 | 1) + struct.pack("<d", value)


def clocks(readings):
    return packet(field(6, *(field(1, field(1, clock), field(2, time)) for clock, time in readings.items())))


def thread(pid, tid, name):
    """Its track's uuid is its tid."""
    return packet(field(10, 1), field(60, field(1, tid), field(4, field(1, pid), field(2, tid), field(5, name))))


def process(pid, name, uid=0):
    return packet(field(8, 1), field(2, field(1, field(1, pid), field(2, 1), field(3, name), field(5, uid))))


def event(time, kind, track, name=b"", *more, clock=BOOTTIME):
    body = field(11, field(9, kind), field(11, track), field(23, name), *more)
    return packet(field(8, time), field(58, clock), field(10, 1), body)


def work(start, end, track, name, *more, clock=BOOTTIME):
    return event(start, BEGIN, track, name, *more, clock=clock) + event(end, END, track, clock=clock)


def annotation(name, text):
    return field(4, field(10, name), field(6, text))


def frame(cookie, pid, token, start, expected_end, end, jank, layer=b"list"):
    def part(time, number, *fields):
        return packet(field(8, time), field(76, field(number, *fields)))

    common = field(2, token), field(3, token + 1000), field(4, pid), field(5, layer)
    outcome = field(6, ON_TIME if jank == NO_JANK else LATE), field(7, int(end <= expected_end)), field(9, jank)
    return b"".join(
        [
            part(start, 3, field(1, cookie), *common),
            part(expected_end, 5, field(1, cookie)),
            part(start, 4, field(1, cookie + 1), *common, *outcome),
            part(end, 5, field(1, cookie + 1)),
        ]
    )


def log(time, pid, tid, priority, tag, message):
    line = field(2, pid), field(3, tid), field(5, time), field(6, tag), field(7, priority), field(8, message)
    return packet(field(39, field(1, *line)))


def battery(time, *fields):
    return packet(field(8, time), field(38, *fields))


def rail(name, readings):
    """Each reading is a time in milliseconds, and the energy until then."""
    data = (field(2, field(1, 4), field(2, time), field(3, energy)) for time, energy in readings)
    return packet(field(8, 1), field(40, field(1, field(1, 4), field(2, name)), *data))


def gpu_counter(name, readings):
    described = packet(field(8, 1), field(52, field(1, field(1, field(1, 9), field(2, name)))))
    values = (packet(field(8, time), field(52, field(2, field(1, 9), real(3, value)))) for time, value in readings)
    return described + b"".join(values)


def package(name, uid):
    return packet(field(47, field(1, field(1, name), field(2, uid))))
