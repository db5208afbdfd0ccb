/* Collects stacks into a call tree, leads from the tree back to the entries, and adds up its functions. */

#include "core/analysis/flame/profile.h"

#include "core/access/scan.h"
#include "core/base/order.h"
#include "core/base/shared.h"
#include "core/track/slice-track.h"

#include <glib/gi18n.h>

typedef struct
{
  ThrFlameQuery query;  /* with its range narrowed by the time rules */
  const GArray *ranges; /* ThrTimeRange: what those rules leave */
  ThrTrace *trace;
  ThrFlameProfile *profile;
  GCancellable *cancellable;
  const guint8 *task_bits, *cpu_bits; /* that the rules leave */
  guint n_steps;
} ThrFlameCollector;

/* Call it at each step. It is cheap, since it looks only now and then. */
static inline gboolean
flame_collector_must_stop (ThrFlameCollector *self)
{
  return ++self->n_steps % 1024 == 0
         && (g_cancellable_is_cancelled (self->cancellable)
             || thr_call_tree_has_failed (self->profile->tree));
}

/* Collects nested slices as stacks. Each weighs the time in which none of its children ran. */

typedef struct
{
  ThrNodeId node;
  ThrEntryId entry;
  guint32 depth;
  ThrTime end;
  ThrTime covered_until; /* by its children so far */
  ThrTime self_time;
} OpenSlice;

static OpenSlice *
get_innermost (GArray *open)
{
  return open->len > 0 ? &g_array_index (open, OpenSlice, open->len - 1) : NULL;
}

static void
flame_collector_add (ThrFlameCollector *self, ThrEntryId entry, ThrNodeId leaf, guint64 weight)
{
  ThrFlameStack stack = { entry, leaf };

  thr_call_tree_add_weight (self->profile->tree, leaf, thr_weight_from_count (weight));
  if (thr_call_tree_reserve (self->profile->tree, sizeof stack))
    g_array_append_val (self->profile->stacks, stack);
}

/* Whether the task and CPU rules keep @entry. */
static gboolean
flame_collector_keeps (const ThrFlameCollector *self, ThrEntryId entry)
{

  return (self->task_bits[thr_trace_get_entry_task_id (self->trace, entry)]
          & self->cpu_bits[thr_trace_get_entry_cpu (self->trace, entry)] & THR_VISIBLE_GRAPH)
         != 0;
}

/* Closes the slices that cannot hold one at @depth that starts at @time. */
static void
close_slices (ThrFlameCollector *self, GArray *open, guint32 depth, ThrTime time)
{
  for (OpenSlice *slice;
       (slice = get_innermost (open)) != NULL && (slice->depth >= depth || slice->end <= time);)
    {
      if (flame_collector_keeps (self, slice->entry))
        flame_collector_add (self, slice->entry, slice->node, slice->self_time);
      g_array_set_size (open, open->len - 1);
    }
}

/* How much of the time from @start to @end is in the range, and left by the time rules. */
static ThrTime
flame_collector_clip (const ThrFlameCollector *self, ThrTime start, ThrTime end)
{
  ThrTime total = 0;

  start = MAX (start, self->query.from);
  end = MIN (end, self->query.to);
  for (guint i = 0; i < self->ranges->len; i++)
    {
      const ThrTimeRange *range = &g_array_index (self->ranges, ThrTimeRange, i);
      ThrTime from = MAX (start, range->from), to = MIN (end, range->to);

      total += to > from ? to - from : 0;
    }
  return total;
}

static ThrNodeId
flame_collector_enter_task (ThrFlameCollector *self, ThrEntryId entry, ThrText recorded_name);

static void
open_slice (ThrFlameCollector *self, GArray *open, const ThrSlicePlace *place)
{
  ThrCallTree *tree = self->profile->tree;
  OpenSlice *parent = get_innermost (open);
  OpenSlice slice = { .entry = place->slice.start_entry,
                      .depth = place->depth,
                      .end = place->slice.end,
                      .covered_until = place->slice.start };
  ThrFrameKind kind = place->track->class->is_annotation ? THR_FRAME_USER : THR_FRAME_KERNEL;

  /* Times that were rounded can let a child stick out of its parent, or into its sibling. */
  if (parent != NULL)
    {
      slice.covered_until = MAX (slice.covered_until, parent->covered_until);
      slice.end = MIN (slice.end, parent->end);
    }

  slice.self_time = flame_collector_clip (self, slice.covered_until, slice.end);
  if (slice.self_time == 0)
    return;

  if (parent != NULL)
    {
      parent->covered_until = slice.end;
      parent->self_time -= slice.self_time;
    }

  slice.node = parent != NULL ? parent->node : flame_collector_enter_task (self, slice.entry, THR_TEXT (""));
  slice.node = thr_call_tree_descend (
      tree, slice.node, thr_call_tree_intern (tree, thr_text_from_string (place->slice.name), kind));
  g_array_append_val (open, slice);
}

