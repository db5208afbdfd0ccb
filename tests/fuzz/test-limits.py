"""Gives thresher-cli files at and past each limit in docs/limits.md. See capped.py for its usage."""

import gzip
import json
import os
import struct
import sys
import zlib

sys.dont_write_bytecode = True

import capped
import shapes
from capped import Case
from shapes import MIB, field, packet

EVENT = shapes.text(["sample: value=1"])
ADDRESS = struct.pack("<Q", 0x1000)


class AnyFormat(Case):
    def test_gzip_growth(self):
        self.assert_refused(shapes.deflate(EVENT, bytes(MIB), 100, wbits=31), "more than 250 times")

    def test_zstd_growth(self):
        self.assert_refused(shapes.zstd(EVENT, 100 * MIB), "more than 250 times")

    def test_atrace_growth(self):
        self.assert_refused(b"TRACE:\n" + shapes.deflate(EVENT, bytes(MIB), 100), "more than 250 times")

    def test_growth_counts_from_the_outermost_file(self):
        padded = shapes.compressed_dat(shapes.page(size=MIB), n_chunks=120) + bytes(MIB)
        self.assert_opens(padded, 120)
        self.assert_refused(gzip.compress(padded), "decompress to more than")

    def test_buffers(self):
        packets = [shapes.print_packet(cpu=i % 8192, extra=field(98, i // 8192)) for i in range(65536)]
        self.assert_opens(b"".join(packets[:-1]), 65535)
        self.assert_refused(b"".join(packets), "more than 65535 per-CPU buffers")

    def test_event_types(self):
        events = [field(2000 + i, b"") for i in range(65536)]
        self.assert_opens(shapes.bundle(*events[:-1]), 65535)
        self.assert_refused(shapes.bundle(*events), "more than 65535 event types")

    def test_times(self):
        event = self.read_event(shapes.dat([shapes.page(time=2**62 + 5)]), "out of range")
        self.assertEqual(event["ts"], 2**62 - 1)

    def test_event_and_field_names(self):
        event = self.read_event(shapes.dat(formats=[shapes.event_format(name="e" * 256, fields=["int " + "f" * 256])]))
        self.assertEqual((event["event"], event["fields"]), ("e" * 255, {"f" * 255: 5}))

    def test_task_names(self):
        event = self.read_event(shapes.dat(tables=(b"", b"", b"7 " + b"t" * 4097)))
        self.assertEqual(event["task"], "t" * 4096)

    def test_marker_names(self):
        markers = shapes.markers([f"{'a' * 129}: id=1", *(f"{i:a>128}: id=1" for i in range(4097))])
        result = self.run_cli(markers, 0, "report", "--count", "--show-event=userspace/*")
        self.assertEqual(result.stdout, "4096\n")

    def test_marker_fields(self):
        event = self.read_event(shapes.markers(["job:" + "".join(f" k{i}=1" for i in range(257))]))
        self.assertEqual(len(event["marker"]["fields"]), 256)


class Tracks(Case):
    def get_depths(self, contents):
        return [each["depth"] for each in json.loads(self.run_cli(contents, 0, "slices", "--json").stdout)]

    def test_interrupts(self):
        entries = shapes.text(f"irq_handler_entry: irq={i} name=n{i}" for i in range(5))
        self.assertEqual(self.get_depths(entries), [0, 1, 2, 3, 0])

    def test_call_depth(self):
        calls = ["funcgraph_entry: func=a depth=0", "funcgraph_entry: func=b depth=2000000000"]
        self.assertEqual(self.get_depths(shapes.text(calls)), [0, 1])

    def test_slices(self):
        self.assertEqual(self.get_depths(shapes.markers(["B|7|a"] * 50000))[-1], 49999)

    def test_plots(self):
        arguments = ["counters", "--plot=sample.value", "--split=key"]
        self.run_cli(shapes.text(f"sample: value=1 key={i}" for i in range(1024)), 0, *arguments)
        result = self.run_cli(shapes.text(f"sample: value=1 key={i}" for i in range(1025)), 1, *arguments)
        self.assertIn("1024", result.stderr)


class Dat(Case):
    def read_info(self, print_format, **arguments):
        return self.read_event(shapes.dat(formats=[shapes.event_format(print_format)], **arguments))["info"]

    def test_cpus(self):
        self.assert_opens(shapes.dat([shapes.page()] * 8192), 8192)
        self.assert_refused(shapes.dat([shapes.page()] * 8193), "the limit is 8192")

    def test_buffers(self):
        self.assert_opens(shapes.compressed_dat(shapes.page(size=4096), n_buffers=1024), 1)
        self.assert_refused(shapes.compressed_dat(shapes.page(size=4096), n_buffers=1025), "limit of 1024 buffers")

    def test_file_size(self):
        path = self.write(shapes.dat())
        try:
            os.truncate(path, 2**42 + 1)
        except OSError:
            self.skipTest("the file system has no such sparse files")
        self.assertIn("limit of 4 TiB", self.run_on(path, 1, "report").stderr)

    def test_growth(self):
        self.assert_refused(shapes.compressed_dat(shapes.page(size=MIB), n_chunks=120), "decompress to more than")

    def test_options(self):
        self.assert_opens(shapes.dat(options=shapes.option(100, b"") * 262144), 1)
        self.assert_refused(shapes.dat(options=shapes.option(100, b"") * 262145), "limit of 262144 options")
        self.assert_refused(shapes.dat(options=shapes.option(100, bytes(64 * MIB + 1))), "or 64 MiB")

    def test_page(self):
        self.assert_opens(shapes.dat([shapes.page(size=16 * MIB)], page_size=16 * MIB), 1)
        self.assert_refused(shapes.dat(page_size=32 * MIB), "to 16777216")

    def test_chunk(self):
        self.assert_opens(shapes.compressed_dat(shapes.page(size=16 * MIB + 4096)), 0, "damage")

    def test_section(self):
        contents = shapes.compressed_dat(shapes.page(size=4096), symbols_size=256 * MIB + 1) + bytes(MIB)
        self.assert_opens(contents, 1, "(symbol table) would take 256.0")

    def test_formats(self):
        event = self.read_event(shapes.dat(formats=[b""] * 131072 + [shapes.event_format()]), "(event formats)")
        self.assertEqual(event["event"], "unknown_300")

    def test_print_format(self):
        self.assertEqual(self.read_info('"%d"' + " " * 131000 + ", REC->value"), "5")
        self.assertEqual(self.read_info('"%d"' + " " * 131072 + ", REC->value"), "value=5")

    def test_conversions(self):
        self.assertEqual(self.read_info('"' + "%d" * 4096 + '"' + ", REC->value" * 4096), "5" * 4096)
        self.assertEqual(self.read_info('"' + "%d" * 4097 + '"' + ", REC->value" * 4097), "value=5")

    def test_nesting(self):
        for argument in ["(" * 30000 + "1" + ")" * 30000, "!" * 60000 + "1", "REC->value+" * 10000 + "1"]:
            self.assertEqual(self.read_info('"%d", ' + argument), "value=5")

    def test_print_formats_in_use(self):
        ids = range(300, 340)
        formats = [shapes.event_format('"%d"' + " " * 130000 + ", REC->value", kernel_id=i) for i in ids]
        events = self.assert_opens(shapes.dat([shapes.page(ids, size=1024)], formats, page_size=1024), 40)
        self.assertEqual((events[31]["info"], events[33]["info"]), ("5", "value=5"))

    def test_event_text(self):
        self.assertEqual(len(self.read_info('"%999999d", REC->value')), 4096)
        self.assertEqual(self.read_info('"' + "%4096d" * 65 + '"' + ", REC->value" * 65), "value=5")

    def test_fields(self):
        formats = [shapes.event_format(fields=[f"int f{i}" for i in range(513)])]
        self.assertEqual(len(self.read_event(shapes.dat(formats=formats))["fields"]), 512)

    def test_field_size(self):
        for size in [0, 100000]:
            formats = [shapes.event_format("", [f"char f{i}[]" for i in range(20)], size=size)]
            event = self.read_event(shapes.dat([shapes.long_page(b"a" * 100000, MIB)], formats, MIB))
            self.assertEqual((len(event["fields"]["f19"]), event["info"].count("=")), (65535, 4))

    def test_stack_and_symbol(self):
        stack = shapes.event_format("", ["unsigned long caller[8]"], 4, "kernel_stack")
        pages = [shapes.long_page(ADDRESS * 1025, 16384, 4)]
        event = self.read_event(shapes.dat(pages, [], 16384, [stack], (b"1000 T f\n", b"", b"")))
        self.assertEqual(event["info"].count("f"), 1024)
        event = self.read_event(shapes.dat(pages, [], 16384, [stack], (b"1000 T " + b"f" * 5000, b"", b"")))
        self.assertEqual(len(event["info"].split()[0]), 4096 - len("1000 T "))

    def test_printk_format(self):
        for length, info in [(4000, "a" * 4000), (4096, "5")]:
            tables = (b"", b'0x5 : "' + b"a" * length + b'"\n', b"")
            self.assertEqual(self.read_info('"%s", REC->value', tables=tables), info)

    def test_symbols(self):
        for count, info in [(2**22 - 1, "work"), (2**22, "a")]:
            self.assertEqual(self.read_info('"%ps", REC->value', tables=(b"1 T a\n" * count + b"5 T work", b"", b"")), info)

    def test_saved_names(self):
        for count, name in [(2**22 - 1, "last"), (2**22, "<...>")]:
            self.assertEqual(self.read_event(shapes.dat(tables=(b"", b"", b"\n" * count + b"7 last")))["task"], name)


class Perfetto(Case):
    def get_frames(self, contents):
        return self.run_cli(contents, 0, "flame").stdout.split()[0].split(";")[1:]

    def test_packet(self):
        self.assert_refused(shapes.print_packet() + packet(field(900, bytes(128 * MIB))), "limit of 128 MiB")

    def test_growth(self):
        self.assert_refused(shapes.print_packet() + shapes.container(packet(field(900, bytes(MIB))), 150), "100 times")

    def test_machines(self):
        packets = [shapes.print_packet(extra=field(98, machine)) for machine in range(65)]
        self.assert_opens(b"".join(packets[:64]), 64)
        self.assert_refused(b"".join(packets), "limit of 64 machines")

    def test_writers(self):
        packets = b"".join(b"\n\5\x55" + struct.pack("<I", 2 + i) for i in range(10**6))
        self.assert_refused(shapes.print_packet() + packets, "limit of 1000000 writers")

    def test_cpus(self):
        self.assert_opens(shapes.print_packet(cpu=8191) + shapes.print_packet(cpu=8192), 1, "1 damaged")

    def test_event(self):
        self.assert_opens(shapes.print_packet() + shapes.print_packet(b"a" * (16 * MIB)), 1, "1 damaged")

    def test_containers(self):
        inner = shapes.print_packet()
        for _ in range(100):
            inner = packet(field(50, zlib.compress(inner)))
        self.assert_opens(shapes.print_packet() + inner, 1, "1 damaged")

    def test_compact_names(self):
        columns = [field(number, b"\1\1") for number in (1, 2, 3, 4)]
        compact = field(4, field(5, b"t") * 65537, *columns, field(6, 65535), field(6, 65536))
        self.assert_opens(packet(field(1, compact)), 1, "1 damaged")

    def test_task_name(self):
        self.assertEqual(self.read_event(shapes.bundle(field(20, field(1, b"t" * 33))))["fields"]["comm"], "t" * 32)

    def test_fields(self):
        fields = (field(2, field(1, b"f%d" % i), field(4, 1)) for i in range(257))
        self.assertEqual(len(self.read_event(shapes.bundle(field(327, field(1, b"wide"), *fields)))["fields"]), 256)

    def test_frames(self):
        self.assertEqual(self.get_frames(shapes.samples(1, b"f" * 4097)), ["f" * 4096])
        self.assertEqual(len(self.get_frames(shapes.samples(4097))), 4096)

    def test_inlined_functions(self):
        symbols = packet(field(61, field(1, b"/a"), field(3, field(1, 9), field(2, field(1, b"g")) * 257)))
        self.assertEqual(self.get_frames(shapes.samples(1) + symbols), ["g"] * 256)
        self.assertEqual(len(self.get_frames(shapes.samples(1000) + symbols)), 4096)

    def test_clocks(self):
        def snapshot(*clocks):
            return packet(field(6, *(field(1, field(1, clock), field(2, 100 * i)) for i, clock in enumerate(clocks))))

        snapshots = b"".join(snapshot(clock, previous) for clock, previous in zip(range(21, 26), [6, 21, 22, 23, 24]))
        for clock, time, message in [(24, 1400, ""), (25, 1000, "does not relate")]:
            sample = packet(field(66, field(3, 7)), field(8, 1000), field(58, clock))
            self.assertEqual(self.read_event(snapshots + sample, message)["ts"], time)


class Applications(Case):
    INSTANT = b'{"ph":"i","name":"a","ts":1,"args":%s}'

    def write_events(self, events):
        return json.dumps([{"ph": "i", "name": "a", "ts": 1, **event} for event in events]).encode()

    def get_arguments(self, contents):
        return json.loads(self.run_cli(contents, 0, "slices", "--json").stdout)[0]["args"]

    def test_json_event(self):
        self.assert_refused(b"[" + self.INSTANT % (b'"' + b"a" * (128 * MIB) + b'"'), "limit of 128 MiB")

    def test_json_nesting(self):
        deep = self.INSTANT % (b'{"a":' + b"[" * 100000 + b"]" * 100000 + b"}")
        self.assert_opens(b"[" + self.INSTANT % b"{}" + b"," + deep + b"]", 1, "more than 256 deep")

    def test_threads(self):
        events = b"".join(b'{"ph":"M","name":"thread_name","tid":%d,"args":{"name":"t"}},' % i for i in range(10**6 + 1))
        self.assert_refused(b"[" + events, "1000000 threads")

    def test_event_names(self):
        events = self.assert_opens(self.write_events({"name": f"e{i}"} for i in range(8193)), 8193)
        self.assertEqual([event["event"] for event in events[-2:]], ["e8191", "other"])

    def test_fields(self):
        contents = self.write_events([{"args": {f"k{i}": 1 for i in range(200)}}])
        self.assertEqual(len(self.read_event(contents)["fields"]), 128)
        self.assertEqual(len(self.get_arguments(contents)), 200)

    def test_annotation_depth(self):
        annotation = field(10, b"a") + field(4, 1)
        for _ in range(500):
            annotation = field(10, b"a") + field(11, annotation)
        arguments = self.get_arguments(packet(field(8, 1), field(10, 1), field(11, field(9, 3), field(4, annotation))))
        self.assertEqual(json.dumps(arguments).count('"a"'), 33)

    def test_circle_of_tracks(self):
        tracks = b"".join(packet(field(10, 1), field(60, field(1, 1 + i), field(5, 1 + (i + 1) % 200))) for i in range(200))
        self.assert_opens(tracks + packet(field(8, 1), field(10, 1), field(11, field(9, 3), field(11, 1))), 1)


class Text(Case):
    BLOCK = b'<script class="trace-data" type="application/text">\n%s</script>\n'

    def test_line(self):
        events = self.assert_opens(EVENT + shapes.markers(["a" * 200_000]) + EVENT, 3, "longer than 128 KiB")
        self.assertLess(max(len(event["info"]) for event in events), 131072)

    def test_endless_line(self):
        self.assert_opens(EVENT * 2 + b"a" * (8 * MIB), 2, "could not be read")

    def test_cpus(self):
        self.assert_opens(shapes.text(["sample: value=1"] * 3, cpu=lambda i: 8190 + i), 2, "line 3")

    def test_event_names(self):
        events = self.assert_opens(shapes.text(f"event{i}: value=1" for i in range(16385)), 16385, "16384 event names")
        self.assertEqual([event["event"] for event in events[-2:]], ["event16383", "unknown"])

    def test_fields(self):
        event = self.read_event(shapes.text(["wide:" + "".join(f" k{i}=1" for i in range(257))]), "256 different fields")
        self.assertEqual(len(event["fields"]), 256)

    def test_systrace_blocks(self):
        self.assert_opens(b"<html>\n" + self.BLOCK % EVENT * 1024, 1024)
        self.assert_refused(b"<html>\n" + self.BLOCK % EVENT * 1025, "more than 1024 blocks")

    def test_process_dump(self):
        dump = b"PROCESS DUMP\nUSER PID TID CMD\nu 8 8 early\n" + b" " * (64 * MIB) + b"\nu 9 9 late\n"
        tasks = self.run_cli(b"<html>\n" + self.BLOCK % dump + self.BLOCK % EVENT, 0, "tasks").stdout
        self.assertEqual(("early" in tasks, "late" in tasks), (True, False))

    def test_perf_sample(self):
        frame = b"\t10 " + b"f" * 1019 + b"\n"
        stack = self.run_cli(b"a 7 1.5: cycles:\n" + frame * (17 * 1024), 0, "flame").stdout
        self.assertEqual(stack.count(";"), 16 * 1024)

    def test_folded_line(self):
        result = self.run_cli(b"a 1\nb 1\n" + b"c;" * (16 * MIB) + b" 1\n", 0, "flame")
        self.assertEqual(result.stdout, "a 1\nb 1\n")
        self.assertIn("line 3", result.stderr)

    def test_folded_total(self):
        self.assertIn("line 3", self.run_cli(b"a 1\n" + b"b %d\n" % 10**25 * 2, 0, "flame").stderr)


class Expressions(Case):
    def assert_wrong(self, condition, message):
        self.assertIn(message, self.run_cli(EVENT, 2, "report", "--filter", "sample: " + condition).stderr)

    def test_length(self):
        self.assert_wrong("1" + " " * 16384, "at most 16384 bytes")

    def test_values(self):
        self.assert_wrong("||".join(["value"] * 513), "at most 1024 values")

    def test_nesting(self):
        self.assert_wrong("(" * 5000 + "1" + ")" * 5000, "at most 64 deep")

    def test_marker_fields(self):
        markers = shapes.markers(f"job: k{i}=1" for i in range(65537))
        self.assertEqual(self.run_cli(markers, 0, "report", "--count", "--filter", "job: k65535 == 1").stdout, "1\n")
        self.assertIn("k65536", self.run_cli(markers, 2, "report", "--filter", "job: k65536 == 1").stderr)


class Workspaces(Case):
    def assert_wrong(self, message, **members):
        workspace = {"format": "thresher-workspace", "version": 1, "files": [{"path": "a"}], **members}
        path = self.write(json.dumps(workspace).encode())
        self.assertIn(message, self.run_cli(EVENT, 1, "report", "--rules", path).stderr)

    def test_size(self):
        self.assert_wrong("64 MiB", note="a" * (64 * MIB))

    def test_values(self):
        self.assert_wrong("more than 2 million values", note=[0] * 2_000_000)

    def test_nesting(self):
        self.assert_wrong("more than 32 deep", note=json.loads("[" * 32 + "]" * 32))

    def test_lists(self):
        many = [{}] * 1025
        self.assert_wrong("1024", files=many)
        self.assert_wrong("1024", rules=many)
        self.assert_wrong("1024", graph={"plots": many})
        self.assert_wrong("1024", graph={"pairs": many})
        self.assert_wrong("1024", view={"columns": many})
        self.assert_wrong("65535", bookmarks=[{}] * 65536)


if __name__ == "__main__":
    capped.main()
