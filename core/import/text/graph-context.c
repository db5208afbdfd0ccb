/* Follows each CPU's task and each task's open calls. */

#include "core/import/text/graph-context.h"

#include "core/base/hash.h"
#include "core/import/common/chunks.h"
#include "core/import/common/scan.h"
#include "core/model/ids.h"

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
      ThrText text = thr_scan_line (&rest);
      ThrTextLine line;

      if (!thr_scan_contains (text, THR_TEXT (" => ")))
        continue;

      thr_text_line_parse (&line, text, dialect);
      if (line.kind == THR_LINE_TASK_SWITCH && self->pids[line.cpu] == THR_PID_UNKNOWN)
        self->pids[line.cpu] = line.task.pid;
    }
}

ThrGraphContext *
thr_graph_context_new (const ThrTextRange *range, const ThrTextDialect *dialect, GCancellable *cancellable)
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

void
thr_graph_context_free (ThrGraphContext *self)
{
  g_hash_table_unref (self->stacks);
  g_free (self);
}

void
thr_graph_context_switch (ThrGraphContext *self, const ThrTextLine *banner)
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

void
thr_graph_context_complete (ThrGraphContext *self, ThrTextLine *event)
{
  if (event->task.pid == THR_PID_UNKNOWN)
    event->task.pid = self->pids[event->cpu];
  if (event->time == THR_TEXT_NO_TIME)
    event->time = lay_out (self, event);
}