static gboolean
collect_track (ThrFlameCollector *self, const ThrSliceTrack *track)
{
  g_autoptr (ThrSliceCursor) cursor = thr_slice_cursor_new ();
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (OpenSlice));
  ThrSlicePlace place;

  thr_slice_cursor_add_track_from (cursor, track, self->query.from);
  while (thr_slice_cursor_next (cursor, &place) && place.slice.start < self->query.to)
    {
      if (flame_collector_must_stop (self))
        return FALSE;

      close_slices (self, open, place.depth, place.slice.start);
      open_slice (self, open, &place);
    }

  close_slices (self, open, 0, G_MAXINT64);
  return TRUE;
}

static void
flame_collect_slices (ThrFlameCollector *self)
{
  const GPtrArray *tracks = self->query.tracks->slices;
  gboolean wants_functions = self->query.source->kind == THR_FLAME_FUNCTIONS;

  for (guint i = 0; i < tracks->len; i++)
    {
      const ThrSliceTrack *track = g_ptr_array_index (tracks, i);
      gboolean is_hidden =
          track->owner.task != THR_TASK_NONE && !(self->task_bits[track->owner.task] & THR_VISIBLE_GRAPH);

      if ((wants_functions ? track->class == &thr_function_track : thr_track_class_is_code (track->class))
          && !is_hidden && !collect_track (self, track))
        return;
    }
}

/* Collects the stacks that entries carry: samples and stack events. */

typedef struct
{
  ThrFlameCollector *collector;
  ThrEntryCursor records; /* for stacks, which may be before the entry that a scan is at */
  GArray *frames;         /* ThrFrameId, leaf first */
  guint8 *stack_kinds;    /* ThrStackEventKind by ThrTypeId */
} Reader;

static Reader
reader_make (ThrFlameCollector *collector)
{
  const ThrTrace *trace = collector->trace;
  Reader self = { collector, thr_entry_cursor_make (collector->trace, THR_ENTRY_NONE),
                  g_array_new (FALSE, FALSE, sizeof (ThrFrameId)), g_malloc0 (trace->types->len) };

  for (guint id = 0; id < trace->types->len; id++)
    self.stack_kinds[id] = thr_event_type_get_stack_kind (thr_trace_get_type (trace, id));
  return self;
}

