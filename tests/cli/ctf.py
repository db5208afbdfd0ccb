"""Writes a kernel's trace with the names and numbers that LTTng gives it."""

import struct

METADATA = """/* CTF 1.8 */
typealias integer { size = 64; align = 8; signed = false; } := u64;
typealias integer { size = 64; align = 8; signed = true; } := s64;
trace { major = 1; minor = 8; byte_order = le; packet.header := struct { u64 stream_id; u64 stream_instance_id; }; };
env { domain = "kernel"; kernel_release = "%s"; tracer_major = 2; tracer_minor = %d; };
clock { name = monotonic; freq = 1000000000; absolute = true; };
typealias integer { size = 64; align = 8; signed = false; map = clock.monotonic.value; } := stamp;
stream {
  id = 0;
  event.header := struct { u64 id; stamp timestamp; };
  packet.context := struct {
    stamp timestamp_begin; stamp timestamp_end; u64 content_size; u64 packet_size; u64 events_discarded; u64 cpu_id;
  };
};
"""


def switch(time, previous, state, following):
    names = {"prev_comm": f"t{previous}", "prev_tid": previous, "prev_prio": 20, "prev_state": state}
    return time, "sched_switch", {**names, "next_comm": f"t{following}", "next_tid": following, "next_prio": -51}


def write(folder, *packets, release="6.1.0", tracer=13):
    """Each packet of CPU 1 is its count of losses so far, and events: a time, a name and fields."""
    metadata, stream, ids = METADATA % (release, tracer), bytearray(), {}
    for n_lost, *events in packets:
        body = b""
        for time, name, fields in events:
            if name not in ids:
                members = "".join(f"{'string' if isinstance(v, str) else 's64'} _{k}; " for k, v in fields.items())
                metadata += f'event {{ name = "{name}"; id = {len(ids)}; fields := struct {{ {members}}}; }};\n'
            body += struct.pack("<QQ", ids.setdefault(name, len(ids)), time)
            body += b"".join(v.encode() + b"\0" if isinstance(v, str) else struct.pack("<q", v) for v in fields.values())
        bits = 8 * (64 + len(body))
        stream += struct.pack("<8Q", 0, 1, events[0][0], events[-1][0], bits, bits, n_lost, 1) + body
    (folder / "metadata").write_text(metadata)
    (folder / "channel_1").write_bytes(stream)
