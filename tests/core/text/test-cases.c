/* Checks each input in data/text/cases against the values in the JSON file beside it. */

#include "core/base/error.h"
#include "core/model/marker.h"
#include "core/model/record.h"
#include "core/track/tracks.h"
#include "tests/core/flame/support.h"
#include "tests/core/text/support.h"

#include <json-glib/json-glib.h>

typedef void (*CheckFunc) (ThrTrace *trace, JsonNode *wanted);

static gint64
get_int (JsonObject *object, const char *key)
{
  return json_object_get_int_member (object, key);
}

static gboolean
int_agrees (JsonObject *object, const char *key, gint64 value)
{
  return json_object_get_int_member_with_default (object, key, value) == value;
}

static gboolean
string_agrees (JsonObject *object, const char *key, const char *value)
{
  return g_str_equal (json_object_get_string_member_with_default (object, key, value), value);
}

static guint
get_length (JsonNode *list)
{
  return json_array_get_length (json_node_get_array (list));
}

static JsonObject *
get_item (JsonNode *list, guint index)
{
  return json_array_get_object_element (json_node_get_array (list), index);
}

static void
check_warns (ThrTrace *trace, JsonNode *wanted)
{
  g_assert_cmpint (trace->warnings->len > 0, ==, json_node_get_boolean (wanted));
}

static void
check_events (ThrTrace *trace, JsonNode *wanted)
{
  g_assert_cmpint (trace->entries.length, ==, json_node_get_int (wanted));
}

static void
check_counts (ThrTrace *trace, JsonNode *wanted)
{
  g_autoptr (GList) names = json_object_get_members (json_node_get_object (wanted));

  for (GList *name = names; name != NULL; name = name->next)
    {
      gint64 count = 0;

      for (ThrEntryId entry = 0; entry < trace->entries.length; entry++)
        count += g_str_equal (thr_trace_get_entry_type (trace, entry)->recorded_as->name, name->data);
      g_assert_cmpint (count, ==, get_int (json_node_get_object (wanted), name->data));
    }
}

static void
check_value (ThrValue value, JsonNode *wanted)
{
  if (json_node_get_value_type (wanted) == G_TYPE_STRING)
    {
      const char *string = json_node_get_string (wanted);

      g_assert_cmpint (value.kind, ==, THR_VALUE_STRING);
      g_assert_cmpmem (value.as_string.data, value.as_string.length, string, strlen (string));
      return;
    }

  g_assert_true (thr_value_is_integer (&value));
  g_assert_cmpint (value.as_signed, ==, json_node_get_int (wanted));
}

static void
check_fields (const ThrRecord *record, JsonObject *parent, gboolean of_marker)
{
  JsonObject *fields = json_object_get_object_member (parent, "fields");
  g_autoptr (GList) keys = json_object_get_members (fields);
  ThrText text = thr_record_get_string (record, thr_event_type_find_field (record->type, "buf"));

  for (GList *key = keys; key != NULL; key = key->next)
    check_value (of_marker
                     ? thr_marker_get_field (text, thr_text_from_string (key->data))
                     : thr_record_get_value (record, thr_event_type_find_field (record->type, key->data)),
                 json_object_get_member (fields, key->data));
}

static void
check_rows (ThrTrace *trace, JsonNode *wanted)
{
  g_autoptr (ThrRecordReader) reader = thr_record_reader_new (trace);

  for (guint i = 0; i < get_length (wanted); i++)
    {
      JsonObject *row = get_item (wanted, i);
      ThrEntryId entry = get_int (row, "index");
      const ThrRecord *record;

      g_assert_cmpuint (entry, <, trace->entries.length);
      record = thr_record_reader_read (reader, entry);
      g_assert_true (int_agrees (row, "ts", record->time));
      g_assert_true (int_agrees (row, "cpu", trace->cpus[record->cpu].number));
      g_assert_true (int_agrees (row, "pid", trace->tasks[record->task].pid));
      g_assert_true (string_agrees (row, "task", thr_trace_get_entry_task_name (trace, entry)));
      g_assert_true (string_agrees (row, "event", record->type->name));
      if (json_object_has_member (row, "fields"))
        check_fields (record, row, FALSE);
      if (json_object_has_member (row, "marker"))
        {
          JsonObject *marker = json_object_get_object_member (row, "marker");

          g_assert_true (string_agrees (marker, "name", thr_trace_get_entry_type (trace, entry)->name));
          check_fields (record, marker, TRUE);
        }
    }
}

static void
check_threads (ThrTrace *trace, JsonNode *wanted)
{
  for (guint i = 0; i < get_length (wanted); i++)
    {
      JsonObject *thread = get_item (wanted, i);
      ThrTaskId id =
          thr_trace_find_task (trace, trace->sources->pdata[0], get_int (thread, "tid"), trace->end);

      g_assert_cmpuint (id, !=, THR_TASK_NONE);
      g_assert_true (string_agrees (thread, "name", trace->tasks[id].name));
      g_assert_true (
          int_agrees (thread, "tgid", trace->tasks[id].process != NULL ? trace->tasks[id].process->pid : -1));
    }
}

