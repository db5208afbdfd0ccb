/* The known layouts of tracepoints whose text cannot be split by habit: those with a
 * task's name, which may hold anything, and those that print no keys or other keys than
 * a trace.dat has. */

#include "core/import/common/fields.h"
#include "core/import/common/scan.h"

#define MAX_TASK_NAME_LENGTH 15
#define MAX_NAME_LENGTH 256
#define MAX_STEPS 10

typedef enum
{
  END,          /* of the text */
  PAIRS,        /* any number of " key=value" */
  PAIRS_BEFORE, /* the same, up to the next step */
  NAME,         /* any text, up to where the remaining steps fit */
  REST,         /* all the remaining text */
  DECIMAL,      /* with its sign */
  HEX,
  STATE,           /* letters or a number */
  COLUMN,          /* a decimal number and the spaces around it */
  OPTIONAL_COLUMN, /* the same, or 0 if the text before it is not there */
  SKIPPED,         /* a column that is no field */
  LETTER,
  CONTEXT, /* timerlat's word for where it measured, as a number */
} StepKind;

/* A value, and the text that comes before it. */
typedef struct
{
  ThrText before;
  ThrText key;
  StepKind kind;
} Step;

typedef struct
{
  ThrText event;
  Step steps[MAX_STEPS];
} Layout;

/* clang-format off */
#define TEXT(literal) { literal, sizeof (literal) - 1 }
#define AFTER(before, key, kind) { TEXT (before), TEXT (key), kind }
#define FIRST(key, kind) AFTER (key "=", key, kind)
#define NEXT(key, kind) AFTER (" " key "=", key, kind)
#define THEN(before, kind) { TEXT (before), TEXT (""), kind }

#define SWITCH(arrow) \
  { FIRST ("prev_comm", NAME), NEXT ("prev_pid", DECIMAL), NEXT ("prev_prio", DECIMAL), \
    NEXT ("prev_state", STATE), AFTER (arrow " next_comm=", "next_comm", NAME), \
    NEXT ("next_pid", DECIMAL), NEXT ("next_prio", DECIMAL), THEN ("", PAIRS) }
#define SHORT_TASK AFTER ("", "comm", NAME), AFTER (":", "pid", DECIMAL), AFTER (" [", "prio", DECIMAL)
#define WAKEUP_TRACER(arrow) \
  { AFTER ("", "prev_pid", COLUMN), AFTER (":", "prev_prio", COLUMN), AFTER (":", "prev_state", LETTER), \
    AFTER (arrow " [", "next_cpu", COLUMN), AFTER ("]", "next_pid", COLUMN), AFTER (":", "next_prio", COLUMN), \
    AFTER (":", "next_state", LETTER), AFTER (" ", "next_comm", REST) }
#define WAKEUP_TRACER_REPORT(arrow) \
  { AFTER ("", "prev_pid", COLUMN), AFTER (":", "prev_prio", COLUMN), AFTER (":", "prev_state", COLUMN), \
    AFTER (arrow, "next_pid", COLUMN), AFTER (":", "next_prio", COLUMN), AFTER (":", "next_state", COLUMN), \
    AFTER ("[", "next_cpu", COLUMN), THEN ("]", END) }
#define HWLAT_START \
  AFTER ("#", "seqnum", COLUMN), AFTER ("inner/outer(us):", "duration", COLUMN), \
  AFTER ("/", "outer_duration", COLUMN), AFTER ("ts:", "tv_sec", COLUMN), AFTER (".", "tv_nsec", COLUMN)
#define HWLAT_END \
  AFTER ("nmi-total:", "nmi_total_ts", OPTIONAL_COLUMN), AFTER ("nmi-count:", "nmi_count", OPTIONAL_COLUMN)

