/* Our text against libtraceevent's, byte for byte: on each event of a trace.dat, and on
 * made-up records of each of its formats. It takes those in tests/data, or its arguments. */

#include "core/import/dat/dat-source.h"
#include "core/import/dat/format/description.h"
#include "core/import/dat/format/formatter.h"
#include "core/model/record.h"
#include "tests/core/dat-format/fixture.h"
#include "tests/support/test-trace.h"

#include <trace-cmd.h>

#define SEED 5
#define RECORDS_PER_FORMAT 16

/* The formats for which the library does not give the kernel's text, as patterns in
 * their descriptions. test-formatter.c has the right text for each kind. */
static const struct
{
  const char *fault;
  const char *pattern;
} differences[] = {
  { "ignores byte order and NULL in a pointer to a string", "char \\* (\\w+);[^\"]*\".*%s.*REC->\\1\\b" },
  { "makes up a value for an enumerator that is not resolved", "__print_flags.*\\{[ (1<]*[A-Z]" },
  { "does not know the modes of a timer", "HRTIMER_MODE_" },
  { "ignores byte order in the family of a socket address", "%pIS" },
  { "writes a mask of CPUs as a list", "__get_cpumask" },
  { "lets an operator reach into brackets", "^name: (timer_start|alarmtimer_\\w+|spi_setup|kvm_irq_line)\n" },
  { "divides in the branch of ?: that is not taken", "\\? 0 : .*/ REC->" },
  { "does not pad a value that has no name", "%-?\\d+s.*__print_symbolic" },
  { "does not pad a value that is chosen by ?:", "^name: devres_log\n" },
  { "writes arrays in a way of its own", "__print_array" },
  { "cannot dump a byte array that it has not seen as a field", "%\\*ph.*REC->buf\\b" },
  { "writes %c as >c<, and loses its place", "%c" },
  { "fails on a tab in a format", "print fmt: \"[^\"]*\t" },
  { "reads the elements of an array as 0 or in the wrong byte order", "REC->\\w+\\[" },
};

static const char *
find_difference (const char *description)
{
  for (gsize i = 0; i < G_N_ELEMENTS (differences); i++)
    if (g_regex_match_simple (differences[i].pattern, description, 0, 0))
      return differences[i].fault;
  return NULL;
}

static char *
print_with_library (struct tep_handle *handle, const ThrRecord *record)
{
  struct tep_record theirs = { .data = (gpointer) record->data, .size = record->size };
  struct trace_seq text;
  char *copy;

  trace_seq_init (&text);
  tep_print_event (handle, &text, &theirs, "%s", TEP_PRINT_INFO);
  while (text.len > 0 && text.buffer[text.len - 1] == '\n')
    text.len--;
  copy = g_strndup (text.buffer, text.len);
  trace_seq_destroy (&text);
  return copy;
}

static void
report_difference (const ThrRecord *record, const char *ours, const char *theirs)
{
  g_test_message ("%s: \"%s\", but the library has \"%s\"", record->type->name, ours, theirs);
}

static gboolean
is_complete (const char *text, const ThrEventType *type, guint long_size)
{
  g_autoptr (ThrFormatter) formatter = NULL;
  ThrDescription description;

  g_assert_true (thr_description_split (thr_text_from_string (text), &description));
  formatter = thr_formatter_new (description.print_format, type, &(ThrKernel){ .long_size = long_size });
  return formatter != NULL && thr_formatter_is_complete (formatter);
}

/* Real events */

/* Returns what the library would print for @ours, or NULL if the two cannot be compared. */
static char *
translate_tracer_event (const ThrRecord *record, const char *ours)
{
  const ThrSource *source = record->type->source;

  /* A marker has no symbol before its text. */
  if (record->type->role == THR_ROLE_PRINT && source->class->is_marker (record))
    {
      g_autoptr (GString) scratch = g_string_new (NULL);
      ThrText symbol =
          thr_record_get_symbol (record, thr_event_type_find_field (record->type, "ip"), scratch);

      return g_strdup_printf ("%.*s: %s", (int) symbol.length, symbol.data, ours);
    }

  /* Calls and stacks are laid out as the kernel shows them, not as their formats say. */
  return g_str_has_prefix (record->type->name, "func") || g_str_has_suffix (record->type->name, "_stack")
             ? NULL
             : g_strdup (ours);
}

static gboolean
may_differ (const ThrRecord *record)
{
  const ThrDatSource *source = thr_dat_source_from_source (record->type->source);
  ThrText text =
      thr_dat_catalog_get_format (source->catalog, thr_load_u16 (record->data, source->layout->big_endian));
  g_autofree char *description = g_strndup (text.data, text.length);

  return find_difference (description) != NULL
         || !is_complete (description, record->type, source->layout->page_format.long_size);
}

