/* Fields, symbols, markers, flags, and the text of the tracers' own events. */

#include "core/export/dat/bytes.h"
#include "core/import/dat/format/btf.h"
#include "core/import/dat/format/catalog.h"
#include "tests/core/dat-format/fixture.h"

#define SYMBOLS "c0001000 T first\nc0002000 t second\nc0003000 t tracing_mark_write\nc0004000 T last\n"

/* The formats of these tests leave 8 bytes for each long, whatever its size. */
typedef struct
{
  gboolean big_endian;
  guint long_size;
} Machine;

static const Machine machines[] = { { FALSE, 8 }, { TRUE, 8 }, { FALSE, 4 }, { TRUE, 4 } };

static Fixture *
new_fixture (const Machine *machine)
{
  Fixture *fixture = fixture_new (machine->big_endian, machine->long_size);

  fixture_set_symbols (fixture, SYMBOLS);
  return fixture;
}

static void
define_with_longs (Fixture *fixture, const Machine *machine, const char *name, const char *fields)
{
  g_autofree char *sized = g_strdelimit (g_strdup (fields), "#", '0' + machine->long_size);

  fixture_define (fixture, name, sized, "\"unused\"");
}

static void
test_fields (void)
{
  static const struct
  {
    const char *declaration;
    ThrFieldKind kind;
    ThrFieldStorage storage;
    guint element_size;
  } cases[] = {
    { "pid_t x,8,4,1", THR_FIELD_INTEGER, THR_STORAGE_FIXED },
    { "char x,8,1,1", THR_FIELD_INTEGER, THR_STORAGE_FIXED },
    { "const char *const x,8,8,0", THR_FIELD_ADDRESS, THR_STORAGE_FIXED },
    { "unsigned long ip,8,8,0", THR_FIELD_ADDRESS, THR_STORAGE_FIXED },
    { "u8 func,8,1,0", THR_FIELD_INTEGER, THR_STORAGE_FIXED },
    { "char x[TASK_COMM_LEN],8,16,0", THR_FIELD_STRING, THR_STORAGE_FIXED, 1 },
    { "char x[30+1],8,31,0", THR_FIELD_STRING, THR_STORAGE_FIXED, 1 },
    { "char x[],8,0,1", THR_FIELD_STRING, THR_STORAGE_REST, 1 },
    { "char x,8,0,0", THR_FIELD_STRING, THR_STORAGE_REST, 1 },
    { "u32 x,8,0,0", THR_FIELD_ARRAY, THR_STORAGE_REST, 4 },
    { "unsigned char x[4],8,4,0", THR_FIELD_ARRAY, THR_STORAGE_FIXED, 1 },
    { "mystery_t x[4],8,8,0", THR_FIELD_ARRAY, THR_STORAGE_FIXED, 2 },
    { "u64 x[],8,24,0", THR_FIELD_ARRAY, THR_STORAGE_FIXED, 8 },
    { "guid_t x,8,16,0", THR_FIELD_ARRAY, THR_STORAGE_FIXED, 1 },
    { "__data_loc char[] x,8,4,1", THR_FIELD_STRING, THR_STORAGE_DATA_LOC, 1 },
    { "__data_loc unsigned long[] x,8,4,0", THR_FIELD_ARRAY, THR_STORAGE_DATA_LOC, 8 },
    { "__data_loc cpumask_t x,8,4,0", THR_FIELD_ARRAY, THR_STORAGE_DATA_LOC, 8 },
    { "__rel_loc char[] x,8,4,1", THR_FIELD_STRING, THR_STORAGE_REL_LOC, 1 },
  };
  g_autoptr (Fixture) fixture = fixture_new (FALSE, 8);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const ThrField *field;

      fixture_define (fixture, "test/event", cases[i].declaration, "\"\"");
      g_assert_cmpuint (fixture->type->fields->len, ==, 1);

      field = g_ptr_array_index (fixture->type->fields, 0);
      g_assert_cmpint (field->kind, ==, cases[i].kind);
      g_assert_cmpint (field->storage, ==, cases[i].storage);
      g_assert_cmpuint (field->element_size, ==, cases[i].element_size);
      g_assert_cmpuint (field->offset, ==, 8);
    }
}

