#include "tests/support/test-trace.h"

#include "core/import/importer.h"
#include "core/model/marker.h"

/* A record's payload is its line's fields, and its locator their offset in the text. */
typedef struct
{
  ThrSource parent;
  char *text;
} TestSource;

static gboolean
read_record (const ThrSource *source, gpointer *cursor, guint stream, guint64 locator, ThrRecord *record)
{
  const char *fields = ((const TestSource *) source)->text + locator;

  record->data = (const guint8 *) fields;
  record->size = strchrnul (fields, '\n') - fields;
  return TRUE;
}

static gboolean
next_field (ThrText *fields, ThrText *key, ThrValue *value)
{
  if (!thr_text_has_prefix (*fields, THR_TEXT ("buf=")))
    return thr_marker_next_field (fields, key, value);

  *key = THR_TEXT ("buf");
  *value = (ThrValue){ .kind = THR_VALUE_STRING, .as_string = thr_text_skip (*fields, strlen ("buf=")) };
  *fields = THR_TEXT ("");
  return TRUE;
}

static ThrValue
get_value (const ThrRecord *record, const ThrField *field)
{
  ThrText fields = { (const char *) record->data, record->size };
  ThrText key;
  ThrValue value;

  while (next_field (&fields, &key, &value))
    if (thr_text_equal (key, thr_text_from_string (field->name)))
      return value;
  return (ThrValue){ .kind = THR_VALUE_NONE };
}

static void
append_info (const ThrRecord *record, GString *string)
{
  if (record->type->role == THR_ROLE_PRINT)
    thr_string_append (string, thr_record_get_string (record, record->type->keys[THR_KEY_DETAIL]));
  else
    thr_record_append_fields (record, string);
}

static ThrContext
get_context (const ThrRecord *record)
{
  ThrValue flags = get_value (record, &(ThrField){ .name = "common_flags" });

  return thr_value_is_integer (&flags) ? thr_context_from_flags (flags.as_unsigned) : THR_CONTEXT_UNKNOWN;
}

static void
finalize (ThrSource *source)
{
  g_free (((TestSource *) source)->text);
}

static const ThrSourceClass source_class = {
  .read = read_record,
  .append_info = append_info,
  .finalize = finalize,
  .get_value = get_value,
  .get_context = get_context,
};

typedef struct
{
  ThrBuilder *builder;
  TestSource *source;
  GHashTable *types;
  GHashTable *streams;
} Parser;

static gint64
take_number (ThrText *line)
{
  gint64 number = 0;

  g_assert_true (thr_text_to_signed (thr_text_split (line, ' '), &number));
  return number;
}

static ThrStreamWriter *
take_stream (Parser *self, ThrText *line)
{
  gint64 cpu = take_number (line);

  if (!g_hash_table_contains (self->streams, GUINT_TO_POINTER (cpu)))
    g_hash_table_insert (self->streams, GUINT_TO_POINTER (cpu),
                         cpu < 0 ? thr_builder_add_stream_without_cpu (self->builder, NULL, NULL)
                                 : thr_builder_add_stream (self->builder, NULL, cpu, NULL));
  return g_hash_table_lookup (self->streams, GUINT_TO_POINTER (cpu));
}

static ThrEventType *
take_type (Parser *self, ThrText *line)
{
  g_autofree char *name = thr_text_to_printable (thr_text_split (line, ' '));
  ThrEventType *type = g_hash_table_lookup (self->types, name);
  g_auto (GStrv) parts = NULL;

  if (type != NULL)
    return type;

  parts = g_strsplit (name, "/", 2);
  type = parts[1] != NULL ? thr_event_type_new (parts[0], parts[1]) : thr_event_type_new (NULL, name);
  g_assert_true (thr_builder_add_type (self->builder, type, NULL));
  g_hash_table_insert (self->types, g_steal_pointer (&name), type);
  return type;
}

static void
declare_fields (ThrEventType *type, ThrText fields)
{
  ThrText key;
  ThrValue value;

  while (next_field (&fields, &key, &value))
    {
      g_autofree char *name = thr_text_to_printable (key);

      if (!g_str_has_prefix (name, "common_") && thr_event_type_find_field (type, name) == NULL)
        thr_event_type_add_field (type, &(ThrField){ .name = name, .kind = THR_FIELD_ANY });
    }
}

static void
parse_event (Parser *self, ThrText line)
{
  const char *end = line.data + line.length;
  ThrRecord record = { .time = take_number (&line) };
  ThrStreamWriter *stream = take_stream (self, &line);
  gint32 pid = take_number (&line);
  ThrEventType *type = take_type (self, &line);
  guint64 locator = end - line.length - self->source->text;

  declare_fields (type, line);
  record.type = type;
  read_record (&self->source->parent, NULL, 0, locator, &record);
  thr_stream_writer_add (stream, &record, pid, locator);
}

static gboolean
import (ThrInput *input, ThrBuilder *builder, GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) types = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) streams = g_hash_table_new (NULL, NULL);
  Parser self = { builder, thr_source_new (&source_class, sizeof (TestSource), "test"), types, streams };

  self.source->text = g_malloc0 (thr_input_get_size (input) + 1);
  thr_input_read (input, 0, self.source->text, thr_input_get_size (input));
  thr_builder_set_source (builder, &self.source->parent);

  for (ThrText rest = thr_text_from_string (self.source->text); rest.length > 0;)
    {
      ThrText line = thr_text_trim (thr_text_split (&rest, '\n'));

      if (thr_text_has_prefix (line, THR_TEXT ("lost ")))
        {
          ThrStreamWriter *stream;

          thr_text_split (&line, ' ');
          stream = take_stream (&self, &line);
          thr_stream_writer_add_gap (stream, take_number (&line));
        }
      else if (thr_text_has_prefix (line, THR_TEXT ("#")))
        self.source->parent.narrowing |= thr_narrowing_parse_line (line);
      else if (line.length > 0)
        parse_event (&self, line);
    }
  return TRUE;
}

void
thr_test_trace_add_to_loader (ThrLoader *loader, const char *lines, ThrTime time_offset)
{
  static const ThrImporter importer = { .import = import };
  g_autoptr (GBytes) bytes = g_bytes_new (lines, strlen (lines));
  g_autoptr (ThrInput) input = thr_input_new_from_bytes ("test", bytes);

  thr_loader_add_input_as (loader, input, time_offset, &importer);
}

ThrTrace *
thr_test_run_loader (ThrLoader *loader)
{
  g_autoptr (GError) error = NULL;
  ThrTrace *trace = thr_loader_run (loader, NULL, &error);

  g_assert_no_error (error);
  return trace;
}

ThrTrace *
thr_test_trace_new (const char *lines)
{
  g_autoptr (ThrLoader) loader = thr_loader_new ();

  thr_test_trace_add_to_loader (loader, lines, 0);
  return thr_test_run_loader (loader);
}

const char *
thr_test_get_data_path (const char *name)
{
  return g_test_get_filename (G_TEST_DIST, "data", name, NULL);
}

ThrTrace *
thr_test_load (const char *name)
{
  g_autoptr (ThrLoader) loader = thr_loader_new ();

  thr_loader_add_file (loader, thr_test_get_data_path (name), 0);
  return thr_test_run_loader (loader);
}