static void
reader_clear (Reader *self)
{
  thr_entry_cursor_clear (&self->records);
  g_array_unref (self->frames);
  g_free (self->stack_kinds);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

static void
push_frame (ThrText function, gboolean in_kernel, gpointer data)
{
  Reader *self = data;
  ThrFrameId frame = thr_call_tree_intern (self->collector->profile->tree, function,
                                           in_kernel ? THR_FRAME_KERNEL : THR_FRAME_USER);

  g_array_append_val (self->frames, frame);
}

/* Pushes the frames of @entry, after those that they call. */
static ThrSampleFacts
read_stack (Reader *self, ThrEntryId entry)
{
  const ThrSourceClass *class = thr_trace_get_entry_type (self->records.trace, entry)->source->class;
  const ThrRecord *record;

  thr_entry_cursor_move (&self->records, entry);
  record = thr_entry_cursor_read (&self->records);
  thr_record_foreach_frame (record, push_frame, self);
  if (record->data != NULL && class->describe_sample != NULL)
    return class->describe_sample (record);
  return (ThrSampleFacts){ 0 };
}

static void
add_stack (Reader *self, ThrEntryId entry, ThrText task_name, guint64 weight)
{
  ThrNodeId node = flame_collector_enter_task (self->collector, entry, task_name);

  for (guint i = self->frames->len; i-- > 0;)
    node = thr_call_tree_descend (self->collector->profile->tree, node,
                                  g_array_index (self->frames, ThrFrameId, i));

  flame_collector_add (self->collector, entry, node, weight);
  g_array_set_size (self->frames, 0);
}

static gboolean
count_stack (ThrEntryCursor *cursor, gpointer data, GError **error)
{
  Reader *self = data;
  ThrTime time = thr_trace_get_entry_time (cursor->trace, cursor->entry);

  if (flame_collector_keeps (self->collector, cursor->entry)
      && flame_collector_clip (self->collector, time, time + 1) > 0)
    {
      ThrSampleFacts facts = read_stack (self, cursor->entry);

      add_stack (self, cursor->entry, facts.task_name, MAX (facts.period, 1));
    }
  return !thr_call_tree_has_failed (self->collector->profile->tree);
}

static void
flame_collect_counted (ThrFlameCollector *self)
{
  const GPtrArray *sample_types = self->query.source->types;
  g_auto (Reader) reader = reader_make (self);
  g_autofree guint8 *is_sampled = g_malloc0 (self->trace->types->len + 1);
  ThrScan scan = { self->trace,
                   sample_types != NULL ? is_sampled : reader.stack_kinds,
                   .first = thr_entries_find_time (&self->trace->entries, self->query.from),
                   .end = thr_entries_find_time (&self->trace->entries, self->query.to),
                   .has_range = TRUE,
                   .in_order = TRUE,
                   .visit = count_stack };

  G_STATIC_ASSERT (THR_STACK_EVENT_NONE == 0);
  for (guint i = 0; sample_types != NULL && i < sample_types->len; i++)
    is_sampled[((const ThrEventType *) g_ptr_array_index (sample_types, i))->id] = TRUE;

  /* Finishing the tree reports why it stopped, if it did. */
  thr_scan_run (&scan, &reader, self->cancellable, NULL);
}

/* The kernel logs an event's stacks straight after it, the kernel's before the user's. */
typedef struct
{
  ThrEntryId cause; /* a switch; THR_ENTRY_NONE if the task has logged anything else since */
  ThrEntryId stacks[2];
  guint n_stacks;
  guint32 counted_span; /* so that a switch that is in two buffers counts once */
} Sleeper;

static void
add_sleep (Reader *self, ThrTaskId task, Sleeper *sleeper)
{
  ThrFlameCollector *collector = self->collector;
  const ThrThreadStates *states = collector->query.tracks->states;
  guint32 index =
      thr_thread_states_find (states, task, thr_trace_get_entry_time (collector->trace, sleeper->cause));
  ThrSampleFacts facts = { 0 };
  ThrThreadSpan span;
  ThrTime duration;

  if (index == THR_SPAN_NONE || index == sleeper->counted_span
      || !flame_collector_keeps (collector, sleeper->cause))
    return;

  span = thr_thread_states_get (states, task, index);
  duration = flame_collector_clip (collector, span.start, span.end);
  if (!thr_thread_state_is_asleep (span.state) || duration == 0)
    return;

  for (guint i = 0; i < sleeper->n_stacks; i++)
    facts = read_stack (self, sleeper->stacks[i]);
  add_stack (self, sleeper->stacks[0], facts.task_name, duration);
  sleeper->counted_span = index;
}

static void
finish_sleeper (Reader *self, ThrTaskId task, Sleeper *sleeper)
{
  if (sleeper->n_stacks > 0)
    add_sleep (self, task, sleeper);
  sleeper->cause = THR_ENTRY_NONE;
  sleeper->n_stacks = 0;
}

static gboolean
belongs_to_switch (const Reader *self, const Sleeper *sleeper, ThrEntryId entry)
{
  const ThrTrace *trace = self->collector->trace;
  ThrStackEventKind kind = self->stack_kinds[thr_trace_get_entry_type_id (trace, entry)];

  return sleeper->cause != THR_ENTRY_NONE && kind != THR_STACK_EVENT_NONE
         && !(thr_trace_get_entry_detail (trace, entry) & THR_DETAIL_AFTER_GAP)
         && (sleeper->n_stacks == 0
             || (sleeper->n_stacks == 1
                 && kind > self->stack_kinds[thr_trace_get_entry_type_id (trace, sleeper->stacks[0])]));
}

static void
follow (Reader *self, Sleeper *sleeper, ThrEntryId entry)
{
  const ThrTrace *trace = self->collector->trace;
  const ThrEventType *type = thr_trace_get_entry_type (trace, entry);

  if (belongs_to_switch (self, sleeper, entry))
    {
      sleeper->stacks[sleeper->n_stacks++] = entry;
      return;
    }

  finish_sleeper (self, thr_trace_get_entry_task_id (trace, entry), sleeper);
  if (type->role != THR_ROLE_SWITCH)
    return;

  sleeper->cause = entry;
  if (type->is_sample)
    sleeper->stacks[sleeper->n_stacks++] = entry;
}

/* A wait in the range may have begun at any time before it, and the stack of one that begins
 * just before its end comes after that. So this looks at the whole trace, but reads few payloads. */
static void
flame_collect_blocked (ThrFlameCollector *self)
{
  const ThrTrace *trace = self->trace;
  g_autofree Sleeper *sleepers = g_new (Sleeper, trace->n_tasks);
  g_auto (Reader) reader = reader_make (self);

  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    sleepers[task] = (Sleeper){ .cause = THR_ENTRY_NONE, .counted_span = THR_SPAN_NONE };

  for (ThrEntryId entry = 0; entry < trace->entries.length && !flame_collector_must_stop (self); entry++)
    follow (&reader, &sleepers[thr_trace_get_entry_task_id (trace, entry)], entry);

  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    finish_sleeper (&reader, task, &sleepers[task]);
}

/* The node at the bottom of the stacks of @entry's task. */
static ThrNodeId
flame_collector_enter_task (ThrFlameCollector *self, ThrEntryId entry, ThrText recorded_name)
{
  ThrCallTree *tree = self->profile->tree;
  ThrText name = recorded_name.length > 0
                     ? recorded_name
                     : thr_text_from_string (thr_trace_get_entry_task_name (self->trace, entry));

  return thr_call_tree_descend (tree, THR_NODE_ROOT, thr_call_tree_intern (tree, name, THR_FRAME_TASK));
}

ThrFlameProfile *
thr_flame_profile_new (const ThrFlameQuery *query, GCancellable *cancellable, GError **error)
{
  static void (*const collectors[]) (ThrFlameCollector *) = {
    [THR_FLAME_SAMPLES] = flame_collect_counted, [THR_FLAME_STACKS] = flame_collect_counted,
    [THR_FLAME_BLOCKED] = flame_collect_blocked, [THR_FLAME_FUNCTIONS] = flame_collect_slices,
    [THR_FLAME_MARKERS] = flame_collect_slices,
  };
  g_autoptr (ThrFlameProfile) self = g_atomic_rc_box_new0 (ThrFlameProfile);
  g_autoptr (GArray) ranges = thr_filter_list_time_ranges (query->filter, THR_VISIBLE_GRAPH);
  g_autofree guint8 *task_bits = thr_filter_create_table (query->filter, THR_RULE_TASK, query->trace);
  g_autofree guint8 *cpu_bits = thr_filter_create_table (query->filter, THR_RULE_CPU, query->trace);
  ThrFlameCollector collector = { *query, ranges, query->trace, self, cancellable, task_bits, cpu_bits };

  self->stacks = g_array_new (FALSE, FALSE, sizeof (ThrFlameStack));
  if (query->source->kind == THR_FLAME_FOLDED)
    {
      self->tree = thr_call_tree_ref (query->source->file->stacks);
      return g_steal_pointer (&self);
    }

  self->tree = thr_call_tree_new (FALSE);
  collector.query.from = MAX (query->from, g_array_index (ranges, ThrTimeRange, 0).from);
  collector.query.to = MIN (query->to, g_array_index (ranges, ThrTimeRange, ranges->len - 1).to);
  collectors[query->source->kind](&collector);
  return thr_call_tree_finish (self->tree, cancellable, error) ? g_steal_pointer (&self) : NULL;
}

static void
clear (gpointer data)
{
  ThrFlameProfile *self = data;

  thr_call_tree_unref (self->tree);
  g_array_unref (self->stacks);
}

THR_DEFINE_SHARED (ThrFlameProfile, thr_flame_profile, clear)

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  return THR_COMPARE (*(const ThrEntryId *) a, *(const ThrEntryId *) b);
}