static void
test_bad_descriptions (void)
{
  g_autoptr (Fixture) fixture = fixture_new (FALSE, 8);

  g_assert_false (fixture_load (fixture, "test", THR_TEXT ("")));
  g_assert_false (fixture_load (fixture, "test", THR_TEXT ("name: \nID: 1\n")));
  g_assert_false (fixture_load (fixture, "test", THR_TEXT ("name: a\nID: 65536\n")));
  g_assert_null (thr_dat_catalog_create_type (fixture->catalog, 1));

  fixture_define (fixture, "test/event", "int a,-1,4,1;int b,8,99999999999,1;,8,4,1;int good,8,4,1", "");
  fixture_put (fixture, 8, 4, 3);
  g_assert_cmpstr (fixture_print (fixture), ==, "good=3");
}

static void
test_symbols (void)
{
  g_autoptr (Fixture) fixture = fixture_new (FALSE, 8);

  fixture_set_symbols (
      fixture, "0000 A zero\n0010 A absolute\n1000 T text\n1000 T alias\n1008 t $x\n4000 T end\n"
               "9000 t late\t[module]\nnonsense\n2000 t early\t[module]\n4000 t twin\n5000 t\n6000 T cut");

  g_assert_null (thr_dat_catalog_find_symbol (fixture->catalog, 0x20));
  g_assert_cmpstr (thr_dat_catalog_find_symbol (fixture->catalog, 0x1000), ==, "text");
  g_assert_cmpstr (thr_dat_catalog_find_symbol (fixture->catalog, 0x1fff), ==, "text");
  g_assert_cmpstr (thr_dat_catalog_find_symbol (fixture->catalog, 0x2000), ==, "early");
  g_assert_cmpstr (thr_dat_catalog_find_symbol (fixture->catalog, 0x5001), ==, "end");
  g_assert_cmpstr (thr_dat_catalog_find_symbol (fixture->catalog, 0x6000), ==, "cut");
  g_assert_cmpstr (thr_dat_catalog_find_symbol (fixture->catalog, 0x9010), ==, "late");
  g_assert_null (thr_dat_catalog_find_symbol (fixture->catalog, 0x10000000));
}

/* More addresses than the cache has slots, from a table that is out of order. */
static void
test_many_symbols (void)
{
  const guint count = 20011;
  g_autoptr (Fixture) fixture = fixture_new (FALSE, 8);
  g_autoptr (GString) symbols = g_string_new (NULL);

  for (guint i = 0; i < count; i++)
    g_string_append_printf (symbols, "%x t %u\n", 16 * (i * 97 % count + 1), i * 97 % count + 1);
  fixture_set_symbols (fixture, symbols->str);

  for (guint address = 16; address < 16 * (count + 1); address += 5)
    g_assert_cmpuint (g_ascii_strtoull (thr_dat_catalog_find_symbol (fixture->catalog, address), NULL, 10),
                      ==, address / 16);
}

static void
check_print (const char *symbols, gboolean is_marker, const char *text)
{
  g_autoptr (Fixture) fixture = fixture_new (FALSE, 8);
  ThrRecord record;

  if (symbols != NULL)
    fixture_set_symbols (fixture, symbols);
  fixture_define (fixture, "ftrace/print", "unsigned long ip,8,8,0;char buf[],16,0,1", "");
  fixture_put (fixture, 8, 8, 0x208c);
  fixture_put_bytes (fixture, 16, "hello\n", 7);

  record = fixture_get_record (fixture);
  g_assert_cmpint (thr_dat_catalog_is_marker (fixture->catalog, &record), ==, is_marker);
  g_assert_cmpstr (fixture_print (fixture), ==, text);
}

static void
test_markers (void)
{
  static const char *const marker_tables[] = {
    "2000 t tracing_mark_write\n3000 t next\n",
    "2000 t tracing_mark_write.10e87ffbd993ed977ebcbff93a794b6d\n",
    "2000 t tracing_mark_write$10e87ffbd993ed977ebcbff93a794b6d\n",
    "2000 t tracing_mark_write.llvm.1234567\n",
    "2000 t tracing_mark_write.cfi_jt\n",
    "2000 t tracing_mark_write\t[vendor]\n",
    "2000 t alias\n2000 t tracing_mark_write\n",
    "0000 t other\n0000 t tracing_mark_write\n0000 t next\n",
    "",
    NULL,
  };

  for (gsize i = 0; i < G_N_ELEMENTS (marker_tables); i++)
    check_print (marker_tables[i], TRUE, "hello");

  check_print ("2000 t tracing_mark_writer\n", FALSE, "tracing_mark_writer: hello");
  check_print ("2000 t tracing_mark_write_extra\n", FALSE, "tracing_mark_write_extra: hello");
  check_print ("2000 t tracing_mark_write\n3000 t next\n2080 t driver\t[module]\n", FALSE, "driver: hello");
}