/* Each is tried on the events whose name starts with `event`, in this order. */
static const Layout layouts[] = {
  { TEXT ("sched_switch"), SWITCH (" ==>") },
  { TEXT ("sched_switch"), SWITCH ("") },
  { TEXT ("sched_switch"),
    { AFTER ("", "prev_comm", NAME), AFTER (":", "prev_pid", DECIMAL), AFTER (" [", "prev_prio", DECIMAL),
      AFTER ("] ", "prev_state", STATE), AFTER (" ==> ", "next_comm", NAME), AFTER (":", "next_pid", DECIMAL),
      AFTER (" [", "next_prio", DECIMAL), THEN ("]", PAIRS) } },
  { TEXT ("sched_wak"),
    { FIRST ("comm", NAME), NEXT ("pid", DECIMAL), NEXT ("prio", DECIMAL), NEXT ("target_cpu", DECIMAL),
      THEN ("", PAIRS) } },
  { TEXT ("sched_wak"), { SHORT_TASK, AFTER ("] CPU:", "target_cpu", DECIMAL) } },
  { TEXT ("sched_wak"),
    { SHORT_TASK, AFTER ("] success=", "success", DECIMAL), AFTER (" CPU:", "target_cpu", DECIMAL) } },
  { TEXT ("sched_wak"), { SHORT_TASK, AFTER ("]<CANT FIND FIELD success> CPU:", "target_cpu", DECIMAL) } },
  { TEXT ("cpu_"), { FIRST ("state", DECIMAL), NEXT ("cpu_id", DECIMAL) } },
  { TEXT ("sched_process_fork"),
    { AFTER ("comm=", "parent_comm", NAME), AFTER (" pid=", "parent_pid", DECIMAL), NEXT ("child_comm", NAME),
      NEXT ("child_pid", DECIMAL), THEN ("", PAIRS) } },
  { TEXT ("sched_process_fork"),
    { FIRST ("parent_comm", NAME), NEXT ("parent_pid", DECIMAL), NEXT ("child_comm", NAME),
      NEXT ("child_pid", DECIMAL), THEN ("", PAIRS) } },
  { TEXT ("sched_process_exec"), { FIRST ("filename", NAME), NEXT ("pid", DECIMAL), NEXT ("old_pid", DECIMAL) } },
  { TEXT ("sched_"), { FIRST ("comm", NAME), NEXT ("pid", DECIMAL), THEN ("", PAIRS) } },
  { TEXT ("task_newtask"),
    { FIRST ("pid", DECIMAL), NEXT ("comm", NAME), NEXT ("clone_flags", HEX), THEN ("", PAIRS) } },
  { TEXT ("task_rename"),
    { FIRST ("pid", DECIMAL), NEXT ("oldcomm", NAME), NEXT ("newcomm", NAME), NEXT ("oom_score_adj", DECIMAL) } },
  { TEXT ("task_rename"), { FIRST ("oldcomm", NAME), NEXT ("newcomm", NAME), NEXT ("oom_score_adj", DECIMAL) } },
  { TEXT ("irq_handler_entry"), { FIRST ("irq", DECIMAL), NEXT ("name", REST) } },
  { TEXT ("ipi_e"), { AFTER ("(", "reason", NAME), THEN (")", END) } },
  { TEXT ("sys_enter"), { AFTER ("NR ", "id", DECIMAL), AFTER (" ", "args", REST) } },
  { TEXT ("sys_exit"), { AFTER ("NR ", "id", DECIMAL), AFTER (" = ", "ret", DECIMAL) } },
  { TEXT ("clock_"), { FIRST ("name", NAME), NEXT ("state", DECIMAL), THEN ("", PAIRS) } },
  { TEXT ("clock_"), { AFTER ("", "name", NAME), NEXT ("state", DECIMAL), THEN ("", PAIRS) } },
  { TEXT ("clk_set_rate"), { AFTER ("", "name", NAME), AFTER (" ", "rate", DECIMAL) } },
  { TEXT ("workqueue_execute_"), { AFTER ("work struct ", "work", NAME), AFTER (": function ", "function", REST) } },
  { TEXT ("funcgraph_entry"), { AFTER ("--> ", "func", NAME), AFTER (" (", "depth", DECIMAL), THEN (")", END) } },
  { TEXT ("funcgraph_exit"),
    { AFTER ("<-- ", "func", NAME), AFTER (" (", "depth", DECIMAL), AFTER (") (start: ", "calltime", HEX),
      AFTER ("  end: ", "rettime", HEX), AFTER (") over: ", "overrun", DECIMAL) } },
  { TEXT ("funcgraph_exit"),
    { THEN ("", PAIRS_BEFORE), NEXT ("calltime", HEX), NEXT ("rettime", HEX), THEN ("", PAIRS) } },
  { TEXT ("fgraph_retaddr_entry"),
    { AFTER ("--> ", "func", NAME), AFTER (" (", "depth", DECIMAL), AFTER (") <- ", "retaddr", REST) } },

  /* The latency tracers, each as the kernel prints it and as trace-cmd does. */
  { TEXT ("wakeup"), WAKEUP_TRACER ("   +") },
  { TEXT ("wakeup"), WAKEUP_TRACER_REPORT ("==+") },
  { TEXT ("context_switch"), WAKEUP_TRACER (" ==>") },
  { TEXT ("context_switch"), WAKEUP_TRACER_REPORT ("==>") },
  { TEXT ("timerlat"),
    { AFTER ("#", "seqnum", COLUMN), AFTER ("context", "context", CONTEXT),
      AFTER (" timer_latency", "timer_latency", COLUMN), THEN ("ns", END) } },
  { TEXT ("timerlat"),
    { AFTER ("seq:", "seqnum", COLUMN), AFTER ("context:", "context", COLUMN),
      AFTER ("timer_latency:", "timer_latency", COLUMN) } },
  { TEXT ("osnoise"),
    { AFTER ("", "runtime", COLUMN), AFTER ("", "noise", COLUMN), THEN ("", SKIPPED), AFTER ("", "max_sample", COLUMN),
      AFTER ("", "hw_count", COLUMN), AFTER ("", "nmi_count", COLUMN), AFTER ("", "irq_count", COLUMN),
      AFTER ("", "softirq_count", COLUMN), AFTER ("", "thread_count", COLUMN) } },
  { TEXT ("osnoise"),
    { AFTER ("noise:", "noise", COLUMN), AFTER ("max_sample:", "max_sample", COLUMN), AFTER ("hw:", "hw_count", COLUMN),
      AFTER ("nmi:", "nmi_count", COLUMN), AFTER ("irq:", "irq_count", COLUMN),
      AFTER ("softirq:", "softirq_count", COLUMN), AFTER ("thread:", "thread_count", COLUMN) } },
  { TEXT ("hwlat"), { HWLAT_START, AFTER ("count:", "count", COLUMN), HWLAT_END } },
  { TEXT ("hwlat"), { HWLAT_START, HWLAT_END } },
  { TEXT ("hwlat"),
    { AFTER ("cnt:", "seqnum", COLUMN), AFTER ("ts:", "tv_sec", COLUMN), AFTER (".", "tv_nsec", COLUMN),
      AFTER ("inner:", "duration", COLUMN), AFTER ("outer:", "outer_duration", COLUMN),
      AFTER ("count:", "count", OPTIONAL_COLUMN), AFTER ("nmi-ts:", "nmi_total_ts", COLUMN),
      AFTER ("nmi-count:", "nmi_count", COLUMN) } },
};
/* clang-format on */

