/* The list, search, filters and exports must agree on every value of the test traces. */

#include "core/access/field-catalog.h"
#include "core/export/report.h"
#include "core/filter/expression/expression.h"
#include "core/filter/search.h"
#include "core/model/json.h"
#include "tests/support/test-trace.h"

/* Where the four used to differ: a key named like a declared field, control characters, an unknown pid. */
static const char awkward_trace[] = "10 0 7 print buf=load: buf=3 size=4\n"
                                    "20 0 7 print buf=load: size=5\n"
                                    "30 1 -1 print buf=tab\there \x01 \xff\n"
                                    "40 1 8 print buf=load: size=0x5 size=6 name=a b\n";

typedef struct
{
  ThrTrace *trace;
  ThrFieldCatalog *catalog;
  ThrEntryCursor cursor;
  GStrv jsonl, csv; /* the lines of each export, without a heading */
} Views;

static GStrv
export_lines (ThrTrace *trace, const char *format, guint n_headings)
{
  g_autoptr (ThrVisibility) visibility = thr_visibility_new (trace, NULL, NULL, NULL);
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  const char *text;

  g_assert_true (
      thr_report_write (thr_report_format_find (format), visibility, NULL, stream, NULL, NULL, NULL));
  g_output_stream_write (stream, "", 1, NULL, NULL);
  text = g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (stream));
  return g_strsplit (n_headings > 0 ? strchr (text, '\n') + 1 : text, "\n", 0);
}

/* What the list shows, or NULL. */
static char *
get_cell (Views *self, const ThrColumn *column, ThrEntryId entry)
{
  GString *text = g_string_new (NULL);

  thr_entry_cursor_move (&self->cursor, entry);
  return g_string_free (text, !thr_column_append_text (column, &self->cursor, text));
}

/* Maps each text in @column to its entries, among those of @type or of all if that is NULL. */
static GHashTable *
group_by_cell (Views *self, const ThrColumn *column, const ThrEventType *type)
{
  GHashTable *groups =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);

  for (ThrEntryId entry = 0; entry < self->trace->entries.length; entry++)
    {
      gboolean is_wanted = type == NULL || thr_trace_get_entry_type (self->trace, entry) == type;
      g_autofree char *cell = is_wanted ? get_cell (self, column, entry) : NULL;

      if (cell != NULL && !g_hash_table_contains (groups, cell))
        g_hash_table_insert (groups, g_strdup (cell), g_array_new (FALSE, FALSE, sizeof entry));
      if (cell != NULL)
        g_array_append_val (g_hash_table_lookup (groups, cell), entry);
    }
  return groups;
}

/* It tries the entries that show @cell, and the neighbours of each. */
static void
check_search (Views *self, ThrColumn *column, const char *cell, const GArray *entries)
{
  g_autoptr (GPtrArray) columns = thr_column_array_new ();
  g_autoptr (ThrBitmap) tried = thr_bitmap_new (self->trace->entries.length), matches = NULL;
  g_autoptr (ThrSearch) search = NULL;

  g_ptr_array_add (columns, thr_column_ref (column));
  search = thr_search_new (cell, THR_SEARCH_EQUALS, columns, NULL);
  for (guint i = 0; i < entries->len; i++)
    {
      thr_bitmap_set (tried, g_array_index (entries, ThrEntryId, i));
      thr_bitmap_set (tried, (g_array_index (entries, ThrEntryId, i) + 1) % tried->n_bits);
    }
  matches = thr_search_run (search, self->trace, tried, NULL, NULL, NULL);

  for (guint i = 0; i < entries->len; i++)
    {
      ThrEntryId next = (g_array_index (entries, ThrEntryId, i) + 1) % tried->n_bits;
      g_autofree char *other = get_cell (self, column, next);

      g_assert_true (thr_bitmap_get (matches, g_array_index (entries, ThrEntryId, i)));
      g_assert_cmpint (thr_bitmap_get (matches, next), ==,
                       other != NULL && g_ascii_strcasecmp (other, cell) == 0);
    }
}

/* "Keep Events With This Value" keeps the rows that show it. An address may share its symbol with others. */
static void
check_filter (Views *self, ThrColumn *column, const GArray *entries)
{
  ThrEntryId first = g_array_index (entries, ThrEntryId, 0);
  g_autofree char *text = thr_expression_compose (self->trace, first, column->field, TRUE);
  g_autoptr (ThrExpression) expression = thr_expression_new (text, self->trace, self->catalog);
  const ThrBitmap *hidden = thr_expression_get_hidden (expression, NULL, NULL);
  gboolean is_address;

  thr_entry_cursor_move (&self->cursor, first);
  is_address = thr_column_is_address (column, &self->cursor);
  g_assert_cmpuint (thr_expression_get_faults (expression)->len, ==, 0);
  for (guint i = 0; i < (is_address ? 1 : entries->len); i++)
    if (thr_bitmap_get (hidden, g_array_index (entries, ThrEntryId, i)))
      g_error ("%s hides entry %u", text, g_array_index (entries, ThrEntryId, i));

  for (ThrEntryId entry = first + 1, n_seen = 0; entry < self->trace->entries.length && n_seen < 8; entry++)
    if (thr_trace_get_entry_type_id (self->trace, entry) == thr_trace_get_entry_type_id (self->trace, first))
      {
        g_autofree char *cell = get_cell (self, column, first), *other = get_cell (self, column, entry);

        g_assert_true (thr_bitmap_get (hidden, entry) || g_strcmp0 (cell, other) == 0);
        n_seen++;
      }
}

