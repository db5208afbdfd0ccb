/* Takes parsed lines in file order, and adds their events and losses to streams. */

#include "core/import/text/collector.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/import/lines/chunks.h"
#include "core/import/lines/lexer.h"
#include "core/import/lines/tally.h"
#include "core/import/lines/type-table.h"
#include "core/import/text/block.h"
#include "core/import/text/body.h"
#include "core/import/text/line.h"
#include "core/import/text/survey.h"
#include "core/model/ids.h"
#include "core/model/record.h"
#include "core/model/source.h"

#include <glib/gi18n.h>

/* Answers questions about the events of ftrace text. An entry keeps only where its
 * lines are, and those are parsed again when they are wanted. */

/* A locator is an offset, up to 64 TB, and a length in these low bits. */
#define THR_TEXT_LENGTH_BITS 18

static inline guint64
text_locator_make (guint64 offset, const ThrTextLine *event)
{
  return offset << THR_TEXT_LENGTH_BITS | event->text.length;
}

/* A record's payload is its parsed line. */
static inline void
text_set_payload (ThrRecord *record, const ThrTextLine *event)
{
  record->data = (const guint8 *) event;
  record->size = sizeof *event;
}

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

  text_set_payload (record, &cursor->block.lines[0]);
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

/* Holds a reference to @text, which is the file or what it was converted to. */
static ThrSource *
text_source_new (ThrInput *text, const char *format, const ThrTextSurvey *survey)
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

/* Counts what is wrong with a text as it is read, to give one warning for each kind. */

/* Start from all zeros. */
typedef struct
{
  ThrTextTally unreadable_lines;
  ThrTextTally cut_events;
  guint64 n_overwritten;
  gboolean has_late_start;
  gboolean has_files_of_one_name;
  gboolean lacks_times;
  gboolean counts_ticks;
} ThrTextProblems;

/* Offsets are those of @text. */
static void
text_problems_report (const ThrTextProblems *self,
                      ThrInput *text,
                      ThrBuilder *builder,
                      GCancellable *cancellable)
{
  unsigned long long n_cut = self->cut_events.count;
  unsigned long long n_overwritten = self->n_overwritten;

  thr_text_tally_report_unreadable (&self->unreadable_lines, text, builder, cancellable);
  if (n_cut > 0)
    thr_builder_warn (
        builder,
        ngettext ("%llu event is longer than %zu KiB, and was cut short: line %llu",
                  "%llu events are longer than %zu KiB, and were cut short; the first is at line %llu",
                  n_cut),
        n_cut, THR_TEXT_MAX_RECORD / 1024,
        (unsigned long long) thr_text_find_line_number (text, self->cut_events.first_offset, cancellable));

  if (n_overwritten > 0)
    thr_builder_warn (builder,
                      ngettext ("The kernel’s buffer was full, and the oldest %llu event was overwritten",
                                "The kernel’s buffer was full, and the oldest %llu events were overwritten",
                                n_overwritten),
                      n_overwritten);
  else if (self->has_late_start)
    thr_builder_warn (builder, _ ("The kernel’s buffer was full, so some CPUs start later than others"));

  if (self->has_files_of_one_name)
    thr_builder_warn (
        builder,
        _ ("It is a report of files that have the same name, so their CPUs and tasks cannot be told apart"));

  if (self->counts_ticks)
    thr_builder_notice (builder,
                        _ ("Its clock counts ticks of no known length, so times and durations have no unit"));
  if (self->lacks_times)
    thr_builder_notice (builder,
                        _ ("It has no times, so calls are laid end to end. Set the tracer’s "
                           "funcgraph-abstime and funcgraph-proc options to record times and tasks"));
}

/* By default function_graph prints neither times nor tasks. This works them out from
 * its durations and from the banners between tasks. */

typedef struct _ThrGraphContext ThrGraphContext;

/* An open call. Without an entry, it stands for the callers that the text has not shown
 * yet: those at every depth up to its own that no call further out has. */
typedef struct
{
  ThrTime start;
  gint64 depth;
  gboolean has_entry;
} Call;

