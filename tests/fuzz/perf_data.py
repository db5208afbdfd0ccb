"""Writes perf.data files, as bytes."""

import struct
import subprocess

IP, TID, TIME, READ, CHAIN, ID, CPU, PERIOD, RAW = 1, 2, 4, 16, 32, 64, 128, 256, 1024
KERNEL, USER = 1, 2
IN_KERNEL, IN_USER = 2**64 - 128, 2**64 - 512
EXEC = OUT = 1 << 13
PREEMPTED = HAS_BUILD_ID = 1 << 14


def pad(text):
    return text + bytes(8 - len(text) % 8)


class Writer:
    """All its events have an address, ids, a time, a CPU, a period and a chain. Their ids count from 1."""

    def __init__(self, order="<"):
        self.order = order

    def pack(self, layout, *values):
        return struct.pack(self.order + layout, *values)

    def attr(self, kind=1, config=0, parts=0, count_parts=0):
        has_trailers = 1 << (18 if self.order == "<" else 45)
        parts |= IP | TID | TIME | CHAIN | ID | CPU | PERIOD
        return self.pack("IIQQQQQ", kind, 128, config, 1, parts, count_parts, has_trailers).ljust(128, b"\0")

    def record(self, kind, body=b"", misc=0):
        return self.pack("IHH", kind, misc, 8 + len(body)) + body

    def stamped(self, kind, body, time, pid=7, cpu=0, misc=0):
        return self.record(kind, body + self.pack("iiQQII", pid, pid, time, 0, cpu, 0), misc)

    def sample(self, time, *chain, pid=7, cpu=0, event=1, period=1, counts=b"", more=b""):
        mode = KERNEL if chain[:1] == (IN_KERNEL,) else USER
        address = next((address for address in chain if address < IN_USER), 0)
        head = self.pack("QiiQQIIQ", address, pid, pid, time, event, cpu, 0, period)
        return self.record(9, head + counts + self.pack(f"Q{len(chain)}Q", len(chain), *chain) + more, mode)

    def name(self, time, pid, name, misc=0):
        return self.stamped(3, self.pack("ii", pid, pid) + pad(name), time, pid, misc=misc)

    def fork(self, time, pid, parent):
        return self.stamped(7, self.pack("iiiiQ", pid, parent, pid, parent, time), time, parent)

    def mapping(self, time, pid, start, size, path, offset=0, build_id=b""):
        body = self.pack("iiQQQB3x20sII", pid, pid, start, size, offset, len(build_id), build_id, 5, 2) + pad(path)
        return self.stamped(10, body, time, pid, misc=(KERNEL if pid < 0 else USER) | HAS_BUILD_ID * bool(build_id))

    def switch(self, time, pid, other, misc=0):
        return self.stamped(15, self.pack("ii", other, other), time, pid, misc=misc)

    def loss(self, time, count, cpu=0):
        return self.stamped(2, self.pack("QQ", 1, count), time, cpu=cpu)

    def compress(self, records, step=100, is_padded=False):
        packed = subprocess.run(["zstd", "-c"], input=records, capture_output=True, check=True).stdout
        pieces = (packed[i : i + step] for i in range(0, len(packed), step))
        if is_padded:
            return b"".join(self.record(83, self.pack("Q", len(piece)) + pad(piece)) for piece in pieces)
        return b"".join(self.record(81, piece) + self.record(68) for piece in pieces)

    def magic(self):
        return b"PERFILE2" if self.order == "<" else b"2ELIFREP"

    def pipe(self, records, attrs=None):
        described = (self.record(64, attr + self.pack("Q", i)) for i, attr in enumerate(attrs or [self.attr()], 1))
        return self.magic() + self.pack("Q", 16) + b"".join(described) + records

    def file(self, records, attrs=None, host=b"board"):
        attrs = attrs or [self.attr()]
        ids = self.pack(f"{len(attrs)}Q", *range(1, len(attrs) + 1))
        table = b"".join(attr + self.pack("QQ", 104 + 8 * i, 8) for i, attr in enumerate(attrs))
        start = 104 + len(ids) + len(table)
        header = self.pack("4Q", 104, 144, 104 + len(ids), len(table)) + self.pack("8Q", start, len(records), 0, 0, 8, 0, 0, 0)
        feature = self.pack("I", len(pad(host))) + pad(host)
        return self.magic() + header + ids + table + records + self.pack("QQ", start + len(records) + 16, len(feature)) + feature
