/* Print formats, against the text that C and the kernel give. */

#include "tests/core/dat-format/fixture.h"

#define FIELDS                                                                                               \
  "int minus,8,4,1;u32 big,12,4,0;u64 wide,16,8,0;s8 tiny,24,1,1;u8 zero,25,1,0;u16 port,26,2,0;"            \
  "char full[4],28,4,1;__data_loc char[] name,32,4,1;__rel_loc char[] near,36,4,1;u16 list[3],40,6,0;"       \
  "u8 bytes[16],48,16,0;__data_loc u32[] words,64,4,0;u64 code,72,8,0;u8 socket[28],80,28,0"

typedef struct
{
  const char *format;
  const char *text; /* NULL where the event is shown as plain fields */
} Case;

static const Case conversions[] = {
  { "\"\"", "" },
  { "\"a\" \"b \\\"c\\\"\\t100%%\\n\"", "ab \"c\"\t100%" },
  { "\"%d %u %x %X %o\", REC->minus, REC->minus, REC->minus, REC->big, REC->port",
    "-5 4294967291 fffffffb F0000001 11064" },
  { "\"%llu %Lx %lld\", REC->wide, REC->wide, REC->minus", "9223372036854775809 8000000000000001 -5" },
  { "\"%hhd %hhu %hd %hx\", 200, 456, 65535, REC->big", "-56 200 -1 1" },
  { "\"[%5d][%-5d][%05d][%+d][% d][%.3d][%6.3d]\", -5, -5, -5, 5, 5, 5, -5",
    "[   -5][-5   ][-0005][+5][ 5][005][  -005]" },
  { "\"%#x %#06x %#x %#o %#X\", 255, 255, 0, 8, 10", "0xff 0x00ff 0 010 0XA" },
  { "\"[%*d][%*d][%.*s][%0*llx]\", 3, 1, -3, 1, 2, \"abc\", 4, 10", "[  1][1  ][ab][000a]" },
  { "\"[%6s][%-6s][%.2s][%2s]\", REC->full, REC->full, REC->full, REC->full", "[  full][full  ][fu][full]" },
  { "\"%c%c%c[%2c]\", 'a', REC->full[1], REC->zero, '\\''", "au[ ']" },
  { "\"%s %s\", __get_str(name), __get_rel_str(near)", "name near" },
  { "\"%p %p %px\", REC->code, 0, REC->port", "0x1010 (nil) 0x1234" },
  { "\"%ps %pS %pf %pF %ps\", REC->code, REC->code, REC->code, REC->code, 16",
    "work work+0x10 work work+0x10 0x10" },
  { "\"%s %s %s\", 0x2000, 0x2001, 0", "constant 2001 (null)" },
  { "\"%pI4 %pI6c %pM %pm\", REC->bytes, REC->bytes, REC->bytes, REC->bytes",
    "10.11.12.13 a0b:c0d:e0f:: 0a:0b:0c:0d:0e:0f 0a0b0c0d0e0f" },
  { "\"%3ph|%*phD|%*phN|%*phC|\", REC->bytes, 2, REC->bytes, 2, REC->bytes + 1, 0, REC->bytes",
    "0a 0b 0c|0a-0b|0b0c||" },
  { "\"%pI4\", &REC->bytes[2]", "12.13.14.15" },
  { "\"%pe %pe %pe %pe\", (void *)(long)REC->minus, (void *)-517L, (void *)-4000L, REC->code",
    "-EIO -EPROBE_DEFER -4000 0x1010" },
  { "\"%pa %pad %pNF\", &REC->code, &REC->big, &REC->code",
    "0x0000000000001010 0xf0000001 0x0000000000001010" },
  { "\"%p4cc\", &REC->big", "...p big-endian (0xf0000001)" },
  { "\"%*pE\", 3, REC->full", "ful" },
};

