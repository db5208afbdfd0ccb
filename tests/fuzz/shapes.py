"""Writes traces of extreme shapes, as bytes."""

import struct
import zlib

MIB = 1 << 20


def text(bodies, pid=lambda i: 7, cpu=lambda i: 0):
    """The kernel's text, with a line for each body."""
    return "".join(
        f" task-{pid(i)} [{cpu(i):03}] ..... {1 + i // 10**6}.{i % 10**6:06}: {body}\n"
        for i, body in enumerate(bodies)
    ).encode()


def markers(bodies, **columns):
    return text((f"tracing_mark_write: {body}" for body in bodies), **columns)


def deflate(head, filler, n_copies, wbits=15):
    compressor = zlib.compressobj(9, wbits=wbits)
    parts = [compressor.compress(head), *(compressor.compress(filler) for _ in range(n_copies))]
    return b"".join(parts) + compressor.flush()


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, *parts):
    """A protobuf field: a varint, or a message made of the parts."""
    if isinstance(parts[0], int):
        return varint(number << 3) + varint(parts[0])
    value = b"".join(parts)
    return varint(number << 3 | 2) + varint(len(value)) + value


def packet(*parts):
    return field(1, *parts)


def print_packet(message=b"hello", cpu=0, time=1000, extra=b""):
    event = field(2, field(1, time), field(2, 7), field(3, field(2, message)))
    return packet(field(1, field(1, cpu), event), field(10, 1), extra)


def sized(width, data):
    return len(data).to_bytes(width, "little") + data


def bundle(*events, cpu=0):
    """A packet of events, each given as its payload field."""
    events = (field(2, field(1, 1000 + i), field(2, 7), event) for i, event in enumerate(events))
    return packet(field(1, field(1, cpu), *events))


def container(packets, n_copies=1):
    return packet(field(50, deflate(b"", packets, n_copies)))


def samples(n_frames, name=b"f", n_samples=1):
    """Perf samples of one stack, whose frames are all at address 9 of /a."""
    interned = [
        field(5, field(1, 1), field(2, name)),
        field(17, field(1, 1), field(2, b"a")),
        field(19, field(1, 1), field(7, 1)),
        field(6, field(1, 1), field(2, 1), field(3, 1), field(4, 9)),
        field(7, field(1, 1), field(2, b"\1" * n_frames)),
    ]
    return packet(field(13, 1), field(12, *interned)) + packet(field(66, field(3, 7), field(4, 1))) * n_samples


def zstd(head, n_zeros):
    """A frame of one raw block, and then blocks that each repeat one byte."""
    blocks = [(len(head) << 3).to_bytes(3, "little") + head]
    blocks += [(MIB // 8 << 3 | 2).to_bytes(3, "little") + b"\0"] * (n_zeros * 8 // MIB)
    return b"\x28\xb5\x2f\xfd\0\x38" + b"".join(blocks) + b"\1\0\0"


def event_format(print_format='"%d", REC->value', fields=("int value",), kernel_id=300, name=None, size=4):
    lines = "".join(f"\tfield:{each};\toffset:8;\tsize:{size};\tsigned:1;\n" for each in fields)
    name = name or f"event{kernel_id}"
    return f"name: {name}\nID: {kernel_id}\nformat:\n{lines}\nprint fmt: {print_format}\n".encode()


def long_page(payload, size, kernel_id=300):
    """A page of one event, whose payload is whole words."""
    entry = struct.pack("<IIHHi", 0, 12 + len(payload), kernel_id, 0, 7) + payload
    return (struct.pack("<Q", 1000) + sized(8, entry)).ljust(size, b"\0")


def page(kernel_ids=(300,), size=64, time=1000):
    entries = b"".join(struct.pack("<IHHii", 3, kernel_id, 0, 7, 5) for kernel_id in kernel_ids)
    return (struct.pack("<Q", time) + sized(8, entries)).ljust(size, b"\0")


def dat_header(version, page_size):
    return b"\x17\x08Dtracing%d\0\0\x08" % version + struct.pack("<I", page_size)


def page_format(page_size):
    description = (
        b"\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
        b"\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n"
        b"\tfield: char data;\toffset:16;\tsize:%d;\tsigned:1;\n" % (page_size - 16)
    )
    return b"header_page\0" + sized(8, description) + b"header_event\0" + sized(8, b"")


def format_list(formats):
    return struct.pack("<I", len(formats)) + b"".join(sized(8, each) for each in formats)


def systems(formats):
    return struct.pack("<I5s", 1, b"test") + format_list(formats)


def option(option_id, value):
    return struct.pack("<H", option_id) + sized(4, value)


def dat(cpus=(page(),), formats=(event_format(),), page_size=64, tracers=(), tables=(b"", b"", b""), options=b""):
    """A trace.dat of version 6, from the pages of each CPU. The tables are of symbols, trace_printk formats and names."""
    head = dat_header(6, page_size) + page_format(page_size) + format_list(tracers) + systems(formats)
    head += b"".join(map(sized, (4, 4, 8), tables))
    head += struct.pack("<I", len(cpus)) + b"options  \0" + options + bytes(2) + b"flyrecord\0"
    offset = start = -(-(len(head) + 16 * len(cpus)) // 4096) * 4096
    rows = []
    for pages in cpus:
        rows.append(struct.pack("<QQ", offset, len(pages)))
        offset += len(pages)
    return (head + b"".join(rows)).ljust(start, b"\0") + b"".join(cpus)


def compressed_dat(chunk, n_chunks=1, n_cpus=1, page_size=4096, n_buffers=1, symbols_size=None, clock=b"local"):
    """A trace.dat of version 7, in which each CPU has copies of one chunk of pages."""

    def section(section_id, contents, flags=0):
        offset = len(out)
        out.extend(struct.pack("<HHI", section_id, flags, 0) + sized(8, contents))
        return struct.pack("<Q", offset)

    out = bytearray(dat_header(7, page_size) + b"zlib\0\0" + bytes(8))
    link = len(out) - 8
    options = option(16, section(16, page_format(page_size))) + option(18, section(18, systems([event_format()])))
    if symbols_size is not None:
        options += option(19, section(19, struct.pack("<II", 0, symbols_size), flags=1))

    packed = zlib.compress(chunk, 9)
    data = struct.pack("<I", n_chunks) + (struct.pack("<II", len(packed), len(chunk)) + packed) * n_chunks
    rows = b"".join(
        struct.pack("<IQQ", cpu, len(out) + 16 + cpu * len(data), len(data) - 4) for cpu in range(n_cpus)
    )
    buffer = section(3, data * n_cpus, flags=1) + b"\0%s\0" % clock + struct.pack("<II", page_size, n_cpus) + rows
    options += option(3, buffer)
    options += option(3, buffer[:8] + b"empty\0local\0" + struct.pack("<II", page_size, 0)) * (n_buffers - 1)
    out[link : link + 8] = section(0, options + option(0, bytes(8)))
    return bytes(out)