static void
test_flags (void)
{
  static const struct
  {
    guint8 flags;
    guint8 preempt_count;
    char text[6];
    ThrContext context;
  } cases[] = {
    { 0x00, 0x00, ".....", THR_CONTEXT_TASK },    { 0x09, 0x02, "d.h2.", THR_CONTEXT_IRQ },
    { 0x90, 0x1a, "b.sa1", THR_CONTEXT_SOFTIRQ }, { 0xbd, 0x00, "DNH..", THR_CONTEXT_IRQ },
    { 0x44, 0x00, ".nz..", THR_CONTEXT_IRQ },     { 0x68, 0x00, ".pZ..", THR_CONTEXT_IRQ },
  };
  g_autoptr (Fixture) fixture = fixture_new (FALSE, 8);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const guint8 data[] = { 0, 0, cases[i].flags, cases[i].preempt_count };
      ThrRecord record = { .data = data, .size = sizeof data };

      g_string_truncate (fixture->text, 0);
      thr_dat_append_flags (&record, fixture->text);
      g_assert_cmpstr (fixture->text->str, ==, cases[i].text);
      g_assert_cmpint (thr_dat_get_context (&record), ==, cases[i].context);
    }
  g_assert_cmpint (thr_dat_get_context (&(ThrRecord){ 0 }), ==, THR_CONTEXT_UNKNOWN);
}

static void
test_state_letters (gconstpointer data)
{
  g_autoptr (Fixture) fixture = new_fixture (data);
  char letters[33] = "untouched";

  thr_dat_catalog_get_state_letters (fixture->catalog, letters);
  g_assert_cmpstr (letters, ==, "untouched");

  fixture_define (fixture, "sched/sched_switch", "long prev_state,8,8,1",
                  "\"prev_state=%s%s\", REC->prev_state & 15 ? __print_flags(REC->prev_state & 15, \"|\", "
                  "{ 1, \"S\" }, { 2, \"D\" }, { 8, \"x\" }) : \"R\", REC->prev_state & 16 ? \"+\" : \"\"");
  thr_dat_catalog_get_state_letters (fixture->catalog, letters);
  g_assert_cmpstr (letters, ==, "SD?x+");
}

static void
test_functions (gconstpointer data)
{
  const Machine *machine = data;
  g_autoptr (Fixture) fixture = new_fixture (machine);

  define_with_longs (fixture, machine, "ftrace/function",
                     "unsigned long ip,8,#,0;unsigned long parent_ip,16,#,0");
  fixture_put (fixture, 8, machine->long_size, 0xc0001004);
  g_assert_cmpstr (fixture_print (fixture), ==, "first");
  fixture_put (fixture, 16, machine->long_size, 0xc0002040);
  g_assert_cmpstr (fixture_print (fixture), ==, "first <-second");

  define_with_longs (fixture, machine, "ftrace/funcgraph_entry", "unsigned long func,8,#,0;int depth,16,4,1");
  fixture_put (fixture, 8, machine->long_size, 0xc0001004);
  fixture_put (fixture, 16, 4, 1);
  g_assert_cmpstr (fixture_print (fixture), ==, "              |    first() {");

  define_with_longs (fixture, machine, "ftrace/funcgraph_exit",
                     "unsigned long func,8,#,0;int depth,16,4,1;u64 calltime,24,8,0;u64 rettime,32,8,0");
  fixture_put (fixture, 8, machine->long_size, 0x10);
  fixture_put (fixture, 16, 4, -7);
  fixture_put (fixture, 24, 8, 1000);
  fixture_put (fixture, 32, 8, 13045);
  g_assert_cmpstr (fixture_print (fixture), ==, "    12.045 us |  } /* 0x10 */");
}