static GArray *
list_entries (const ThrFlameProfile *self, const guint8 *is_wanted)
{
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (ThrEntryId));

  for (guint i = 0; i < self->stacks->len; i++)
    {
      const ThrFlameStack *stack = &g_array_index (self->stacks, ThrFlameStack, i);

      if (is_wanted[stack->leaf])
        g_array_append_val (entries, stack->entry);
    }

  g_array_sort (entries, compare_entries);
  return entries;
}

/* Whether the stack that ends at @leaf begins, read from there, with @path of @reversed. */
static gboolean
ends_with (const ThrCallTree *tree, ThrNodeId leaf, const ThrCallTree *reversed, const GArray *path)
{
  for (guint i = 0; i < path->len; i++, leaf = tree->nodes[leaf].parent)
    if (tree->nodes[leaf].frame != reversed->nodes[g_array_index (path, ThrNodeId, i)].frame)
      return FALSE;
  return TRUE;
}

GArray *
thr_flame_profile_find_entries (const ThrFlameProfile *self, const ThrCallTree *tree, ThrNodeId node)
{
  const ThrCallTree *upright = self->tree;
  g_autofree guint8 *is_wanted = g_malloc0 (upright->n_nodes);
  g_autoptr (GArray) path = thr_call_tree_get_path (tree, node);

  for (ThrNodeId id = 0; id < upright->n_nodes; id++)
    if (tree != upright)
      is_wanted[id] = !thr_weight_is_zero (upright->weights[id].self) && ends_with (upright, id, tree, path);
    else
      is_wanted[id] = id == node || (id != THR_NODE_ROOT && is_wanted[upright->nodes[id].parent]);
  return list_entries (self, is_wanted);
}

