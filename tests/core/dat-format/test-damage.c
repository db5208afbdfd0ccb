/* Damaged descriptions, tables and records give text of a bounded size, and no crash. */

#include "tests/core/dat-format/fixture.h"
#include "tests/support/test-trace.h"

#define SEED 20
#define MAX_TEXT_LENGTH (1 << 20)

static const char *const splinters[] = {
  "(",  ")",        "[",     "]",      "{",           "}",          ",",          "\"",
  "'",  "\\",       "%",     "%*",     "%.*",         "%pU",        "%pISpc",     "%*ph",
  "%s", "?",        ":",     "/0",     "%0",          "<<99",       "-",          "*",
  "&",  "&REC->",   "(u8*)", "(long)", "REC->",       "sizeof(",    "__get_str(", "__print_array(",
  "0",  "99999999", "\n",    ";",      "__data_loc ", "__rel_loc ", "\xff",
};

static void
damage (GString *text, gsize from, GRand *random)
{
  for (int n = g_rand_int_range (random, 1, 4); n > 0 && text->len > from; n--)
    {
      gsize position = g_rand_int_range (random, from, text->len);
      gsize length = g_rand_int_range (random, 0, 4);

      g_string_erase (text, position, MIN (length, text->len - position));
      if (g_rand_int_range (random, 0, 4) > 0)
        g_string_insert (text, position, splinters[g_rand_int_range (random, 0, G_N_ELEMENTS (splinters))]);
    }
}

static void
check_record (Fixture *fixture)
{
  ThrRecord record = fixture_get_record (fixture);
  const char *text = fixture_print (fixture);

  g_assert_cmpuint (fixture->text->len, <, MAX_TEXT_LENGTH);
  g_assert_false (g_str_has_suffix (text, "\n") && strlen (text) == fixture->text->len);
  thr_dat_catalog_is_marker (fixture->catalog, &record);
}

/* A sound record, then one with wild offsets and lengths, then that cut short. */
static void
check_records (Fixture *fixture, GRand *random)
{
  fixture_fill (fixture, random, 64);
  check_record (fixture);

  for (gsize i = 0; i < fixture->size; i++)
    if (g_rand_int_range (random, 0, 4) == 0)
      fixture->data[i] = g_rand_int (random);
  check_record (fixture);

  fixture->size = g_rand_int_range (random, 0, fixture->size);
  check_record (fixture);
}

static void
test_descriptions (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (g_test_thorough () ? g_test_rand_int () : SEED);
  guint long_size;
  g_autoptr (GPtrArray) descriptions =
      fixture_read_descriptions (thr_test_get_data_path ("small.dat"), &long_size);

  for (guint round = 0; round < (g_test_thorough () ? 100 : 4); round++)
    for (guint i = 0; i < descriptions->len; i++)
      {
        g_autoptr (Fixture) fixture = fixture_new (round & 1, round & 2 ? 4 : 8);
        g_autoptr (GString) text = g_string_new (g_ptr_array_index (descriptions, i));
        char letters[33] = "";

        damage (text, g_rand_boolean (random) ? strstr (text->str, "print fmt:") - text->str : 0, random);
        if (!fixture_load (fixture, i < 20 ? "ftrace" : "sched", thr_text_from_buffer (text)))
          continue;

        check_records (fixture, random);
        thr_dat_catalog_get_state_letters (fixture->catalog, letters);
        g_assert_cmpuint (strnlen (letters, sizeof letters), <, sizeof letters);
      }
}

static void
test_tables (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);

  for (guint round = 0; round < 2000; round++)
    {
      g_autoptr (Fixture) fixture = fixture_new (round & 1, round & 2 ? 4 : 8);
      g_autoptr (GString) symbols = g_string_new ("1 T a\n4 t tracing_mark_write\n2 t c\t[m]\n");
      g_autoptr (GString) formats = g_string_new ("0x1 : \"%s %*d %c %.*s %llx %pS %pM\\n\"\n");

      damage (symbols, 0, random);
      damage (formats, 0, random);
      fixture_set_symbols (fixture, symbols->str);
      thr_dat_catalog_set_printk_formats (fixture->catalog, thr_text_from_buffer (formats));
      fixture_define (fixture, "ftrace/bprint", "u8 ip,8,1,0;u8 fmt,9,1,0;u32 buf[],12,0,0", "");

      fixture_fill (fixture, random, 32);
      fixture_put (fixture, 9, 1, 1);
      fixture->size = g_rand_int_range (random, 0, fixture->size + 1);
      check_record (fixture);
    }
}