#define BTF_STRINGS "\0first\0second\0fd\0mask\0mode\0pair\0next\0FAST"

enum
{
  NAME_FIRST = 1,
  NAME_SECOND = 7,
  NAME_FD = 14,
  NAME_MASK = 17,
  NAME_MODE = 22,
  NAME_PAIR = 27,
  NAME_NEXT = 32,
  NAME_FAST = 37,
};

/* int first (const int fd, unsigned short mask, enum mode, struct pair, void *next, ...), where a pair
 * is two longs, and void second (void). One type is of a later kind, which only the layouts describe. */
static GBytes *
make_btf (gconstpointer data)
{
  const Machine *machine = data;
  const guint later_kind = 20, layouts_size = 4 * (later_kind + 1);
  /* clang-format off */
  const guint32 types[] = {
    0, 1 << 24, 4, 1 << 24 | 32,                  /* 1: int */
    0, 10 << 24, 1,                               /* 2: const int */
    0, 1 << 24, 2, 16,                            /* 3: unsigned short */
    0, 6 << 24 | 1, 4, NAME_FAST, 3,              /* 4: enum */
    0, 4 << 24, 2 * machine->long_size,           /* 5: struct */
    0, 2 << 24, 0,                                /* 6: void * */
    0, later_kind << 24 | 1, 0, 0, 0,             /* 7 */
    0, 13 << 24 | 6, 1, NAME_FD, 2, NAME_MASK, 3, /* 8: a signature */
    NAME_MODE, 4, NAME_PAIR, 5, NAME_NEXT, 6, 0, 0,
    0, 13 << 24, 0,                               /* 9: a signature */
    NAME_FIRST, 12 << 24, 8,
    NAME_SECOND, 12 << 24, 9,
  };
  /* clang-format on */
  const guint32 header[] = { 32, layouts_size, sizeof types, layouts_size + sizeof types, sizeof BTF_STRINGS,
                             0,  layouts_size };
  GString *bytes = g_string_new (NULL);

  thr_bytes_append_integer (bytes, 2, 0xeb9f, machine->big_endian);
  thr_string_append (bytes, THR_TEXT ("\1\0"));
  for (gsize i = 0; i < G_N_ELEMENTS (header); i++)
    thr_bytes_append_integer (bytes, 4, header[i], machine->big_endian);
  memset (thr_string_extend (bytes, layouts_size - 4), 0, layouts_size - 4);
  thr_string_append (bytes, THR_TEXT ("\4\4\0\0"));
  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    thr_bytes_append_integer (bytes, 4, types[i], machine->big_endian);
  g_string_append_len (bytes, BTF_STRINGS, sizeof BTF_STRINGS);
  return g_string_free_to_bytes (bytes);
}

static void
put_arguments (Fixture *fixture, const Machine *machine, gsize offset)
{
  const guint64 words[] = { 0xffffff9c, 0x10007, 3, 0xa, 0xb, 0xc0de };

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    fixture_put (fixture, offset + i * machine->long_size, machine->long_size, words[i]);
}

#define ARGUMENTS "fd=-100, mask=0x7, mode=3 [FAST], pair=0xa:0xb, next=0xc0de, ..."

static void
test_arguments (gconstpointer data)
{
  const Machine *machine = data;
  g_autoptr (Fixture) fixture = new_fixture (machine);

  thr_dat_catalog_set_btf_reader (fixture->catalog, make_btf, machine);
  define_with_longs (fixture, machine, "ftrace/function",
                     "unsigned long ip,8,#,0;unsigned long parent_ip,16,#,0;unsigned long args[],24,0,0");
  fixture_put (fixture, 8, machine->long_size, 0xc0001004);
  fixture_put (fixture, 16, machine->long_size, 0xc0002040);
  g_assert_cmpstr (fixture_print (fixture), ==, "first <-second");
  put_arguments (fixture, machine, 24);
  g_assert_cmpstr (fixture_print (fixture), ==, "first(" ARGUMENTS ") <-second");
  fixture_put (fixture, 8, machine->long_size, 0xc0002000);
  g_assert_cmpstr (fixture_print (fixture), ==, "second() <-second");
  fixture_put (fixture, 8, machine->long_size, 0xc0004000);
  g_assert_cmpstr (fixture_print (fixture), ==, "last(0xffffff9c, 0x10007, 0x3, 0xa, 0xb, 0xc0de) <-second");

  define_with_longs (fixture, machine, "ftrace/fgraph_retaddr_entry",
                     "unsigned long func,8,#,0;int depth,16,4,1;unsigned long retaddr,24,#,0;"
                     "unsigned long args[],32,0,0");
  fixture_put (fixture, 8, machine->long_size, 0xc0001000);
  fixture_put (fixture, 24, machine->long_size, 0xc0002040);
  put_arguments (fixture, machine, 32);
  g_assert_cmpstr (fixture_print (fixture), ==, "              |  first(" ARGUMENTS ") { /* <-second */");
}