typedef struct
{
  gint64 key;
  ThrTime clock;
  GArray *calls;   /* that are open, outermost first */
  guint n_entered; /* those of them that have an entry */
} Stack;

struct _ThrGraphContext
{
  gint32 pids[THR_MAX_CPUS]; /* who runs on each */
  GHashTable *stacks;
  ThrTime end; /* of everything laid out so far */
};

static void
stack_free (gpointer data)
{
  Stack *stack = data;

  g_array_unref (stack->calls);
  g_free (stack);
}

static void
note_first_tasks (ThrGraphContext *self, ThrText rest, const ThrTextDialect *dialect)
{
  while (rest.length > 0)
    {
      ThrText text = thr_lex_line (&rest);
      ThrTextLine line;

      if (!thr_lex_contains (text, THR_TEXT (" => ")))
        continue;

      thr_text_line_parse (&line, text, dialect);
      if (line.kind == THR_LINE_TASK_SWITCH && self->pids[line.cpu] == THR_PID_UNKNOWN)
        self->pids[line.cpu] = line.task.pid;
    }
}

/* Looks through @range for the task that each CPU starts with. */
static ThrGraphContext *
graph_context_new (const ThrTextRange *range, const ThrTextDialect *dialect, GCancellable *cancellable)
{
  ThrGraphContext *self = g_new0 (ThrGraphContext, 1);
  g_autoptr (GString) buffer = g_string_new (NULL);

  self->stacks = g_hash_table_new_full (thr_int64_hash, g_int64_equal, NULL, stack_free);
  for (guint cpu = 0; cpu < THR_MAX_CPUS; cpu++)
    self->pids[cpu] = THR_PID_UNKNOWN;

  for (guint64 offset = range->start; offset < range->end && !g_cancellable_is_cancelled (cancellable);)
    {
      ThrText text = thr_text_range_read (range, offset, THR_TEXT_MAX_RECORD, buffer);
      const char *newline = memrchr (text.data, '\n', text.length);

      if (newline != NULL)
        note_first_tasks (self, (ThrText){ text.data, newline - text.data }, dialect);
      offset += newline != NULL ? (gsize) (newline + 1 - text.data) : THR_TEXT_MAX_RECORD;
    }
  return self;
}

static void
graph_context_free (ThrGraphContext *self)
{
  g_hash_table_unref (self->stacks);
  g_free (self);
}

/* These take lines in file order. */
static void
graph_context_switch (ThrGraphContext *self, const ThrTextLine *banner)
{
  self->pids[banner->cpu] = banner->next_task.pid;
}

/* Each CPU has an idle task, and an unknown one, of its own. */
static Stack *
get_stack (ThrGraphContext *self, const ThrTextLine *event)
{
  gint64 key = event->task.pid > 0 ? event->task.pid : (gint64) G_MAXINT32 + 1 + event->cpu;
  Stack *stack = g_hash_table_lookup (self->stacks, &key);

  if (stack == NULL)
    {
      stack = g_new (Stack, 1);
      *stack = (Stack){ .key = key, .calls = g_array_new (FALSE, FALSE, sizeof (Call)) };
      g_hash_table_insert (self->stacks, &stack->key, stack);
    }
  return stack;
}

static ThrTime
add_duration (ThrTime time, const ThrTextLine *event)
{
  return MIN (time + MAX (event->duration, 0), THR_TIME_MAX);
}

/* The depth of the open call that has @n_inner others open within it, or -1. */
static gint64
get_depth (const Stack *stack, guint n_inner)
{
  const GArray *calls = stack->calls;

  return n_inner < calls->len ? g_array_index (calls, Call, calls->len - 1 - n_inner).depth : -1;
}

static Call *
get_innermost (const Stack *stack)
{
  return &g_array_index (stack->calls, Call, stack->calls->len - 1);
}

static void
push (Stack *stack, gint64 depth, gboolean has_entry)
{
  g_array_append_vals (stack->calls, &(Call){ stack->clock, depth, has_entry }, 1);
  stack->n_entered += has_entry;
}

static void
pop (Stack *stack)
{
  stack->n_entered -= get_innermost (stack)->has_entry;
  g_array_set_size (stack->calls, stack->calls->len - 1);
}