/* Each of these would overflow the stack of a parser or evaluator with no limit. */
static void
test_nesting (void)
{
  static const char *const patterns[][2] = {
    { "(", ")" },   { "-", "" },         { "&", "" },      { "(u8)", "" },     { "REC->a+", "" },
    { "1?", ":0" }, { "REC->a?0:", "" }, { "\"\"[", "]" }, { "sizeof(", ")" }, { "__fswab16(", ")" },
  };
  g_autoptr (Fixture) fixture = fixture_new (FALSE, 8);

  for (gsize i = 0; i < G_N_ELEMENTS (patterns); i++)
    {
      g_autoptr (GString) format = g_string_new ("REC->a");
      g_autoptr (GString) opening = g_string_new ("\"%d\", ");

      for (guint depth = 0; depth < 10000; depth++)
        {
          g_string_append (opening, patterns[i][0]);
          g_string_append (format, patterns[i][1]);
        }
      g_string_prepend (format, opening->str);

      fixture_define (fixture, "test/event", "int a,8,4,1", format->str);
      fixture_put (fixture, 8, 4, 7);
      g_assert_cmpstr (fixture_print (fixture), ==, "a=7");
    }
}

static void
test_huge_text (void)
{
  g_autoptr (Fixture) fixture = fixture_new (FALSE, 8);
  g_autoptr (GString) format = g_string_new ("\"");

  for (guint i = 0; i < 1000; i++)
    {
      g_string_prepend (format, "%2000000000d");
      g_string_append (format, ", 1");
    }
  g_string_prepend_c (format, '"');

  fixture_define (fixture, "test/event", "int a,8,4,1", format->str);
  fixture_put (fixture, 8, 4, 7);
  g_assert_cmpstr (fixture_print (fixture), ==, "a=7");
}

static void
test_huge_stack (void)
{
  g_autoptr (Fixture) fixture = fixture_new (FALSE, 4);
  g_autofree char *name = g_strnfill (1 << 20, 'a');
  g_autofree char *symbols = g_strconcat ("1 T ", name, NULL);

  fixture_set_symbols (fixture, symbols);
  fixture_define (fixture, "ftrace/kernel_stack", "unsigned long caller[],8,0,0", "");
  for (gsize offset = 8; offset < sizeof fixture->data; offset += 4)
    fixture_put (fixture, offset, 4, 1);

  g_assert_true (g_str_has_prefix (fixture_print (fixture), "aaaa"));
  g_assert_cmpuint (fixture->text->len, <, 5 << 20);
}

static void
test_many_formats (void)
{
  g_autoptr (Fixture) fixture = fixture_new (FALSE, 8);
  g_autofree char *spaces = g_strnfill (100000, ' ');
  g_autofree char *format = g_strconcat ("\"%d\",", spaces, "REC->a", NULL);

  for (guint i = 0; i < 50; i++)
    {
      fixture_define (fixture, "test/event", "int a,8,4,1", format);
      fixture_put (fixture, 8, 4, 7);
      if (i == 0)
        g_assert_cmpstr (fixture_print (fixture), ==, "7");
    }
  g_assert_cmpstr (fixture_print (fixture), ==, "a=7");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/damage/descriptions", test_descriptions);
  g_test_add_func ("/damage/tables", test_tables);
  g_test_add_func ("/damage/nesting", test_nesting);
  g_test_add_func ("/damage/huge-text", test_huge_text);
  g_test_add_func ("/damage/huge-stack", test_huge_stack);
  g_test_add_func ("/damage/many-formats", test_many_formats);
  return g_test_run ();
}
