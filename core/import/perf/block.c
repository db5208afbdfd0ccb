/* Tells the lines of perf's text apart, and groups them into records. */

#include "core/import/perf/block.h"

#include "core/import/common/scan.h"
#include "core/import/perf/frame.h"

#define SIDE_BAND "PERF_RECORD_"

gboolean
thr_perf_line_is_source (ThrText line)
{
  return thr_scan_has_prefix (line, THR_TEXT ("  ")) && !thr_perf_is_frame (line);
}

gboolean
thr_perf_line_continues (ThrText line)
{
  ThrPerfHeader header;
  ThrPerfFrame frame;

  /* The usual frame: a tab, and an address that fills sixteen columns. */
  if (thr_scan_peek (line, 0) == '\t' && thr_scan_peek (line, 17) == ' ' && thr_perf_is_frame (line)
      && g_ascii_isxdigit (line.data[16]) && !thr_scan_contains (line, THR_TEXT (": ")))
    return TRUE;

  /* A task called "dd" or "7" starts its line as a frame does. */
  if (thr_perf_header_parse (&header, line))
    return FALSE;
  if (thr_text_trim (line).length == 0 || thr_perf_line_is_source (line))
    return TRUE;
  return thr_perf_frame_parse (&frame, line) && (thr_scan_is_space (line.data[0]) || frame.has_object);
}

/* Removes the lines that continue a record, and returns them, or nothing if none is a frame. */
static ThrText
take_stack (ThrText *rest)
{
  ThrText stack = { rest->data, 0 };

  while (rest->length > 0)
    {
      ThrText after = *rest;
      ThrText line = thr_scan_line (&after);
      gboolean is_blank = thr_text_trim (line).length == 0;

      if (!thr_perf_line_continues (line) || (!is_blank && stack.length == 0 && !thr_perf_is_frame (line)))
        break;
      if (!is_blank)
        stack.length = after.data - stack.data;
      *rest = after;
    }
  return stack;
}

static void
add_fields (ThrPerfBlock *self, ThrPerfRecord *sample)
{
  ThrText rest = sample->stack;
  ThrPerfFrame leaf;

  sample->first_field = self->fields.length;
  if (sample->event.is_tracepoint)
    sample->shape = thr_text_fields_add_tracepoint (&self->fields, sample->event.name, sample->header.body);
  else
    {
      if (sample->header.period > 0)
        thr_text_fields_add (&self->fields, THR_TEXT ("period"), THR_VALUE_UNSIGNED)->as_unsigned =
            sample->header.period;

      rest = thr_text_trim (rest);
      if (thr_perf_frame_parse (&leaf, thr_scan_line (&rest)) && leaf.symbol.length > 0)
        thr_text_fields_add_string (&self->fields, THR_TEXT ("symbol"), leaf.symbol);
    }

  /* One too many is kept, to tell that there were. */
  sample->n_fields = MIN (self->fields.length - sample->first_field, THR_TEXT_MAX_FIELDS + 1);
}

static gboolean
parse_sample (ThrPerfRecord *record, gboolean has_header, ThrText *rest)
{
  ThrPerfHeader *header = &record->header;

  if (!has_header && !thr_perf_header_parse_bare (header, record->text))
    return FALSE;

  record->event = thr_perf_event_parse (header->event);
  record->stack = take_stack (rest);
  if (record->stack.length == 0 && !record->event.is_tracepoint && thr_perf_is_frame (header->body))
    record->stack = header->body;

  /* With no time, it takes more to tell a sample from prose. */
  return header->time != THR_PERF_NO_TIME || record->stack.length > 0 || record->event.is_tracepoint
         || (has_header && header->body.length == 0);
}

/* Returns FALSE for a record of perf's own that is of no interest. */
static gboolean
parse_loss (ThrPerfRecord *record)
{
  ThrText rest = record->header.body;

  record->kind = THR_PERF_LOSS;
  if (!thr_scan_literal (&rest, THR_TEXT (SIDE_BAND "LOST")))
    return FALSE;
  if (thr_scan_past (&rest, THR_TEXT (" lost "), NULL))
    thr_scan_number (&rest, G_MAXINT64, &record->n_lost);
  return TRUE;
}

/* Returns FALSE if the line that it took makes no record. */
static gboolean
parse_record (ThrPerfRecord *record, ThrText *rest)
{
  ThrText line = thr_scan_line (rest);
  ThrText content = thr_text_trim (line);
  gboolean has_header;

  *record = (ThrPerfRecord){ .kind = THR_PERF_COMMENT, .text = line };
  if (content.length == 0 || thr_text_equal (content, THR_TEXT ("#"))
      || thr_scan_has_prefix (content, THR_TEXT (SIDE_BAND)))
    return FALSE;
  if (thr_scan_literal (&record->text, THR_TEXT ("# ")))
    return TRUE;

  /* A frame with no sample above it starts none: where a block begins with it, it is passed over. */
  record->kind = THR_PERF_STRAY;
  if (thr_perf_is_frame (line) && thr_perf_line_continues (line))
    return TRUE;

  has_header = thr_perf_header_parse (&record->header, line);
  if (has_header
      && (thr_scan_has_prefix (record->header.body, THR_TEXT (SIDE_BAND))
          || thr_scan_has_prefix (record->header.event, THR_TEXT (SIDE_BAND))))
    return parse_loss (record);

  if (parse_sample (record, has_header, rest))
    record->kind = THR_PERF_SAMPLE;
  return TRUE;
}

ThrText
thr_perf_block_parse (ThrPerfBlock *self, ThrText text, guint max_records)
{
  ThrPerfRecord record;

  if (self->records == NULL)
    self->records = g_array_new (FALSE, FALSE, sizeof (ThrPerfRecord));
  g_array_set_size (self->records, 0);
  thr_text_fields_reset (&self->fields, text.length);
  self->text = text;

  take_stack (&text);
  while (text.length > 0 && self->records->len < max_records)
    if (parse_record (&record, &text))
      {
        if (record.kind == THR_PERF_SAMPLE)
          add_fields (self, &record);
        g_array_append_val (self->records, record);
      }

  /* Only now has the list stopped moving. */
  for (guint i = 0; self->fields.length > 0 && i < self->records->len; i++)
    {
      ThrPerfRecord *parsed = &g_array_index (self->records, ThrPerfRecord, i);

      parsed->fields = self->fields.items + parsed->first_field;
    }
  return text;
}

void
thr_perf_block_clear (ThrPerfBlock *self)
{
  g_clear_pointer (&self->records, g_array_unref);
  thr_text_fields_clear (&self->fields);
}
