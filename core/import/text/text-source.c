/* Parses an entry's lines again, for its fields, text, flags and frames. */

#include "core/import/text/text-source.h"

#include "core/import/lines/chunks.h"
#include "core/import/lines/lexer.h"
#include "core/import/lines/type-table.h"
#include "core/import/text/block.h"
#include "core/import/text/line.h"
#include "core/model/source.h"

/* The frames of a stack event in text. */

/* Returns the function's name, or else its address as a trace.dat shows it, which is in @buffer. */
static ThrText
get_function (ThrText frame, char buffer[static 20])
{
  ThrText rest = frame;
  guint64 address;

  if (thr_lex_character (&rest, '<') && thr_lex_hex (&rest, &address))
    return (ThrText){ buffer, g_snprintf (buffer, 20, "0x%" G_GINT64_MODIFIER "x", address) };

  if (thr_text_equal (frame, THR_TEXT ("[FTRACE TRAMPOLINE]")))
    return frame;

  /* "/lib/libc.so.6[+0x11e2f]" has nothing but the offset to tell frames apart. */
  if (thr_lex_contains (frame, THR_TEXT ("[+0x")))
    return thr_lex_past (&rest, THR_TEXT (" <"), &frame) ? frame : rest;
  return thr_text_lex_symbol (&frame);
}

static void
visit (ThrText frame, gboolean in_kernel, ThrFrameFunc func, gpointer data)
{
  char buffer[20];
  ThrText function = get_function (thr_text_trim (frame), buffer);

  if (function.length > 0)
    func (function, in_kernel, data);
}

/* @text has "=> frame" on each line, or Thresher's own "frame <= frame". Both are leaf first. */
static void
text_foreach_frame (ThrText text, gboolean in_kernel, ThrFrameFunc func, gpointer data)
{
  ThrText frame;

  if (thr_lex_peek (text, 0) == '<' || thr_lex_contains (text, THR_TEXT ("=>")))
    {
      while (thr_lex_past (&text, THR_TEXT ("=>"), NULL))
        visit (thr_lex_line (&text), in_kernel, func, data);
    }
  else if (!thr_lex_contains (text, THR_TEXT ("caller=")))
    {
      while (thr_lex_past (&text, THR_TEXT (" <= "), &frame))
        visit (frame, in_kernel, func, data);
      visit (text, in_kernel, func, data);
    }
}

#define FLAG_IRQS_OFF 0x01
#define FLAG_NEED_RESCHED 0x04

/* Kernels before 4.14 mark preemption with one of the bits from here up, alone. */
#define LOWEST_OLD_PREEMPTION_BIT 0x400

G_STATIC_ASSERT (THR_TEXT_MAX_RECORD < 1 << THR_TEXT_LENGTH_BITS);

typedef struct
{
  ThrSource parent;
  ThrInput *text;
  ThrTextDialect dialect;
} TextSource;

typedef struct
{
  ThrWindowCache *cache;
  ThrTextBlock block;
} Cursor;

static const ThrTextLine *
get_event (const ThrRecord *record)
{
  return (gconstpointer) record->data;
}

static gboolean
read_record (const ThrSource *source, gpointer *state, guint stream, guint64 locator, ThrRecord *record)
{
  const TextSource *self = (const TextSource *) source;
  Cursor *cursor = *state;
  ThrText text;

  if (cursor == NULL)
    {
      *state = cursor = g_new0 (Cursor, 1);
      cursor->cache = thr_window_cache_new (self->text);
    }

  if (!thr_window_cache_read (cursor->cache, locator >> THR_TEXT_LENGTH_BITS,
                              locator & ((1 << THR_TEXT_LENGTH_BITS) - 1), &text))
    return FALSE;

  thr_text_block_parse (&cursor->block, text, &self->dialect);
  if (cursor->block.n_lines == 0 || cursor->block.lines[0].kind != THR_LINE_EVENT)
    return FALSE;

  thr_text_set_payload (record, &cursor->block.lines[0]);
  return TRUE;
}

static void
free_cursor (gpointer data)
{
  Cursor *cursor = data;

  thr_window_cache_free (cursor->cache);
  thr_text_block_clear (&cursor->block);
  g_free (cursor);
}

static ThrValue
get_value (const ThrRecord *record, const ThrField *field)
{
  const ThrTextLine *event = get_event (record);

  if (thr_text_type_has_shape (record->type, event->shape) && field->index < event->n_fields)
    return event->fields[field->index].value;
  return thr_text_find_value (event->fields, event->n_fields, field);
}