/* Closes the call that @event returns from, and any deeper ones whose return was lost. */
static void
close_call (Stack *stack, const ThrTextLine *event)
{
  Call *call;

  while (get_depth (stack, 0) > event->depth && get_depth (stack, 1) >= event->depth)
    pop (stack);

  call = get_innermost (stack);
  stack->clock = MAX (stack->clock, add_duration (call->start, event));
  call->depth = (gint64) event->depth - 1;
  if (call->has_entry || call->depth <= get_depth (stack, 1))
    pop (stack);
}

/* An outermost call starts where everything before it ends. Inside it, only its own
 * task's calls move the clock, so that they fit in it even if CPUs take turns in the file. */
static ThrTime
lay_out (ThrGraphContext *self, const ThrTextLine *event)
{
  Stack *stack = get_stack (self, event);
  gint64 open_depth = (gint64) event->depth - (event->body != THR_BODY_RETURN);
  ThrTime time;

  if (stack->n_entered == 0)
    stack->clock = self->end;
  if (get_depth (stack, 0) < open_depth)
    push (stack, open_depth, FALSE);
  if (event->body == THR_BODY_RETURN)
    close_call (stack, event);

  time = stack->clock;
  if (event->body == THR_BODY_CALL)
    push (stack, event->depth, TRUE);
  else if (event->body == THR_BODY_LEAF_CALL)
    stack->clock = add_duration (time, event);

  self->end = MAX (self->end, stack->clock);
  return time;
}

/* Gives @event a task and a time, if it lacks them and they can be told. */
static void
graph_context_complete (ThrGraphContext *self, ThrTextLine *event)
{
  if (event->task.pid == THR_PID_UNKNOWN)
    event->task.pid = self->pids[event->cpu];
  if (event->time == THR_TEXT_NO_TIME)
    event->time = lay_out (self, event);
}

#define MAX_PARTS 256

/* The id of the empty name, which is interned first. */
#define TOP_LEVEL 0

/* What has CPUs, tasks and a clock of its own. A text is one part, unless it is a report
 * of several files or has dumps of several instances. */
typedef struct
{
  ThrBuilder *builder;
  ThrSource *source;
  ThrTextTypeTable *types;
  guint32 buffer; /* the id of the name of its main buffer */
  guint32 n_cpus_declared;
  guint32 n_cpus_seen;

  /* Losses that the text states without saying of which CPU. Any CPU may have had them. */
  guint64 n_common_losses;
  guint64 n_entries_unseen; /* of those that the kernel's header announced with the last */
} Part;

typedef struct
{
  ThrStreamWriter *writer;
  Part *part;
  guint32 cpu;
  guint64 n_common_losses; /* those of its part that it has a gap for */
  gboolean has_events;
} Stream;

typedef struct
{
  ThrBuilder *builder;
  GCancellable *cancellable;
  ThrTextRange *ranges;
  guint n_ranges;
  const ThrTextRange *range; /* that is being read */
  ThrChunkReader *reader;
  ThrTextSurvey survey;
  const char *format;
  double progress_scale;

  GString *scratch;
  ThrGraphContext *graph; /* NULL until it is needed */
  ThrTextProblems problems;

  GPtrArray *parts;
  Part *part;               /* of the lines that name no buffer */
  gboolean has_named_parts; /* each name of a buffer is a part */
  ThrStringPool *buffers;
  GHashTable *streams;  /* by the id of the buffer and the CPU */
  Stream **top_streams; /* a shortcut to the top level's, by CPU */

  Stream *losing_stream; /* whose loss was the line before */
  ThrNarrowing narrowing;
  gboolean in_trace; /* rather than in whatever surrounds it */
  gboolean has_events;
} Collector;

static ThrEventType *
create_type (ThrText name)
{
  return thr_event_type_new (thr_text_find_system (name), name.data);
}

static Part *
add_part (Collector *self, guint32 buffer)
{
  Part *part = g_new0 (Part, 1);

  part->builder = self->parts->len > 0 ? thr_builder_add_sibling (self->builder) : self->builder;
  part->source = text_source_new (self->range->input, self->format, &self->survey);
  part->types = thr_text_type_table_new (part->builder, create_type);
  part->buffer = buffer;
  thr_builder_set_source (part->builder, part->source);
  g_ptr_array_add (self->parts, part);
  return part;
}