static void
test_return_values (gconstpointer data)
{
  const Machine *machine = data;
  g_autoptr (Fixture) fixture = new_fixture (machine);

  thr_dat_catalog_set_btf_reader (fixture->catalog, make_btf, machine);
  define_with_longs (fixture, machine, "ftrace/funcgraph_exit",
                     "unsigned long func,8,#,0;unsigned long retval,16,#,0");
  fixture_put (fixture, 8, machine->long_size, 0xc0001000);
  fixture_put (fixture, 16, machine->long_size, 0xc0de);
  g_assert_cmpstr (fixture_print (fixture), ==, "              |  } /* first ret=0xc0de */");
  fixture_put (fixture, 16, machine->long_size, 0xfffffffe);
  g_assert_cmpstr (fixture_print (fixture), ==, "              |  } /* first ret=-2 */");
  fixture_put (fixture, 8, machine->long_size, 0xc0002000);
  g_assert_cmpstr (fixture_print (fixture), ==, "              |  } /* second */");
}

/* Whatever is changed or cut off, the text stays short, and the sanitizers see no bad read. */
static void
test_damaged_btf (void)
{
  static const guint64 zeros[6];
  const ThrValue words = { THR_VALUE_ARRAY, .as_array = { (const guint8 *) zeros, G_N_ELEMENTS (zeros), 8 } };
  g_autoptr (GBytes) sound = make_btf (&machines[0]);
  g_autoptr (GRand) random = g_rand_new_with_seed (23);
  g_autoptr (GString) text = g_string_new (NULL);
  gint32 size = (gint32) g_bytes_get_size (sound);

  for (guint round = 0; round < 20000; round++)
    {
      gint32 kept = round % 8 == 0 ? g_rand_int_range (random, 1, size) : size;
      guint8 *bytes = g_memdup2 (g_bytes_get_data (sound, NULL), kept);
      g_autoptr (ThrBtf) btf = NULL;

      for (guint i = 0; i <= round % 4; i++)
        bytes[g_rand_int_range (random, 0, kept)] = g_rand_int_range (random, 0, round % 3 == 0 ? 256 : 14);
      btf = thr_btf_new (g_bytes_new_take (bytes, kept), FALSE);
      thr_btf_append_arguments (btf, "first", &words, g_string_truncate (text, 0));
      g_assert_cmpuint (text->len, <, 500);
    }
}

static void
test_stack_field (gconstpointer data)
{
  const Machine *machine = data;
  const guint64 words[] = { 2, 0xc0001010, 0xc0002010 };
  g_autoptr (Fixture) fixture = new_fixture (machine);

  fixture_define (fixture, "synthetic/wake", "__data_loc unsigned long[] stack,8,8,1",
                  "\"stack=%s\", __get_stacktrace(stack)");
  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    fixture_put (fixture, 16 + i * machine->long_size, machine->long_size, words[i]);

  /* With the count before the frames, and without. */
  fixture_put (fixture, 8, 4, 3 * machine->long_size << 16 | 16);
  g_assert_cmpstr (fixture_print (fixture), ==, "stack=first <= second");
  fixture_put (fixture, 8, 4, 2 * machine->long_size << 16 | (16 + machine->long_size));
  g_assert_cmpstr (fixture_print (fixture), ==, "stack=first <= second");
}