static void
check_jsonl (Views *self, const char *key, const ThrColumn *column, ThrEntryId entry)
{
  g_autoptr (GString) member = g_string_new (NULL);
  ThrJson json = { member };
  ThrValue value;

  thr_entry_cursor_move (&self->cursor, entry);
  value = thr_column_get_value (column, &self->cursor);
  thr_json_key (&json, thr_text_from_string (key));
  thr_json_value (&json, NULL, &value);
  if (strstr (self->jsonl[entry], member->str) == NULL)
    g_error ("%s lacks %s", self->jsonl[entry], member->str);
}

static void
check_csv (Views *self, const char *cell, ThrEntryId entry)
{
  g_autoptr (GString) quoted = g_string_new (cell);

  g_string_replace (quoted, "\"", "\"\"", 0);
  g_assert_nonnull (strstr (self->csv[entry], quoted->str));
}

/* Returns how many different values it has. */
static guint
check_column (Views *self,
              ThrColumn *column,
              const ThrEventType *type,
              const char *json_key,
              gboolean is_in_csv)
{
  g_autoptr (GHashTable) groups = group_by_cell (self, column, type);
  GHashTableIter iter;
  gpointer cell, group;

  for (g_hash_table_iter_init (&iter, groups); g_hash_table_iter_next (&iter, &cell, &group);)
    {
      const GArray *entries = group;

      check_search (self, column, cell, entries);
      if (type != NULL)
        check_filter (self, column, entries);
      for (guint i = 0; i < entries->len && json_key != NULL; i++)
        check_jsonl (self, json_key, column, g_array_index (entries, ThrEntryId, i));
      for (guint i = 0; i < entries->len && is_in_csv; i++)
        check_csv (self, cell, g_array_index (entries, ThrEntryId, i));
    }
  return g_hash_table_size (groups);
}

static void
test_trace (gconstpointer name)
{
  static const char *const json_keys[THR_N_BUILT_IN_COLUMNS] = { "index", "ts",   NULL,    "buffer",
                                                                 "cpu",   "task", "pid",   NULL,
                                                                 "event", "info", "system" };
  g_autoptr (ThrTrace) trace = name != NULL ? thr_test_load (name) : thr_test_trace_new (awkward_trace);
  g_autoptr (ThrFieldCatalog) catalog = thr_field_catalog_new (trace, NULL, NULL, NULL);
  g_auto (GStrv) jsonl = export_lines (trace, "jsonl", 0), csv = export_lines (trace, "csv", 1);
  Views views = { trace, catalog, thr_entry_cursor_make (trace, 0), jsonl, csv };
  guint n_field_values = 0;

  for (ThrColumnKind kind = 0; kind < THR_N_BUILT_IN_COLUMNS; kind++)
    {
      g_autoptr (ThrColumn) column = thr_column_new (trace, kind);

      check_column (&views, column, NULL, json_keys[kind],
                    kind != THR_COLUMN_TIME && kind != THR_COLUMN_FILE && kind != THR_COLUMN_BUFFER);
    }

  for (guint id = 0; id < trace->types->len; id++)
    {
      g_autoptr (GPtrArray) fields = g_ptr_array_new ();

      thr_field_catalog_list (catalog, id, fields);
      for (guint i = 0; i < fields->len && thr_trace_get_type (trace, id)->n_entries > 0; i++)
        {
          g_autoptr (ThrColumn) column = thr_column_new_field (trace, fields->pdata[i]);

          n_field_values +=
              check_column (&views, column, thr_trace_get_type (trace, id), fields->pdata[i], FALSE);
        }
    }
  g_assert_cmpuint (n_field_values, >, 0);
  thr_entry_cursor_clear (&views.cursor);
}

/* Each marker answers for itself, whatever keys the others of its name have. */
static void
test_key_named_like_a_field (void)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new (awkward_trace);
  g_autoptr (ThrExpression) expression = thr_expression_new ("load: buf ~ \"*size=5*\"", trace, NULL);
  const ThrBitmap *hidden = thr_expression_get_hidden (expression, NULL, NULL);

  g_assert_true (thr_bitmap_get (hidden, 0));
  g_assert_false (thr_bitmap_get (hidden, 1));
}

int
main (int argc, char **argv)
{
  static const char *const names[] = { "small.dat",
                                       "instances-no-symbols.dat",
                                       "large-pages-no-symbols.dat",
                                       "perfetto/v49-mono-raw-clock.pftrace",
                                       "text/function-graph-report.txt.gz",
                                       "stacks/perf_tracepoints.perf",
                                       "syscalls/calls-32-bit.dat" };

  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/agreement/key-named-like-a-field", test_key_named_like_a_field);
  g_test_add_data_func ("/agreement/awkward", NULL, test_trace);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = g_strconcat ("/agreement/", names[i], NULL);

      g_test_add_data_func (path, names[i], test_trace);
    }
  return g_test_run ();
}