static void
part_free (gpointer data)
{
  Part *part = data;

  thr_text_type_table_free (part->types);
  g_free (part);
}

static Part *
get_named_part (Collector *self, guint32 buffer, GError **error)
{
  /* The first part is there from the start, and takes the first name unless it is in use. */
  if (!self->has_named_parts && g_hash_table_size (self->streams) == 0)
    self->part->buffer = buffer;
  self->has_named_parts = TRUE;

  for (guint i = 0; i < self->parts->len; i++)
    if (((Part *) self->parts->pdata[i])->buffer == buffer)
      return self->parts->pdata[i];

  if (self->parts->len < MAX_PARTS)
    return add_part (self, buffer);

  g_set_error (error, THR_ERROR, THR_ERROR_LIMIT, _ ("It holds the events of more than %u files or dumps"),
               MAX_PARTS);
  return NULL;
}

#define NO_CPU THR_MAX_CPUS

/* In a report of several files, nothing tells whose an instance is. So it is a part too. */
static Stream *
look_up_stream (Collector *self, guint32 buffer, guint32 cpu, GError **error)
{
  gpointer key = GUINT_TO_POINTER (buffer * (NO_CPU + 1) + cpu);
  Stream *stream = g_hash_table_lookup (self->streams, key);
  ThrStreamWriter *writer;
  const char *name;
  Part *part;

  if (G_LIKELY (stream != NULL))
    return stream;

  part = self->has_named_parts ? get_named_part (self, buffer, error) : self->part;
  if (part == NULL)
    return NULL;
  name = thr_string_pool_get (self->buffers, buffer).data;
  writer = cpu != NO_CPU ? thr_builder_add_stream (part->builder, name, cpu, error)
                         : thr_builder_add_stream_without_cpu (part->builder, name, error);
  if (writer == NULL)
    return NULL;

  stream = g_new (Stream, 1);
  *stream = (Stream){ .writer = writer, .part = part, .cpu = cpu };
  g_hash_table_insert (self->streams, key, stream);
  if (cpu != NO_CPU)
    part->n_cpus_seen = MAX (part->n_cpus_seen, cpu + 1);
  return stream;
}

static inline Stream *
get_stream (Collector *self, const ThrTextLine *line, GError **error)
{
  if (G_UNLIKELY (line->kind == THR_LINE_EVENT && line->is_of_app))
    return look_up_stream (self, self->part->buffer, NO_CPU, error);
  if (line->instance.length > 0)
    return look_up_stream (self, thr_string_pool_intern (self->buffers, line->instance), line->cpu, error);
  if (G_UNLIKELY (self->part->buffer != TOP_LEVEL))
    return look_up_stream (self, self->part->buffer, line->cpu, error);

  if (G_UNLIKELY (self->top_streams[line->cpu] == NULL))
    self->top_streams[line->cpu] = look_up_stream (self, TOP_LEVEL, line->cpu, error);
  return self->top_streams[line->cpu];
}

static ThrGraphContext *
get_graph (Collector *self)
{
  if (self->graph == NULL)
    self->graph = graph_context_new (self->range, &self->survey.dialect, self->cancellable);
  return self->graph;
}

/* Some exporters add this at time 0, which would stretch the timeline back to boot. */
static gboolean
is_false_clock_sync (const ThrTextLine *event)
{
  ThrText rest = event->info;
  ThrTime parent_time;

  return event->time == 0 && thr_lex_literal (&rest, THR_TEXT ("trace_event_clock_sync: parent_ts="))
         && thr_lex_time (&rest, THR_NS_PER_SECOND, &parent_time) && parent_time == 0;
}

static ThrText
get_name (Collector *self, const ThrTextLine *event)
{
  if (!event->name_needs_prefix)
    return event->name;

  g_string_assign (self->scratch, event->body == THR_BODY_SYSCALL_ENTRY ? "sys_enter_" : "sys_exit_");
  thr_string_append (self->scratch, event->name);
  return thr_text_from_buffer (self->scratch);
}

