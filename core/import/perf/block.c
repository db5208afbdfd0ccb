/* Tells the lines of perf's text apart, and groups them into records. */

#include "core/import/perf/block.h"

#include "core/import/lines/lexer.h"
#include "core/model/ids.h"

#define NAME_WIDTH 16

typedef enum
{
  LINE_BLANK,
  LINE_FRAME,
  LINE_DETAIL,   /* more about the sample or frame above, which is not shown */
  LINE_INDENTED, /* a detail if it is among frames, as after pasting */
  LINE_OTHER,
} LineKind;

/* The line that ends one record begins the next, so the last header is kept. */
typedef struct
{
  ThrPerfLayout layout;
  const char *line;
  gboolean has_header;
  ThrPerfHeader header;
} Parser;

/* Whether @line has a time or an event. If so, its header is in `header`. */
static gboolean
read_header (Parser *self, ThrText line)
{
  if (self->line != line.data)
    self->has_header = thr_perf_header_parse (&self->header, self->layout, line);
  self->line = line.data;
  return self->has_header;
}

/* An instruction of -F brstackinsn has a tab where a frame has a space. */
static gboolean
is_instruction (ThrText line)
{
  return thr_lex_peek (line, 0) == '\t' && g_ascii_isxdigit (thr_lex_peek (line, 1))
         && thr_lex_peek (line, THR_PERF_NUMBER_WIDTH + 1) == '\t';
}

/* What -F srcline, srccode, brstack, brstackinsn, disasm and bpf-output print on lines of their own. */
static gboolean
is_detail (ThrText line)
{
  ThrText rest = line;
  gsize indent;

  thr_lex_spaces (&rest);
  indent = line.length - rest.length;
  if (line.data[0] == '|')
    return thr_lex_is_digit (thr_lex_peek (line, 1));
  if (line.data[0] == '\t')
    return thr_lex_peek (line, 1) == '\t' || (indent == 1 && thr_lex_contains (rest, THR_TEXT (":")))
           || thr_lex_has_prefix (rest, THR_TEXT ("mismatch of"))
           || thr_lex_has_prefix (rest, THR_TEXT ("... not reaching"));
  return indent == 2 || indent > NAME_WIDTH || thr_lex_has_prefix (rest, THR_TEXT ("BPF string:"))
         || thr_perf_has_branches (line);
}

/* A task called "dd" or "7" starts its line as a frame does, and so does a lone id or period. */
static gboolean
begins_sample (Parser *parser, ThrText line)
{
  ThrPerfLayout layout = parser->layout;
  ThrPerfHeader header;

  if (layout == THR_PERF_FRAMES_ONLY)
    return line.data[0] == ' ' && thr_perf_is_padded_frame (line);
  if (layout == THR_PERF_WITHOUT_IDS && line.data[0] == '\t')
    return FALSE;
  if (read_header (parser, line))
    return TRUE;

  /* A name is padded to sixteen columns, or else not at all. */
  return line.data[0] != '\t' && !thr_perf_is_padded_frame (line)
         && thr_perf_header_parse_bare (&header, layout, line)
         && header.task_name.length < (header.body.length > 0 ? NAME_WIDTH : 1);
}

static LineKind
classify (Parser *parser, ThrText line)
{
  ThrPerfFrame frame;

  /* The usual frame: a tab, and an address that fills sixteen columns. */
  if (thr_lex_peek (line, 0) == '\t' && thr_lex_peek (line, THR_PERF_NUMBER_WIDTH + 1) == ' '
      && thr_perf_is_frame (line) && g_ascii_isxdigit (line.data[THR_PERF_NUMBER_WIDTH])
      && !thr_lex_contains (line, THR_TEXT (": ")))
    return LINE_FRAME;

  if (thr_text_trim (line).length == 0)
    return LINE_BLANK;
  if (is_instruction (line) || (line.data[0] == ' ' && thr_perf_begins_with_later_column (line)))
    return LINE_DETAIL;
  if (begins_sample (parser, line))
    return LINE_OTHER;

  if (thr_perf_frame_parse (&frame, line) && (thr_lex_is_space (line.data[0]) || frame.has_object)
      && !thr_perf_has_branches (line))
    return LINE_FRAME;
  if (is_detail (line))
    return LINE_DETAIL;
  return thr_lex_has_prefix (line, THR_TEXT ("  ")) && !thr_perf_is_frame (line) ? LINE_INDENTED : LINE_OTHER;
}

