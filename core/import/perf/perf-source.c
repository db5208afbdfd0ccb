/* Reads samples again, for their fields, text and frames. */

#include "core/import/perf/perf-source.h"

#include "core/import/common/scan.h"
#include "core/import/common/type-table.h"
#include "core/import/common/window-cache.h"

#define USUAL_SAMPLE_SIZE ((gsize) 4 << 10)
#define MAX_SAMPLE_SIZE ((gsize) 16 << 20)

typedef struct
{
  ThrSource parent;
  ThrInput *text;
  ThrPerfLayout layout;
} PerfSource;

typedef struct
{
  ThrWindowCache *cache;
  ThrPerfBlock block;
} Cursor;

static const ThrPerfRecord *
get_sample (const ThrRecord *record)
{
  return (gconstpointer) record->data;
}

/* Parses the record at @offset, reading more until a whole line after it shows that it has ended. */
static gboolean
parse_at (Cursor *cursor, guint64 offset, guint64 available)
{
  for (gsize size = USUAL_SAMPLE_SIZE;; size *= 4)
    {
      ThrText text, rest;

      if (!thr_window_cache_read (cursor->cache, offset, MIN (size, available), &text))
        return FALSE;

      rest = thr_perf_block_parse (&cursor->block, text, 1);
      if (size >= MIN (available, MAX_SAMPLE_SIZE) || thr_scan_contains (rest, THR_TEXT ("\n")))
        return cursor->block.records->len > 0;
    }
}

static gboolean
read_record (const ThrSource *source, gpointer *state, guint stream, guint64 locator, ThrRecord *record)
{
  const PerfSource *self = (const PerfSource *) source;
  Cursor *cursor = *state;

  if (cursor == NULL)
    {
      *state = cursor = g_new0 (Cursor, 1);
      cursor->cache = thr_window_cache_new (self->text);
      cursor->block.layout = self->layout;
    }

  if (!parse_at (cursor, locator, thr_input_get_size (self->text) - locator)
      || !thr_perf_record_is_event (&g_array_index (cursor->block.records, ThrPerfRecord, 0)))
    return FALSE;

  thr_perf_set_payload (record, &g_array_index (cursor->block.records, ThrPerfRecord, 0));
  return TRUE;
}

static void
free_cursor (gpointer data)
{
  Cursor *cursor = data;

  thr_perf_block_clear (&cursor->block);
  thr_window_cache_free (cursor->cache);
  g_free (cursor);
}

static ThrValue
get_value (const ThrRecord *record, const ThrField *field)
{
  return thr_text_find_value (get_sample (record)->fields, get_sample (record)->n_fields, field);
}

static void
foreach_frame (const ThrRecord *record, ThrFrameFunc func, gpointer data)
{
  g_autoptr (GString) scratch = NULL;
  ThrText stack = get_sample (record)->stack;
  ThrPerfFrame frame;

  for (ThrText rest = stack; thr_perf_stack_next (stack, &rest, &frame);)
    {
      gboolean in_kernel = thr_perf_frame_is_in_kernel (&frame);

      for (ThrText callee; (callee = thr_perf_frame_take_inlined (&frame)).length > 0;)
        func (callee, in_kernel, data);

      if (frame.symbol.length == 0 && scratch == NULL)
        scratch = g_string_new (NULL);
      func (thr_perf_frame_get_name (&frame, scratch), in_kernel, data);
    }
}

static ThrSampleFacts
describe_sample (const ThrRecord *record)
{
  return (ThrSampleFacts){ get_sample (record)->header.period, get_sample (record)->header.task_name };
}

/* A sample reads as a stack event does. */
static void
append_info (const ThrRecord *record, GString *string)
{
  const ThrPerfRecord *sample = get_sample (record);

  if (sample->event.is_tracepoint || sample->stack.length == 0)
    thr_string_append (string, sample->header.body);
  else
    thr_record_append_stack (record, string);
}

static void
finalize (ThrSource *source)
{
  thr_input_unref (((PerfSource *) source)->text);
}

ThrSource *
thr_perf_source_new (ThrInput *text, ThrPerfLayout layout)
{
  static const ThrSourceClass class = {
    .read = read_record,
    .append_info = append_info,
    .finalize = finalize,
    .free_cursor = free_cursor,
    .get_value = get_value,
    .foreach_frame = foreach_frame,
    .describe_sample = describe_sample,
  };
  PerfSource *self = thr_source_new (&class, sizeof *self, "perf script");

  self->text = thr_input_ref (text);
  self->layout = layout;
  return &self->parent;
}