static void
take_common_losses (Stream *stream)
{
  if (G_LIKELY (stream->n_common_losses == stream->part->n_common_losses))
    return;

  stream->n_common_losses = stream->part->n_common_losses;
  thr_stream_writer_add_gap (stream->writer, 0);
}

static void
add_event (Stream *stream, const ThrTextLine *event, ThrRecord *record, guint64 offset)
{
  Part *part = stream->part;

  take_common_losses (stream);
  if (G_UNLIKELY (part->n_entries_unseen > 0))
    part->n_entries_unseen -= MIN (event->body == THR_BODY_LEAF_CALL ? 2 : 1, part->n_entries_unseen);
  if (G_UNLIKELY (event->counts_ticks))
    part->source->counts_ticks = TRUE;
  if (G_UNLIKELY (event->lacks_cpu))
    part->source->lacks_cpus = TRUE;

  record->time = event->time;
  text_set_payload (record, event);
  if (event->task.pid > 0)
    thr_stream_writer_add_task_hint (stream->writer, event->time, event->task.pid, event->task.tgid,
                                     event->task.name);
  thr_stream_writer_add (stream->writer, record, event->task.pid, text_locator_make (offset, event));
  stream->has_events = TRUE;
}

static gboolean
collect_event (Collector *self, ThrTextLine *event, guint64 offset, GError **error)
{
  Stream *stream = g_steal_pointer (&self->losing_stream);
  ThrRecord record = { 0 };

  if (is_false_clock_sync (event))
    return TRUE;

  /* trace-cmd puts the instance's name on the line about a loss, and not on the event after it. */
  if (stream == NULL || event->instance.length > 0 || event->cpu != stream->cpu || event->is_of_app)
    stream = get_stream (self, event, error);
  if (stream == NULL)
    return FALSE;

  record.type = thr_text_type_table_learn (stream->part->types, get_name (self, event), event->fields,
                                           event->n_fields, event->shape, error);
  if (record.type == NULL)
    return FALSE;

  self->problems.lacks_times |= event->time == THR_TEXT_NO_TIME;
  if (G_UNLIKELY (event->time == THR_TEXT_NO_TIME || event->task.pid == THR_PID_UNKNOWN))
    graph_context_complete (get_graph (self), event);
  if (G_UNLIKELY (event->is_cut))
    thr_text_tally_add (&self->problems.cut_events, offset, 1);

  add_event (stream, event, &record, offset);
  self->in_trace = self->has_events = TRUE;
  return TRUE;
}

static gboolean
collect_loss (Collector *self, const ThrTextLine *line, GError **error)
{
  Stream *stream = get_stream (self, line, error);

  if (stream == NULL)
    return FALSE;

  thr_stream_writer_add_gap (stream->writer, line->count);
  self->losing_stream = line->lends_instance ? stream : NULL;
  return TRUE;
}

/* The function_graph tracer has this line only before a CPU's first stack, long after its start. */
static gboolean
collect_late_start (Collector *self, const ThrTextLine *line, GError **error)
{
  Stream *stream = get_stream (self, line, error);

  if (stream == NULL)
    return FALSE;

  if (stream->has_events && self->survey.dialect.is_graph)
    self->problems.has_late_start = TRUE;
  else
    thr_stream_writer_add_gap (stream->writer, 0);
  return TRUE;
}

static void
collect_banner (Collector *self, const ThrTextLine *line)
{
  graph_context_switch (get_graph (self), line);
  thr_builder_add_fallback_name (self->part->builder, line->task.pid, line->task.name);
  thr_builder_add_fallback_name (self->part->builder, line->next_task.pid, line->next_task.name);
}

/* The header adds up what all CPUs overwrote. The kernel then says "buffer started" of every CPU but
 * the first, whether it lost any or not, and of none without its `annotate` option. */
static void
collect_header (Collector *self, const ThrTextLine *line)
{
  Part *part = self->part;

  self->in_trace = TRUE;
  part->n_cpus_declared = MAX (part->n_cpus_declared, line->n_cpus);
  if (line->count == 0)
    return;

  self->problems.n_overwritten += MIN (line->count, G_MAXUINT64 - self->problems.n_overwritten);
  part->n_common_losses++;
  part->n_entries_unseen = line->n_kept;
}