static const Case library_conversions[] = {
  { "\"%pU\", REC->bytes", "0a0b0c0d-0e0f-0000-0000-000000000000" },
  { "\"%pUL\", &REC->bytes", "0D0C0B0A-0F0E-0000-0000-000000000000" },
  { "\"%pi4 %pI4l %pI4n\", REC->bytes, REC->bytes, REC->bytes", "010.011.012.013 13.12.11.10 10.11.12.13" },
  { "\"%pMR %pMF\", REC->bytes, REC->bytes", "0f:0e:0d:0c:0b:0a 0a-0b-0c-0d-0e-0f" },
  { "\"%pI6\", REC->bytes", "0a0b:0c0d:0e0f:0000:0000:0000:0000:0000" },
  { "\"%pISpc %pIS\", REC->socket, REC->socket", "127.0.0.1:80 127.0.0.1" },
  { "\"%pU\", REC->full", NULL },
};

static const Case expressions[] = {
  { "\"%d %d%s\", REC->common_pid, REC->common_preempt_count, REC->common_flags & 0x18 ? \" irq\" : \"\"",
    "-7 2 irq" },
  { "\"%d %d %d\", 1 + 2 * 3, 10 - 3 - 2, 1 | 2 ^ 3 & 4 << 1", "7 5 3" },
  { "\"%d %d %d\", 1 || 0 && 0, 2 > 1 == 1, !REC->minus + ~REC->tiny - -1", "1 1 1" },
  { "\"%d %d %d\", REC->minus < 0, REC->minus < 0U, REC->big > -1", "1 0 0" },
  { "\"%d %d %d\", REC->minus <= -5, REC->minus >= 0, REC->minus != 5", "1 0 1" },
  { "\"%d %d %d %u\", REC->minus / 2, REC->minus % 2, REC->minus >> 1, REC->big >> 28", "-2 -1 -3 15" },
  { "\"%llx %llx\", REC->big << 4, (u64)REC->big << 4", "10 f00000010" },
  { "\"%lld %lld %lld\", -0x80000000, -2147483648, 010ULL", "2147483648 -2147483648 8" },
  { "\"%d %d %d\", (u8)REC->minus, (signed char)200, (unsigned short int)-1", "251 -56 65535" },
  { "\"%d %d\", ( gfp_t)(REC)->port, (enum kind)(REC->port) + (mystery_t)1", "4660 4661" },
  { "\"%lld\", (s64)(REC->wide - 1) / -1", "-9223372036854775808" },
  { "\"%s %s\", REC->zero ? \"a\" : REC->minus > 0 ? \"b\" : \"c\", REC->port ? __get_str(name) : 0",
    "c name" },
  { "\"%d\", REC->zero == 0 ? 0 : 100 / REC->zero", "0" },
  { "\"%d %d %u\", REC->list[2], *REC->list, ((u32 *)__get_dynamic_array(words))[1]", "3 1 2147483648" },
  { "\"%zu %zu %zu\", sizeof(u16), sizeof(REC->list), sizeof(REC->list[0])", "2 6 2" },
  { "\"%x\", __builtin_constant_p(REC->port) ? 0 : __fswab16(REC->port)", "3412" },
  { "\"%llu\", (unsigned long long)(((ktime_t) { .tv64 = (REC->port) }).tv64)", "4660" },
};