static gboolean
kind_continues (ThrPerfLayout layout, LineKind kind)
{
  return kind != LINE_OTHER && (kind != LINE_BLANK || layout != THR_PERF_FRAMES_ONLY);
}

gboolean
thr_perf_line_continues (ThrPerfLayout layout, ThrText line)
{
  return kind_continues (layout, classify (&(Parser){ layout }, line));
}

/* Removes the lines that continue a record, and returns them from the first frame to the last. */
static ThrText
take_stack (Parser *parser, ThrText *rest)
{
  ThrText stack = THR_TEXT ("");

  while (rest->length > 0)
    {
      ThrText after = *rest;
      LineKind kind = classify (parser, thr_lex_line (&after));

      if (!kind_continues (parser->layout, kind) || (kind == LINE_INDENTED && stack.length == 0))
        break;

      if (kind == LINE_FRAME)
        {
          if (stack.length == 0)
            stack.data = rest->data;
          stack.length = after.data - stack.data;
        }
      *rest = after;
    }
  return stack;
}

gboolean
thr_perf_stack_next (ThrText stack, ThrText *rest, ThrPerfFrame *frame)
{
  while (rest->length > 0)
    {
      ThrText line = thr_lex_line (rest);

      /* A physical address below the frames looks like one more, but has no tab. */
      if ((stack.data[0] != '\t' || thr_lex_peek (line, 0) == '\t') && thr_perf_frame_parse (frame, line))
        return TRUE;
    }
  return FALSE;
}

ThrText
thr_perf_record_get_known_name (const ThrPerfRecord *self)
{
  ThrText rest = self->header.task_name;
  gint32 pid;

  if (thr_lex_character (&rest, ':') && thr_perf_lex_id (&rest, &pid) && rest.length == 0)
    return THR_TEXT ("");
  return self->header.task_name;
}

static void
add_sample_fields (ThrTextFields *fields, const ThrPerfRecord *sample)
{
  ThrText rest = sample->stack;
  ThrPerfFrame leaf;
  ThrText callee;

  if (sample->header.period > 0)
    thr_text_fields_add (fields, THR_TEXT ("period"), THR_VALUE_UNSIGNED)->as_unsigned =
        sample->header.period;

  if (!thr_perf_stack_next (sample->stack, &rest, &leaf) || leaf.symbol.length == 0)
    return;

  callee = thr_perf_frame_take_inlined (&leaf);
  thr_text_fields_add_string (fields, THR_TEXT ("symbol"), callee.length > 0 ? callee : leaf.symbol);
}

/* The header is of the task that leaves or arrives. A CPU-wide record also names the other:
 * "OUT preempt  next pid/tid: 7/8". */
static void
add_switch_fields (ThrTextFields *fields, const ThrPerfRecord *record)
{
  gboolean is_out = record->kind == THR_PERF_SWITCH_OUT;
  ThrText name = thr_perf_record_get_known_name (record);
  ThrText rest = record->header.body;
  gint32 other;

  if (name.length > 0)
    thr_text_fields_add_string (fields, is_out ? THR_TEXT ("prev_comm") : THR_TEXT ("next_comm"), name);
  if (record->header.pid != THR_PID_UNKNOWN)
    thr_text_fields_add_integer (fields, is_out ? THR_TEXT ("prev_pid") : THR_TEXT ("next_pid"),
                                 record->header.pid);
  if (is_out)
    thr_text_fields_add_string (fields, THR_TEXT ("prev_state"),
                                thr_lex_contains (rest, THR_TEXT ("preempt")) ? THR_TEXT ("R+")
                                                                              : THR_TEXT ("S"));

  if (thr_lex_past (&rest, THR_TEXT ("pid/tid:"), NULL) && thr_lex_past (&rest, THR_TEXT ("/"), NULL)
      && thr_perf_lex_id (&rest, &other) && other != THR_PID_UNKNOWN)
    thr_text_fields_add_integer (fields, is_out ? THR_TEXT ("next_pid") : THR_TEXT ("prev_pid"), other);
}