/* The lines after it that name no buffer are of the part that @line names. */
static gboolean
begin_part (Collector *self, const ThrTextLine *line, GError **error)
{
  Part *part = get_named_part (self, thr_string_pool_intern (self->buffers, line->instance), error);

  if (part != NULL)
    self->part = part;
  return part != NULL;
}

static gboolean
collect_cpus (Collector *self, const ThrTextLine *line, GError **error)
{
  if (line->instance.length > 0)
    {
      if (!begin_part (self, line, error))
        return FALSE;
      self->problems.has_files_of_one_name |= self->part->n_cpus_declared > 0;
    }
  collect_header (self, line);
  return TRUE;
}

static void
collect_dropped_messages (Collector *self)
{
  if (!self->in_trace)
    return;

  self->part->n_common_losses++;
  self->part->n_entries_unseen = G_MAXUINT64;
}

static gboolean
collect_line (Collector *self, ThrTextLine *line, guint64 offset, GError **error)
{
  switch (line->kind)
    {
    case THR_LINE_EVENT:
      return collect_event (self, line, offset, error);
    case THR_LINE_LOST:
      return collect_loss (self, line, error);
    case THR_LINE_LATE_START:
      return collect_late_start (self, line, error);
    case THR_LINE_CPUS:
      return collect_cpus (self, line, error);
    case THR_LINE_DUMP:
      /* Each instance's times count from when that instance was last cleared. */
      return begin_part (self, line, error);
    case THR_LINE_LOG_DROPPED:
      collect_dropped_messages (self);
      break;
    case THR_LINE_TASK_SWITCH:
      collect_banner (self, line);
      break;
    case THR_LINE_PROCESS:
      thr_builder_add_process (self->part->builder, THR_TIME_AT_END, line->task.pid, THR_PID_UNKNOWN,
                               line->task.name, THR_TEXT (""));
      break;
    case THR_LINE_TRACER:
    case THR_LINE_TOTALS:
      collect_header (self, line);
      break;
    case THR_LINE_CLOCK:
      g_free (self->part->source->clock);
      self->part->source->clock = g_strndup (line->name.data, line->name.length);
      break;
    case THR_LINE_NARROWED:
      self->narrowing |= line->narrowing;
      break;
    case THR_LINE_RULE:
      /* In a kernel log it ends the dump. */
      self->in_trace &= !self->survey.dialect.is_log;
      break;
    case THR_LINE_STRAY:
    case THR_LINE_DAMAGED:
      if (self->in_trace || line->kind == THR_LINE_DAMAGED)
        thr_text_tally_add (&self->problems.unreadable_lines, offset, line->count);
      break;
    case THR_LINE_BLANK:
    case THR_LINE_COMMENT:
      break;
    }
  return TRUE;
}

static gboolean
collect_block (gpointer result, guint64 offset, gpointer data, GError **error)
{
  Collector *self = data;
  ThrTextBlock *block = result;

  for (gsize i = 0; i < block->n_lines; i++)
    if (!collect_line (self, &block->lines[i], offset + (block->lines[i].text.data - block->text.data),
                       error))
      return FALSE;

  thr_builder_advance (self->builder, (guint64) (self->progress_scale * block->text.length));
  return TRUE;
}

static gboolean
continues_record (ThrText text, gpointer data)
{
  const Collector *self = data;
  ThrTextLine line;

  thr_text_line_parse (&line, text, &self->survey.dialect);
  return line.kind == THR_LINE_STRAY || line.kind == THR_LINE_BLANK;
}

static gpointer
new_block (void)
{
  return g_new0 (ThrTextBlock, 1);
}

static void
free_block (gpointer block)
{
  thr_text_block_clear (block);
  g_free (block);
}

static void
parse_block (gpointer block, ThrText text, gpointer data)
{
  const Collector *self = data;

  thr_text_block_parse (block, text, &self->survey.dialect);
}