static gboolean
has_slice (const ThrSliceTrack *track, JsonObject *wanted)
{
  for (guint32 depth = 0; depth < track->n_rows; depth++)
    for (guint32 i = 0; i < track->rows[depth].length; i++)
      {
        ThrSlice slice = thr_slice_track_get (track, depth, i);

        if (string_agrees (wanted, "name", slice.name) && int_agrees (wanted, "tid", track->owner.number)
            && int_agrees (wanted, "ts", slice.start) && int_agrees (wanted, "dur", slice.end - slice.start))
          return TRUE;
      }
  return FALSE;
}

static void
check_slices (ThrTrace *trace, JsonNode *wanted)
{
  g_autoptr (ThrTracks) tracks = thr_tracks_new (trace, NULL, NULL, NULL);
  guint n_slices = 0;
  guint n_found = 0;

  for (guint i = 0; i < tracks->slices->len; i++)
    {
      const ThrSliceTrack *track = g_ptr_array_index (tracks->slices, i);

      if (track->class->is_flags)
        continue;
      n_slices += track->n_slices;
      for (guint j = 0; j < get_length (wanted); j++)
        n_found += has_slice (track, get_item (wanted, j));
    }
  g_assert_cmpuint (n_slices, ==, get_length (wanted));
  g_assert_cmpuint (n_found, ==, get_length (wanted));
}

static void
check_samples (const ThrCounter *counter, JsonArray *wanted)
{
  g_assert_cmpuint (counter->length, ==, json_array_get_length (wanted));
  for (guint32 i = 0; i < counter->length; i++)
    {
      JsonArray *sample = json_array_get_array_element (wanted, i);

      g_assert_cmpint (thr_counter_get_time (counter, i), ==, json_array_get_int_element (sample, 0));
      check_value (thr_counter_get_value (counter, i), json_array_get_element (sample, 1));
    }
}

static void
check_counters (ThrTrace *trace, JsonNode *wanted)
{
  g_autoptr (ThrTracks) tracks = thr_tracks_new (trace, NULL, NULL, NULL);
  guint n_found = 0;

  for (guint i = 0; i < tracks->counters->len; i++)
    for (guint j = 0; j < get_length (wanted); j++)
      {
        const ThrCounter *counter = g_ptr_array_index (tracks->counters, i);

        if (string_agrees (get_item (wanted, j), "track", counter->name))
          {
            check_samples (counter, json_object_get_array_member (get_item (wanted, j), "values"));
            n_found++;
          }
      }
  g_assert_cmpuint (n_found, ==, get_length (wanted));
}

static void
check_folded (ThrTrace *trace, JsonNode *wanted)
{
  g_autoptr (ThrCallTree) tree = get_tree (trace);

  assert_folded (tree, json_node_get_string (wanted));
}

static void
check_tracks (ThrTrace *trace, JsonNode *wanted)
{
  g_autofree char *got = describe_tracks (trace);

  assert_same_lines (got, json_node_get_string (wanted));
}

static void
test_case (gconstpointer path)
{
  static const struct
  {
    const char *key;
    CheckFunc check;
  } checks[] = {
    { "warns", check_warns },   { "events", check_events },     { "event_counts", check_counts },
    { "rows", check_rows },     { "markers", check_rows },      { "threads", check_threads },
    { "slices", check_slices }, { "counters", check_counters }, { "folded", check_folded },
    { "tracks", check_tracks },
  };
  g_autofree char *answers = g_strdup_printf (
      "%.*s.expect.json", (int) (strrchr (path, '.') - (const char *) path), (const char *) path);
  g_autoptr (JsonParser) parser = json_parser_new ();
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrTrace) trace = thr_load_file (path, NULL, &error);
  JsonObject *wanted;
  guint n_keys_used = 1; /* "why" */

  g_assert_true (json_parser_load_from_file (parser, answers, NULL));
  wanted = json_node_get_object (json_parser_get_root (parser));
  if (json_object_has_member (wanted, "error"))
    {
      g_assert_error (error, THR_ERROR, THR_ERROR_UNKNOWN_FORMAT);
      return;
    }

  g_assert_no_error (error);
  for (gsize i = 0; i < G_N_ELEMENTS (checks); i++)
    if (json_object_has_member (wanted, checks[i].key))
      {
        checks[i].check (trace, json_object_get_member (wanted, checks[i].key));
        n_keys_used++;
      }
  g_assert_cmpuint (n_keys_used, ==, json_object_get_size (wanted));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_test_for_each_case ("/text/cases", test_case);
  return g_test_run ();
}