static void
add_fields (ThrPerfBlock *self, ThrPerfRecord *record)
{
  record->first_field = self->fields.length;
  if (record->kind != THR_PERF_SAMPLE)
    add_switch_fields (&self->fields, record);
  else if (record->event.is_tracepoint)
    record->shape = thr_text_fields_add_tracepoint (&self->fields, record->event.name, record->header.body);
  else
    add_sample_fields (&self->fields, record);

  /* One too many is kept, to tell that there were. */
  record->n_fields = MIN (self->fields.length - record->first_field, THR_TEXT_MAX_FIELDS + 1);
}

/* With no time or no id, it takes more to tell a sample from prose. */
static gboolean
is_sample (ThrPerfLayout layout, const ThrPerfRecord *record)
{
  const ThrPerfHeader *header = &record->header;
  gboolean has_time = header->time != THR_PERF_NO_TIME;
  gboolean ends_with_event = header->event.length > 0 && header->body.length == 0;

  if (record->stack.length > 0 || record->event.is_tracepoint)
    return TRUE;
  if (layout == THR_PERF_WITH_IDS)
    return has_time || ends_with_event;
  return has_time + ends_with_event + (header->period > 0) >= 2;
}

static gboolean
parse_sample (Parser *parser, ThrPerfRecord *record, ThrText *rest)
{
  ThrPerfHeader *header = &record->header;

  record->event = thr_perf_event_parse (header->event);
  record->stack = take_stack (parser, rest);
  if (record->stack.length == 0)
    {
      /* One of libpfm's events, "inst_retired:any_p", can pass for a tracepoint with no text. */
      if (record->event.is_tracepoint && !thr_perf_is_padded_frame (thr_text_skip (header->body, 1)))
        record->stack = thr_perf_take_last_frame (&header->body);
      else
        record->stack = thr_perf_find_frame (header->body, parser->layout != THR_PERF_WITH_IDS);
    }

  thr_lex_spaces (&header->body);
  return is_sample (parser->layout, record);
}

/* Each line is a sample, or with call graphs each paragraph. */
static gboolean
parse_frames (Parser *parser, ThrPerfRecord *record, ThrText *rest)
{
  ThrText line = record->text;
  ThrText below;

  if (!thr_lex_is_space (line.data[0]) || !thr_perf_is_padded_frame (line))
    return FALSE;

  record->event = thr_perf_event_parse (record->header.event);
  below = take_stack (parser, rest);
  if (line.data[0] != '\t')
    record->stack = thr_perf_find_frame (thr_text_trim (line), FALSE);
  else
    record->stack = below.length > 0 ? (ThrText){ line.data, below.data + below.length - line.data } : line;
  return TRUE;
}

/* Returns FALSE for a record of perf's own that is of no interest. */
static gboolean
parse_side_band (ThrPerfRecord *record)
{
  ThrText rest = record->header.body;

  if (thr_lex_literal (&rest, THR_TEXT (THR_PERF_SIDE_BAND "LOST")))
    {
      record->kind = THR_PERF_LOSS;
      if (thr_lex_past (&rest, THR_TEXT (" lost "), NULL))
        thr_lex_number (&rest, G_MAXINT64, &record->n_lost);
      return TRUE;
    }

  if (!thr_lex_literal (&rest, THR_TEXT (THR_PERF_SWITCH_EVENT)))
    return FALSE;

  thr_lex_token (&rest);
  thr_lex_spaces (&rest);
  record->kind = thr_lex_has_prefix (rest, THR_TEXT ("OUT"))  ? THR_PERF_SWITCH_OUT
                 : thr_lex_has_prefix (rest, THR_TEXT ("IN")) ? THR_PERF_SWITCH_IN
                                                              : THR_PERF_STRAY;
  record->event = (ThrPerfEvent){ .spelling = THR_TEXT (THR_PERF_SWITCH_EVENT) };
  record->header.body = thr_text_trim (rest);
  return TRUE;
}