GArray *
thr_flame_profile_find_entries_with_frame (const ThrFlameProfile *self, ThrFrameId frame)
{
  const ThrCallTree *tree = self->tree;
  g_autofree guint8 *is_wanted = g_malloc0 (tree->n_nodes);

  for (ThrNodeId id = THR_NODE_ROOT + 1; id < tree->n_nodes; id++)
    is_wanted[id] = tree->nodes[id].frame == frame || is_wanted[tree->nodes[id].parent];
  return list_entries (self, is_wanted);
}

/* Adds up functions in one walk of the tree. */

static void
add_node (const ThrCallTree *tree, ThrNodeId node, gboolean is_outermost, ThrFlameFunction *function)
{
  thr_weight_add (&function->self, tree->weights[node].self);
  if (is_outermost)
    thr_weight_add (&function->total, tree->weights[node].total);
  if (is_outermost && tree->baseline != NULL)
    thr_weight_add (&function->baseline_total, tree->baseline[node].total);
}

static void
add_nodes (const ThrCallTree *tree, ThrFlameFunction *by_frame)
{
  g_autofree guint32 *times_on_path = g_new0 (guint32, tree->frames->len);
  const ThrNode *nodes = tree->nodes;

  for (ThrNodeId node = THR_NODE_ROOT; node != THR_NODE_NONE;)
    {
      ThrNodeId next = nodes[node].first_child;

      add_node (tree, node, times_on_path[nodes[node].frame]++ == 0, &by_frame[nodes[node].frame]);

      /* From a leaf, climb until there is a sibling to go on with. */
      for (; next == THR_NODE_NONE && node != THR_NODE_NONE; node = nodes[node].parent)
        {
          times_on_path[nodes[node].frame]--;
          next = nodes[node].next_sibling;
        }
      node = next;
    }
}

GArray *
thr_flame_list_functions (const ThrCallTree *tree)
{
  g_autofree ThrFlameFunction *by_frame = g_new0 (ThrFlameFunction, tree->frames->len);
  GArray *functions = g_array_new (FALSE, FALSE, sizeof (ThrFlameFunction));

  add_nodes (tree, by_frame);
  for (ThrFrameId frame = 0; frame < tree->frames->len; frame++)
    {
      ThrFrameKind kind = g_array_index (tree->frames, ThrCallFrame, frame).kind;
      ThrFlameFunction *function = &by_frame[frame];

      function->frame = frame;
      if (kind != THR_FRAME_ROOT && kind != THR_FRAME_TASK
          && !(thr_weight_is_zero (function->total) && thr_weight_is_zero (function->baseline_total)))
        g_array_append_val (functions, *function);
    }
  return functions;
}

typedef struct
{
  ThrFlameFunction function;
  const char *name, *label;
  double share, change;
} FunctionRow;

static gboolean
is_plain_integer (ThrWeight weight)
{
  return weight.rest % THR_WEIGHT_ONE == 0 && weight.millions < G_MAXINT64 / THR_WEIGHT_MILLION;
}