static void
foreach_frame (const ThrRecord *record, ThrFrameFunc func, gpointer data)
{
  const ThrTextLine *event = get_event (record);

  if (event->body == THR_BODY_STACK)
    text_foreach_frame (event->info, thr_text_has_prefix (event->name, THR_TEXT ("kernel")), func, data);
}

static void
append_stack (const ThrRecord *record, GString *string)
{
  gsize start = string->len;

  thr_record_append_stack (record, string);
  if (string->len == start && thr_lex_peek (get_event (record)->info, 0) != '<')
    thr_string_append (string, get_event (record)->info);
}

/* As it was printed, but that markers and stacks read as they do from a trace.dat. */
static void
append_info (const ThrRecord *record, GString *string)
{
  const ThrTextLine *event = get_event (record);

  if (event->body == THR_BODY_STACK)
    {
      append_stack (record, string);
      return;
    }

  if (event->body == THR_BODY_MESSAGE)
    {
      thr_string_append (string, event->symbol);
      thr_string_append (string, THR_TEXT (": "));
    }
  thr_string_append (string, event->info);
}

/* trace-cmd -R prints common_flags as a number. */
static gboolean
get_flag_bits (const ThrTextLine *event, guint64 *bits)
{
  ThrText flags = event->flags;

  return thr_lex_peek (flags, 0) == '0' && thr_lex_hex (&flags, bits);
}

static ThrContext
get_context (const ThrRecord *record)
{
  const ThrTextLine *event = get_event (record);
  guint64 bits;

  if (get_flag_bits (event, &bits))
    return thr_context_from_flags (bits);

  /* Its column differs between kernels, but no other column has these letters. */
  for (gsize i = 0; i < event->flags.length; i++)
    {
      char letter = g_ascii_tolower (event->flags.data[i]);

      if (letter == 'h' || letter == 'z')
        return THR_CONTEXT_IRQ;
      if (letter == 's')
        return THR_CONTEXT_SOFTIRQ;
    }
  return event->flags.length > 0 ? THR_CONTEXT_TASK : THR_CONTEXT_UNKNOWN;
}

static void
append_flags (const ThrRecord *record, GString *string)
{
  static const char context_letters[] = {
    [THR_CONTEXT_TASK] = '.', [THR_CONTEXT_SOFTIRQ] = 's', [THR_CONTEXT_IRQ] = 'h'
  };
  const ThrTextLine *event = get_event (record);
  guint64 bits;

  if (get_flag_bits (event, &bits))
    g_string_append_printf (string, "%c%c%c.", bits & FLAG_IRQS_OFF ? 'd' : '.',
                            bits & FLAG_NEED_RESCHED ? 'n' : '.',
                            context_letters[thr_context_from_flags (bits)]);
  else
    thr_string_append (string, event->flags);
}

static ThrLeaveState
get_leave_state (const ThrRecord *record)
{
  ThrValue state = thr_record_get_value (record, record->type->keys[THR_KEY_DETAIL]);

  if (thr_value_is_integer (&state))
    {
      guint64 bits = state.as_unsigned;

      if (bits >= LOWEST_OLD_PREEMPTION_BIT && (bits & (bits - 1)) == 0)
        return THR_LEAVE_PREEMPTED;
      return thr_leave_state_from_bits (bits, record->type->source->state_letters);
    }

  if (state.kind != THR_VALUE_STRING)
    return THR_LEAVE_UNKNOWN;

  /* trace-cmd's short spelling has W for I. It also swaps X and Z, which are both dead. */
  if (thr_text_equal (state.as_string, THR_TEXT ("W"))
      && !thr_text_has_prefix (get_event (record)->info, THR_TEXT ("prev_comm=")))
    return THR_LEAVE_SLEEPING;
  return thr_leave_state_from_letters (state.as_string);
}

static gboolean
is_marker (const ThrRecord *record)
{
  return get_event (record)->body == THR_BODY_MARKER;
}

static void
finalize (ThrSource *source)
{
  thr_input_unref (((TextSource *) source)->text);
}

ThrSource *
thr_text_source_new (ThrInput *text, const char *format, const ThrTextSurvey *survey)
{
  static const ThrSourceClass class = {
    .read = read_record,
    .append_info = append_info,
    .finalize = finalize,
    .free_cursor = free_cursor,
    .get_value = get_value,
    .append_flags = append_flags,
    .get_context = get_context,
    .get_leave_state = get_leave_state,
    .is_marker = is_marker,
    .foreach_frame = foreach_frame,
  };
  TextSource *self = thr_source_new (&class, sizeof *self, format);

  self->text = thr_input_ref (text);
  self->dialect = survey->dialect;
  g_strlcpy (self->parent.state_letters, survey->state_letters, sizeof self->parent.state_letters);
  return &self->parent;
}