static void
test_events (gconstpointer path)
{
  g_autoptr (ThrTrace) trace = thr_load_file (path, NULL, NULL);
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);
  g_autoptr (GString) ours = g_string_new (NULL);
  struct tracecmd_input *input = tracecmd_open_head (path, TRACECMD_FL_LOAD_NO_PLUGINS);
  g_autoptr (GHashTable) differing_types = g_hash_table_new (NULL, NULL);
  guint n_same = 0;

  g_assert_nonnull (input);

  for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
    {
      const ThrRecord *record = thr_record_reader_read (reader, entry);
      g_autofree char *expected = NULL;
      g_autofree char *theirs = NULL;

      g_string_truncate (ours, 0);
      thr_record_append_info (record, ours);
      expected = g_strcmp0 (record->type->system, "ftrace") == 0 ? translate_tracer_event (record, ours->str)
                                                                 : g_strdup (ours->str);
      if (expected == NULL)
        continue;

      theirs = print_with_library (tracecmd_get_tep (input), record);
      if (g_str_equal (expected, theirs))
        n_same++;
      else if (g_hash_table_add (differing_types, (gpointer) record->type))
        {
          report_difference (record, expected, theirs);
          if (!may_differ (record))
            g_test_fail ();
        }
    }

  g_test_message ("%u of %u events have the library's text", n_same, trace->entries.length);
  g_assert_cmpuint (n_same, >, 0);
  tracecmd_close (input);
}

/* Made-up records */

/* The library extends no sign, so it is right only for numbers that are not negative. */
static void
clear_signs (Fixture *fixture)
{
  for (guint i = 0; i < fixture->type->fields->len; i++)
    {
      const ThrField *field = g_ptr_array_index (fixture->type->fields, i);

      if (field->kind == THR_FIELD_INTEGER && field->is_signed)
        fixture->data[field->offset + (fixture->big_endian ? 0 : field->size - 1)] &= 0x7f;
    }
}

static void
compare_records (const char *description, gboolean big_endian, guint long_size, GRand *random)
{
  g_autoptr (Fixture) fixture = fixture_new (big_endian, long_size);
  struct tep_handle *handle = tep_alloc ();

  /* The library trusts a length, even if it runs past the record. */
  gboolean has_length = g_regex_match_simple ("__print_hex|%[.0]?\\*", description, 0, 0);

  tep_set_file_bigendian (handle, big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
  tep_set_long_size (handle, long_size);
  g_assert_cmpint (tep_parse_event (handle, description, strlen (description), "test"), ==, 0);
  g_assert_true (fixture_load (fixture, "test", thr_text_from_string (description)));

  for (guint i = 0; i < RECORDS_PER_FORMAT; i++)
    {
      g_autofree char *theirs = NULL;
      ThrRecord record;

      fixture_fill (fixture, random, has_length ? 2 : 8 * long_size - 1);
      clear_signs (fixture);
      record = fixture_get_record (fixture);
      theirs = print_with_library (handle, &record);

      if (!g_str_equal (fixture_print (fixture), theirs))
        {
          report_difference (&record, fixture->text->str, theirs);
          g_test_fail ();
          break;
        }
    }
  tep_free (handle);
}

static void
test_formats (gconstpointer path)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  guint long_size;
  g_autoptr (GPtrArray) descriptions = fixture_read_descriptions (path, &long_size);
  guint n_complete = 0;
  guint n_compared = 0;

  for (guint i = 0; i < descriptions->len; i++)
    {
      const char *description = g_ptr_array_index (descriptions, i);
      g_autoptr (Fixture) fixture = fixture_new (FALSE, long_size);

      /* Where we show that an argument is unknown, the library makes one up. */
      g_assert_true (fixture_load (fixture, "test", thr_text_from_string (description)));
      if (!is_complete (description, fixture->type, long_size))
        continue;

      n_complete++;
      if (find_difference (description) != NULL)
        continue;

      compare_records (description, FALSE, long_size, random);
      compare_records (description, TRUE, long_size, random);
      n_compared++;
    }

  g_test_message ("Of %u formats, %u compile whole and %u were compared", descriptions->len, n_complete,
                  n_compared);
  g_assert_cmpuint (n_compared, >=, descriptions->len / 2);
  if (descriptions->len > 1000)
    g_assert_cmpuint (n_complete, >=, descriptions->len * 98 / 100);
}

static void
add_file (const char *path)
{
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *events = g_strconcat ("/library/events/", name, NULL);
  g_autofree char *formats = g_strconcat ("/library/formats/", name, NULL);

  g_test_add_data_func_full (events, g_strdup (path), test_events, g_free);
  g_test_add_data_func_full (formats, g_strdup (path), test_formats, g_free);
}

static void
add_test_data (void)
{
  g_autofree char *folder = g_test_build_filename (G_TEST_DIST, "data", NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const char *name;

  g_assert_nonnull (dir);
  while ((name = g_dir_read_name (dir)) != NULL)
    if (g_str_has_suffix (name, ".dat"))
      {
        g_autofree char *path = g_build_filename (folder, name, NULL);

        add_file (path);
      }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  for (int i = 1; i < argc; i++)
    add_file (argv[i]);
  if (argc == 1)
    add_test_data ();
  return g_test_run ();
}