static ThrCell
cell_from_weight (ThrWeight weight)
{
  if (!is_plain_integer (weight))
    return thr_cell_from_real (thr_weight_to_double (weight));
  return thr_cell_from_integer (
      (gint64) (weight.millions * THR_WEIGHT_MILLION + weight.rest / THR_WEIGHT_ONE));
}

static ThrCell
compute_name (gconstpointer row, GString *scratch)
{
  const FunctionRow *self = row;

  return (ThrCell){ thr_cell_from_text (self->name).value, self->label };
}

static ThrCell
compute_self (gconstpointer row, GString *scratch)
{
  return cell_from_weight (((const ThrFlameFunction *) row)->self);
}

static ThrCell
compute_total (gconstpointer row, GString *scratch)
{
  return cell_from_weight (((const ThrFlameFunction *) row)->total);
}

/* clang-format off */
#define FUNCTION_COLUMNS(weight_kind)                                                           \
  {                                                                                             \
    { "name", N_ ("Function"), THR_CELL_TEXT, .compute = compute_name },                   \
    { "self", N_ ("Self"), weight_kind, .compute = compute_self, .is_sorted_at_first = TRUE, .has_bars = TRUE },  \
    { "total", N_ ("Total"), weight_kind, .compute = compute_total },                           \
    { "share", N_ ("Share"), THR_CELL_SHARE, offsetof (FunctionRow, share) },                   \
    { "change", N_ ("Change"), THR_CELL_SHARE, offsetof (FunctionRow, change) },                \
  }
/* clang-format on */

static const ThrTableColumn time_columns[] = FUNCTION_COLUMNS (THR_CELL_DURATION);
static const ThrTableColumn count_columns[] = FUNCTION_COLUMNS (THR_CELL_QUANTITY);

#define FUNCTION_LAYOUT(columns, n_left_out)                                                                 \
  {                                                                                                          \
    "functions", N_ ("Functions"), N_ ("No stack has any weight"), columns,                                  \
        G_N_ELEMENTS (columns) - (n_left_out), sizeof (FunctionRow)                                          \
  }

/* Only a differential tree has the last column, and its weights are never times. */
static const ThrTableLayout time_layout = FUNCTION_LAYOUT (time_columns, 1);
static const ThrTableLayout count_layout = FUNCTION_LAYOUT (count_columns, 1);
static const ThrTableLayout differential_layout = FUNCTION_LAYOUT (count_columns, 0);

static int
compare_self_weights (gconstpointer a, gconstpointer b)
{
  const ThrWeight *first = &((const ThrFlameFunction *) b)->self,
                  *second = &((const ThrFlameFunction *) a)->self;

  return first->millions != second->millions ? THR_COMPARE (first->millions, second->millions)
                                             : THR_COMPARE (first->rest, second->rest);
}

ThrTable *
thr_flame_tabulate_functions (const GArray *functions,
                              const ThrCallTree *tree,
                              const ThrFlameOrigin *origin,
                              ThrTimeUnit time_unit,
                              const guint8 *is_wanted,
                              GError **error)
{
  ThrWeight whole = thr_call_tree_get_total (tree);
  const ThrTableLayout *plain = origin->is_time && is_plain_integer (whole) ? &time_layout : &count_layout;
  g_autoptr (ThrTable) table =
      thr_table_new (tree->baseline != NULL ? &differential_layout : plain, time_unit);

  for (guint i = 0; i < functions->len && table->error == NULL; i++)
    {
      FunctionRow row = { g_array_index (functions, ThrFlameFunction, i), .change = NAN };
      const ThrCallFrame *frame;
      const ThrFlameFunction *function = &row.function;

      if (is_wanted != NULL && !is_wanted[function->frame])
        continue;

      frame = &g_array_index (tree->frames, ThrCallFrame, function->frame);
      row.name = thr_table_take_text (table, thr_text_to_printable (frame->name));
      if (frame->label.data != frame->name.data)
        row.label = thr_table_take_text (table, thr_text_to_printable (frame->label));
      row.share = thr_weight_get_share (function->total, whole);
      if (!thr_weight_is_zero (function->baseline_total))
        row.change = thr_weight_get_share (function->total, function->baseline_total) - 1;
      thr_table_add_row (table, &row);
    }

  g_array_sort (table->rows, compare_self_weights);
  return thr_table_check (table, error) ? g_steal_pointer (&table) : NULL;
}