static gboolean match (ThrTextFields *self, const Step *step, ThrText rest);

G_GNUC_NO_INLINE static gboolean
add_restated (ThrTextFields *self, ThrText key, ThrText text, gsize *length)
{
  ThrText rest = text;
  ThrValue value;

  if (!thr_text_scan_restated_number (&rest, &value))
    return FALSE;

  thr_text_fields_add_value (self, key, value);
  *length = text.length - rest.length;
  return TRUE;
}

/* Takes "0x1005 (4101)" if that is next. */
static gboolean
try_restated (ThrTextFields *self, ThrText key, ThrText *rest)
{
  gsize length;

  if (G_LIKELY (thr_scan_peek (*rest, 1) != 'x') || !add_restated (self, key, *rest, &length))
    return FALSE;

  thr_scan_take (rest, length);
  return TRUE;
}

static gboolean
add_decimal (ThrTextFields *self, ThrText key, ThrText *rest)
{
  gboolean is_negative = thr_scan_character (rest, '-');
  guint64 number;

  if (!thr_scan_number (rest, G_MAXINT64, &number))
    return FALSE;

  thr_text_fields_add_integer (self, key, is_negative ? -(gint64) number : (gint64) number);
  return TRUE;
}

static gboolean
add_hex (ThrTextFields *self, ThrText key, ThrText *rest)
{
  ThrValue value = { .kind = THR_VALUE_UNSIGNED };

  if (!thr_scan_hex (rest, &value.as_unsigned))
    return FALSE;

  thr_text_fields_add_value (self, key, value);
  return TRUE;
}