/* A CPU that logged nothing still has a lane. The header has only a count, which tells
 * their numbers unless there are holes among those. */
static gboolean
add_quiet_cpus (Collector *self, const Part *part, GError **error)
{
  for (guint32 cpu = 0; part->n_cpus_seen <= part->n_cpus_declared && cpu < part->n_cpus_declared; cpu++)
    if (look_up_stream (self, part->buffer, cpu, error) == NULL)
      return FALSE;
  return TRUE;
}

/* A buffer that overwrote events is not empty. So a CPU with no event since a common loss
 * had no share in it, unless the text lacks some of what the buffers held. */
static void
finish_stream (gpointer key, gpointer value, gpointer data)
{
  Stream *stream = value;

  if (stream->part->n_entries_unseen > 0)
    take_common_losses (stream);
}

static gboolean
finish (Collector *self, GError **error)
{
  if (!self->has_events && !self->survey.has_header && self->survey.dialect.is_log)
    return thr_fail (error, THR_ERROR_UNKNOWN_FORMAT,
                     _ ("It is a log with no dump of the ftrace buffer in it"));

  for (guint i = 0; i < self->parts->len; i++)
    {
      Part *part = g_ptr_array_index (self->parts, i);

      part->source->narrowing = self->narrowing;
      self->problems.counts_ticks |= part->source->counts_ticks;
      thr_text_type_table_report (part->types);
      if (!add_quiet_cpus (self, part, error))
        return FALSE;
    }

  g_hash_table_foreach (self->streams, finish_stream, NULL);
  text_problems_report (&self->problems, self->ranges->input, self->builder, self->cancellable);
  return TRUE;
}

static void
collector_free (gpointer data)
{
  Collector *self = data;

  g_clear_pointer (&self->reader, thr_chunk_reader_free);
  g_string_free (self->scratch, TRUE);
  g_clear_pointer (&self->graph, graph_context_free);
  g_ptr_array_unref (self->parts);
  thr_string_pool_unref (self->buffers);
  g_hash_table_unref (self->streams);
  g_free (self->top_streams);
  g_free (self->ranges);
  g_free (self);
}

static ThrProducerStatus
produce (gpointer data, GError **error)
{
  static const ThrChunkFuncs funcs = { continues_record, new_block, free_block, parse_block, collect_block };
  Collector *self = data;
  ThrProducerStatus status;

  if (self->reader == NULL)
    self->reader = thr_chunk_reader_new (self->range, &funcs, self);
  status = thr_chunk_reader_step (self->reader, self->cancellable, error);
  if (status != THR_PRODUCER_DONE)
    return status;

  g_clear_pointer (&self->reader, thr_chunk_reader_free);
  if (++self->range < self->ranges + self->n_ranges)
    return THR_PRODUCER_MORE;
  return finish (self, error) ? THR_PRODUCER_DONE : THR_PRODUCER_FAILED;
}

void
thr_text_collect (const ThrTextRange *ranges,
                  guint n_ranges,
                  const ThrTextSurvey *survey,
                  const char *format,
                  guint64 file_size,
                  ThrBuilder *builder,
                  GCancellable *cancellable)
{
  Collector *self = g_new (Collector, 1);

  *self = (Collector){
    .builder = builder,
    .cancellable = cancellable,
    .ranges = g_memdup2 (ranges, n_ranges * sizeof *ranges),
    .n_ranges = n_ranges,
    .survey = *survey,
    .format = format,
    .progress_scale = (double) file_size / MAX (thr_input_get_size (ranges->input), 1),
    .scratch = g_string_new (NULL),
    .parts = g_ptr_array_new_with_free_func (part_free),
    .buffers = thr_string_pool_new (),
    .streams = g_hash_table_new_full (thr_direct_hash, NULL, NULL, g_free),
    .top_streams = g_new0 (Stream *, THR_MAX_CPUS),
  };
  self->range = self->ranges;
  /* Its source keeps the text. */
  self->part = add_part (self, thr_string_pool_intern (self->buffers, THR_TEXT ("")));
  thr_builder_set_producer (builder, produce, self);
  thr_builder_call_at_end (builder, collector_free, self);
}