static const Case helpers[] = {
  { "\"%s\", __print_hex_dump(\"\", DUMP_PREFIX_OFFSET, 16, 1, REC->bytes, 3, false)", "0a 0b 0c" },
  { "\"%s\", __print_flags(REC->port, \"|\", { 4, \"A\" }, { 8, \"B\" }, { 0x30, \"C\" }, { 0x10, \"D\" })",
    "A|C|0x1200" },
  { "\"[%s]\", __print_flags(REC->zero, \"|\", { 1, \"A\" }, { 0, ((void *)0) })", "[]" },
  { "\"%s\", __print_symbolic(REC->minus, { 5, \"five\" }, { -5, \"minus\" }, { })", "minus" },
  { "\"%-5s|\", __print_symbolic(REC->zero, { UNRESOLVED, \"wrong\" })", "0x0  |" },
  { "\"%s\", __print_symbolic(REC->list[0], { HI_SOFTIRQ, \"HI\" }, { TIMER_SOFTIRQ, \"TIMER\" })", "TIMER" },
  { "\"%s %s\", __print_hex(REC->bytes, 2), __print_hex_str(REC->full, 1000)", "0a 0b 66756c6c" },
  { "\"[%s]\", __print_hex(REC->bytes, REC->minus)", "[]" },
  { "\"%s\", __print_array(REC->list, 9, sizeof(u16))", "{0x1,0x2,0x3}" },
  { "\"%s %u\", __print_dynamic_array(words, 4), __get_dynamic_array_len(words)", "{0x7,0x80000000} 8" },
  { "\"%llu.%09u\", __print_ns_to_secs(REC->big), __print_ns_without_secs(REC->big)", "4.026531841" },
};

static const Case unknowns[] = {
  { "\"%d %s\\n\", REC->minus, decode(REC->port, REC->minus, __get_str(name))", "-5 ? port=4660 name=name" },
  { "\"%d %d\", ({ int x = REC->port; x, x; }), REC->minus", "? -5 port=4660" },
  { "\"%p %d\", (struct page *)0x1000 + REC->port, 1", "? 1 port=4660" },
  { "\"%d %d %d\", REC->missing, 1", "? 1 ?" },
  { "\"%d %pZ %d\", \"text\", REC->full, 1", "? ? 1 full=full" },
  { "\"%lu\", jiffies", NULL },
  { "\"%d\", REC->minus / REC->zero", NULL },
  { "\"%d\", REC->minus % REC->zero", NULL },
  { "\"%d\", 1 / 0", NULL },
  { "\"%d\", REC->list[3]", NULL },
  { "\"%d\", REC->list[REC->minus]", NULL },
  { "\"%s\", __print_array(REC->list, 1, REC->zero)", NULL },
  { "\"%n\", REC->minus", NULL },
  { "\"100%\"", NULL },
  { "\"unclosed", NULL },
  { "", NULL },
};

static void
fill_record (Fixture *fixture)
{
  fixture_put (fixture, 2, 1, 0x08);
  fixture_put (fixture, 3, 1, 2);
  fixture_put (fixture, 4, 4, -7);
  fixture_put (fixture, 8, 4, -5);
  fixture_put (fixture, 12, 4, 0xf0000001);
  fixture_put (fixture, 16, 8, 0x8000000000000001);
  fixture_put (fixture, 24, 1, -1);
  fixture_put (fixture, 26, 2, 0x1234);
  fixture_put_bytes (fixture, 28, "full", 4);
  fixture_put (fixture, 32, 4, 5 << 16 | 110);
  fixture_put (fixture, 36, 4, 5 << 16 | (115 - 40));
  for (guint i = 0; i < 3; i++)
    fixture_put (fixture, 40 + 2 * i, 2, i + 1);
  fixture_put_bytes (fixture, 48, "\x0a\x0b\x0c\x0d\x0e\x0f", 6);
  fixture_put (fixture, 64, 4, 8 << 16 | 120);
  fixture_put (fixture, 72, 8, 0x1010);
  fixture_put (fixture, 80, 2, 2);
  fixture_put_bytes (fixture, 82, "\x00\x50\x7f\x00\x00\x01", 6);
  fixture_put_bytes (fixture, 110, "name\0near", 10);
  fixture_put (fixture, 120, 4, 7);
  fixture_put (fixture, 124, 4, 0x80000000);
}

static void
check_case (const Case *test, gboolean big_endian, guint long_size)
{
  g_autoptr (Fixture) fixture = fixture_new (big_endian, long_size);
  g_autoptr (GString) plain = g_string_new (NULL);
  ThrRecord record;

  fixture_set_symbols (fixture, "1000 T work\n");
  thr_dat_catalog_set_printk_formats (fixture->catalog, THR_TEXT ("0x2000 : \"constant\"\n"));
  fixture_define (fixture, "test/event", FIELDS, test->format);
  fill_record (fixture);

  record = fixture_get_record (fixture);
  thr_record_append_fields (&record, plain);
  g_assert_cmpstr (fixture_print (fixture), ==, test->text != NULL ? test->text : plain->str);
}