static gboolean
add_state (ThrTextFields *self, ThrText key, ThrText *rest)
{
  ThrText state = thr_scan_token (rest);

  if (state.length == 0)
    return FALSE;

  if (thr_scan_is_digit (state.data[0]))
    thr_text_fields_add_value (self, key, thr_value_parse (state));
  else
    thr_text_fields_add_string (self, key, state);
  return TRUE;
}

static inline gboolean
match_after_name (ThrTextFields *self, const Step *step, ThrText rest, gsize length)
{
  gsize position = self->length;

  thr_text_fields_add_string (self, step->key, (ThrText){ rest.data, length });
  if (match (self, step + 1, thr_text_skip (rest, length)))
    return TRUE;

  self->length = position;
  return FALSE;
}

/* A task's name can imitate what follows it, but what follows cannot imitate a name. So
 * the longest that a task can have is right, and failing that the shortest. */
G_GNUC_NO_INLINE static gboolean
match_name (ThrTextFields *self, const Step *step, ThrText rest)
{
  gsize limit = MIN (rest.length, MAX_TASK_NAME_LENGTH + 1);
  char separator = step[1].before.data[0];

  for (const char *end = rest.data + limit; (end = memrchr (rest.data, separator, end - rest.data)) != NULL;)
    if (match_after_name (self, step, rest, end - rest.data))
      return TRUE;

  for (gsize length = limit; length < MIN (rest.length, MAX_NAME_LENGTH); length++)
    {
      gsize position = self->length;

      if (rest.data[length] == separator && match_after_name (self, step, rest, length))
        {
          ThrValue *name = &self->items[position].value;

          name->as_string = thr_text_fields_decode_name (self, name->as_string);
          return TRUE;
        }
    }
  return FALSE;
}

static gboolean
match_pairs (ThrTextFields *self, ThrText rest)
{
  if (rest.length == 0)
    return TRUE;
  if (rest.data[0] != ' ')
    return FALSE;

  thr_text_fields_add_pairs (self, rest);
  return TRUE;
}

static gboolean
add_column (ThrTextFields *self, ThrText key, ThrText *rest)
{
  thr_scan_spaces (rest);
  if (!add_decimal (self, key, rest))
    return FALSE;

  thr_scan_spaces (rest);
  return TRUE;
}

static gboolean
add_context (ThrTextFields *self, ThrText key, ThrText *rest)
{
  static const ThrText words[] = { TEXT ("irq"), TEXT ("thread"), TEXT ("user-ret") };

  thr_scan_spaces (rest);
  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    if (thr_scan_literal (rest, words[i]))
      {
        thr_text_fields_add_integer (self, key, i);
        return TRUE;
      }
  return FALSE;
}