/* What the decoder of a processor trace could not follow, and what perf warns of at the end. */
static gboolean
parse_message (ThrPerfRecord *record, ThrText message)
{
  guint64 cpu;

  if (thr_lex_literal (&message, THR_TEXT ("instruction trace error")))
    {
      record->kind = THR_PERF_LOSS;
      if (thr_lex_past (&message, THR_TEXT (" cpu "), NULL)
          && thr_lex_number (&message, THR_MAX_CPUS - 1, &cpu))
        record->header.cpu = cpu;
      return TRUE;
    }

  if ((thr_lex_literal (&message, THR_TEXT ("Processed "))
       && thr_lex_contains (message, THR_TEXT (" and lost ")))
      || thr_lex_has_prefix (message, THR_TEXT ("AUX data lost "))
      || thr_lex_has_prefix (message, THR_TEXT ("AUX data had gaps ")))
    {
      record->kind = THR_PERF_UNPLACED_LOSS;
      return TRUE;
    }
  return FALSE;
}

static gboolean
parse_header (Parser *parser, ThrPerfHeader *header, ThrText line)
{
  /* Perf's own records have colons too, which would pass for the end of an event. */
  if (!read_header (parser, line)
      || (parser->header.time == THR_PERF_NO_TIME && thr_lex_contains (line, THR_TEXT (THR_PERF_SIDE_BAND))))
    return thr_perf_header_parse_bare (header, parser->layout, line);

  *header = parser->header;
  return TRUE;
}

/* Returns FALSE if the line that it took makes no record. */
static gboolean
parse_record (Parser *parser, ThrPerfRecord *record, ThrText *rest)
{
  ThrText line = thr_lex_line (rest);
  ThrText content = thr_text_trim (line);
  ThrPerfHeader *header = &record->header;

  *record = (ThrPerfRecord){ .kind = THR_PERF_COMMENT, .text = line, .header = thr_perf_header_make () };
  if (content.length == 0 || thr_text_equal (content, THR_TEXT ("#")))
    return FALSE;
  if (thr_lex_literal (&record->text, THR_TEXT ("# ")) || parse_message (record, content))
    return TRUE;

  record->kind = THR_PERF_STRAY;
  if (thr_lex_has_prefix (content, THR_TEXT (THR_PERF_SIDE_BAND)))
    header->body = content;
  else if (parser->layout == THR_PERF_FRAMES_ONLY)
    {
      if (parse_frames (parser, record, rest))
        record->kind = THR_PERF_SAMPLE;
      return TRUE;
    }

  /* A frame with no sample above it starts none: where a block begins with it, it is passed over. */
  else if ((thr_perf_is_frame (line) && classify (parser, line) != LINE_OTHER)
           || !parse_header (parser, header, line))
    return TRUE;

  content = thr_text_trim (header->body);
  if (thr_lex_has_prefix (content, THR_TEXT (THR_PERF_SIDE_BAND))
      || thr_lex_has_prefix (header->event, THR_TEXT (THR_PERF_SIDE_BAND)))
    {
      header->body = content;
      take_stack (parser, rest);
      return parse_side_band (record);
    }

  /* -F metric repeats a sample's header for each of its metrics. */
  if (thr_text_equal (header->event, THR_TEXT ("metric")))
    return FALSE;
  if (parse_sample (parser, record, rest))
    record->kind = THR_PERF_SAMPLE;
  return TRUE;
}

ThrText
thr_perf_block_parse (ThrPerfBlock *self, ThrText text, guint max_records)
{
  Parser parser = { self->layout };
  ThrPerfRecord record;

  if (self->records == NULL)
    self->records = g_array_new (FALSE, FALSE, sizeof (ThrPerfRecord));
  g_array_set_size (self->records, 0);
  thr_text_fields_reset (&self->fields, text.length);
  self->text = text;

  if (self->layout != THR_PERF_FRAMES_ONLY)
    take_stack (&parser, &text);
  while (text.length > 0 && self->records->len < max_records)
    if (parse_record (&parser, &record, &text))
      {
        if (thr_perf_record_is_event (&record))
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