static void
test_stacks (gconstpointer data)
{
  const Machine *machine = data;
  g_autoptr (Fixture) fixture = new_fixture (machine);

  /* It runs past the one element that is declared, and stops at its count. */
  define_with_longs (fixture, machine, "ftrace/kernel_stack",
                     "int size,8,4,1;unsigned long caller[1],16,#,0");
  fixture_put (fixture, 8, 4, 3);
  for (guint i = 0; i < 4; i++)
    fixture_put (fixture, 16 + i * machine->long_size, machine->long_size, 0xc0000010 + 0x1000 * i);
  g_assert_cmpstr (fixture_print (fixture), ==, "0xc0000010 <= first <= second");

  fixture_put (fixture, 8, 4, 1000);
  fixture_put (fixture, 16 + 2 * machine->long_size, machine->long_size, -1);
  g_assert_cmpstr (fixture_print (fixture), ==, "0xc0000010 <= first");

  define_with_longs (fixture, machine, "ftrace/user_stack",
                     "unsigned int tgid,8,4,0;char caller[32],16,32,0");
  g_assert_cmpstr (fixture_print (fixture), ==, "");
  fixture_put (fixture, 16, machine->long_size, 0xc0001010);
  fixture->size = 48;
  g_assert_cmpstr (fixture_print (fixture), ==, "0xc0001010");
}

static void
test_printk (gconstpointer data)
{
  const Machine *machine = data;
  g_autoptr (Fixture) fixture = new_fixture (machine);

  thr_dat_catalog_set_printk_formats (
      fixture->catalog,
      THR_TEXT ("0x200 : \"%c%hd %s %lld [%*s] %pI4 %ps 1%%\\n\"\n0x100 : \"a \\\"b\\\"\\t%d\\n\"\n"));

  define_with_longs (fixture, machine, "ftrace/bputs", "unsigned long ip,8,#,0;const char * str,16,#,0");
  fixture_put (fixture, 8, machine->long_size, 0xc0001000);
  fixture_put (fixture, 16, machine->long_size, 0x100);
  g_assert_cmpstr (fixture_print (fixture), ==, "first: a \"b\"\t%d");
  fixture_put (fixture, 16, machine->long_size, 0x101);
  g_assert_cmpstr (fixture_print (fixture), ==, "ip=0xc0001000 str=0x101");

  define_with_longs (fixture, machine, "ftrace/bprint",
                     "unsigned long ip,8,#,0;const char * fmt,16,#,0;u32 buf[],24,0,0");
  fixture_put (fixture, 8, machine->long_size, 0xc0001000);
  fixture_put (fixture, 16, machine->long_size, 0x200);
  fixture_put (fixture, 24, 1, 'x');
  fixture_put (fixture, 26, 2, -2);
  fixture_put_bytes (fixture, 28, "word", 5);
  g_assert_cmpstr (fixture_print (fixture), ==, "first: x-2 word ...");

  fixture_put (fixture, 36, 8, -5000000000);
  fixture_put (fixture, 44, 4, 3);
  fixture_put_bytes (fixture, 48,
                     "a\0"
                     "10.0.0.1",
                     11);
  fixture_put (fixture, 60, machine->long_size, 0xc0002000);
  g_assert_cmpstr (fixture_print (fixture), ==, "first: x-2 word -5000000000 [  a] 10.0.0.1 second 1%");
}

static void
add_for_each_machine (const char *name, GTestDataFunc func)
{
  for (gsize i = 0; i < G_N_ELEMENTS (machines); i++)
    {
      g_autofree char *path = g_strdup_printf (
          "/catalog/%s/%s-%u", name, machines[i].big_endian ? "big" : "little", 8 * machines[i].long_size);

      g_test_add_data_func (path, &machines[i], func);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/catalog/fields", test_fields);
  g_test_add_func ("/catalog/bad-descriptions", test_bad_descriptions);
  g_test_add_func ("/catalog/symbols", test_symbols);
  g_test_add_func ("/catalog/many-symbols", test_many_symbols);
  g_test_add_func ("/catalog/markers", test_markers);
  g_test_add_func ("/catalog/flags", test_flags);
  add_for_each_machine ("state-letters", test_state_letters);
  add_for_each_machine ("functions", test_functions);
  add_for_each_machine ("arguments", test_arguments);
  add_for_each_machine ("return-values", test_return_values);
  g_test_add_func ("/catalog/damaged-btf", test_damaged_btf);
  add_for_each_machine ("stack-field", test_stack_field);
  add_for_each_machine ("stacks", test_stacks);
  add_for_each_machine ("printk", test_printk);
  return g_test_run ();
}