static gboolean
add_pairs_before (ThrTextFields *self, ThrText next, ThrText *rest)
{
  ThrText after = *rest;
  ThrText pairs;

  if (!thr_scan_past (&after, next, &pairs))
    return FALSE;

  thr_text_fields_add_pairs (self, thr_scan_take (rest, pairs.length));
  return TRUE;
}

/* The steps that only a tracer's own events have, kept out of the scheduler events' way. */
G_GNUC_NO_INLINE static gboolean
match_rare (ThrTextFields *self, const Step *step, ThrText rest)
{
  gboolean fits = TRUE;

  if (step->kind == PAIRS_BEFORE)
    fits = add_pairs_before (self, step[1].before, &rest);
  else if (step->kind == CONTEXT)
    fits = add_context (self, step->key, &rest);
  else if (step->kind == SKIPPED)
    thr_scan_token (&rest);
  else if (step->kind == LETTER)
    thr_text_fields_add_string (self, step->key, thr_scan_word (&rest));
  else
    fits = add_column (self, step->key, &rest);
  return fits && match (self, step + 1, rest);
}

G_GNUC_NO_INLINE static gboolean
match_absent (ThrTextFields *self, const Step *step, ThrText rest)
{
  thr_text_fields_add_integer (self, step->key, 0);
  return match (self, step + 1, rest);
}

/* May leave fields behind if it fails. */
THR_SCAN_HOT static gboolean
match (ThrTextFields *self, const Step *step, ThrText rest)
{
  gboolean fits = TRUE;

  for (; fits && thr_scan_literal (&rest, step->before); step++)
    switch (step->kind)
      {
      case END:
        return rest.length == 0;
      case PAIRS:
        return match_pairs (self, rest);
      case NAME:
        return match_name (self, step, rest);
      case REST:
        thr_text_fields_add_string (self, step->key, rest);
        return TRUE;
      case DECIMAL:
        fits = try_restated (self, step->key, &rest) || add_decimal (self, step->key, &rest);
        break;
      case HEX:
        fits = add_hex (self, step->key, &rest);
        break;
      case STATE:
        fits = try_restated (self, step->key, &rest) || add_state (self, step->key, &rest);
        break;
      default:
        return match_rare (self, step, rest);
      }
  return fits && step->kind == OPTIONAL_COLUMN && match_absent (self, step, rest);
}

/* Whether the fields from @position on, which @layout has matched, end without any pairs. */
static gboolean
has_only_own_keys (const ThrTextFields *self, const Layout *layout, gsize position)
{
  gsize last = self->length - 1 - position;

  return last < MAX_STEPS && self->items[self->length - 1].key.data == layout->steps[last].key.data;
}

/* The layouts that @event has, as bits. Unrolled, this compares it with constants. */
THR_SCAN_HOT static guint64
find_layouts (ThrText event)
{
  guint64 found = 0;

  G_STATIC_ASSERT (G_N_ELEMENTS (layouts) <= 64);
#pragma GCC unroll 64
  for (guint i = 0; i < G_N_ELEMENTS (layouts); i++)
    if (thr_scan_peek (event, 0) == layouts[i].event.data[0] && thr_scan_has_prefix (event, layouts[i].event))
      found |= (guint64) 1 << i;
  return found;
}

gconstpointer
thr_text_fields_add_tracepoint (ThrTextFields *self, ThrText event, ThrText text)
{
  gsize position = self->length;

  thr_scan_literal (&text, THR_TEXT ("[FAILED TO PARSE] "));
  thr_scan_trailing_spaces (&text);

  for (guint64 found = find_layouts (event); found != 0; found &= found - 1)
    {
      const Layout *layout = &layouts[__builtin_ctzll (found)];

      if (match (self, layout->steps, text))
        return has_only_own_keys (self, layout, position) ? layout : NULL;
      self->length = position;
    }

  if (thr_text_has_prefix (event, THR_TEXT ("sys_enter_")))
    thr_text_fields_add_arguments (self, text);
  else
    thr_text_fields_add_pairs (self, text);
  return NULL;
}