/* None of these cases depends on the byte order or the size of a long. */
static void
test_case (gconstpointer test)
{
  for (guint variant = 0; variant < 4; variant++)
    check_case (test, variant & 1, variant & 2 ? 4 : 8);
}

static void
test_long_size (void)
{
  const char *format = "\"%lx %ld %llx %zu\", REC->minus, REC->big, ~0UL, sizeof(long)";

  check_case (&(Case){ format, "fffffffb -268435455 ffffffff 4" }, FALSE, 4);
  check_case (&(Case){ format, "fffffffffffffffb 4026531841 ffffffffffffffff 8" }, FALSE, 8);
}

static void
test_bitmask (void)
{
  const char *format = "\"%s\", __get_bitmask(words)";

  check_case (&(Case){ format, "80000000,00000007" }, FALSE, 4);
  check_case (&(Case){ format, "80000000,00000007" }, FALSE, 8);
  check_case (&(Case){ format, "80000000,00000007" }, TRUE, 4);
  check_case (&(Case){ format, "00000007,80000000" }, TRUE, 8);

  format = "\"%*pb %*pbl %*pbl %*pbl\", 34, __get_dynamic_array(words), 2, __get_dynamic_array(words), "
           "9999, __get_dynamic_array(words), nr_cpu_ids, __get_dynamic_array(words)";
  check_case (&(Case){ format, "0,00000007 0-1 0-2,63 0-2,63" }, FALSE, 8);
  check_case (&(Case){ format, "0,00000007 0-1 0-2,63 0-2,63" }, TRUE, 4);
  check_case (&(Case){ format, "3,80000000  31-34 31-34" }, TRUE, 8);
}

static gpointer
print_repeatedly (gpointer data)
{
  Fixture *fixture = data;
  ThrRecord record = fixture_get_record (fixture);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < 2000; i++)
    {
      g_string_truncate (text, 0);
      thr_dat_catalog_append_info (fixture->catalog, &record, text);
      g_assert_cmpstr (text->str, ==, "work other constant 127.0.0.1:80");
    }
  return NULL;
}

/* The tables are parsed by whichever thread comes first. */
static void
test_threads (void)
{
  g_autoptr (Fixture) fixture = fixture_new (FALSE, 8);
  GThread *threads[4];

  fixture_set_symbols (fixture, "1000 T work\n1200 T other\n");
  thr_dat_catalog_set_printk_formats (fixture->catalog, THR_TEXT ("0x2000 : \"constant\"\n"));
  fixture_define (fixture, "test/event", FIELDS,
                  "\"%ps %ps %s %pISpc\", REC->code, REC->port, 0x2000, REC->socket");
  fill_record (fixture);

  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new ("print", print_repeatedly, fixture);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);
}

static void
add_cases (const char *group, const Case *cases, gsize count)
{
  for (gsize i = 0; i < count; i++)
    {
      g_autofree char *path = g_strdup_printf ("/formatter/%s/%zu", group, i);

      g_test_add_data_func (path, &cases[i], test_case);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();

  add_cases ("conversion", conversions, G_N_ELEMENTS (conversions));
  add_cases ("library", library_conversions, G_N_ELEMENTS (library_conversions));
  add_cases ("expression", expressions, G_N_ELEMENTS (expressions));
  add_cases ("helper", helpers, G_N_ELEMENTS (helpers));
  add_cases ("unknown", unknowns, G_N_ELEMENTS (unknowns));
  g_test_add_func ("/formatter/long-size", test_long_size);
  g_test_add_func ("/formatter/bitmask", test_bitmask);
  g_test_add_func ("/formatter/threads", test_threads);
  return g_test_run ();
}
