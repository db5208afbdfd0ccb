/* Flags the entries in parallel, and indexes the result. */

#include "core/filter/visibility.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/reader.h"
#include "core/base/shared.h"
#include "core/filter/rule.h"
#include "core/track/thread-states.h"

#include <glib.h>

/* ANDs flags with what a table gives for each id in a column.
 *
 * Looking up a table cannot be vectorised on every processor, but comparing can. Most
 * rules name a few ids or neighbours, so their table is a few ranges to compare with. */

/* With more, one look-up is quicker than a comparison for each. */
#define MAX_RANGES 4

/* Ids that lose the same bits. */
typedef struct
{
  guint32 first;
  guint32 extent; /* to the last */
  guint8 cleared;
} Range;

typedef struct
{
  guint8 *table; /* NULL if the ranges say it all */
  Range ranges[MAX_RANGES];
  guint n_ranges;
} FlagPass;

static gboolean
find_ranges (FlagPass *self, const guint8 *table, guint n_ids)
{
  for (guint32 id = 0; id < n_ids; id++)
    {
      if (table[id] == THR_VISIBLE_ALL)
        continue;

      if (id > 0 && table[id] == table[id - 1])
        self->ranges[self->n_ranges - 1].extent++;
      else if (self->n_ranges < MAX_RANGES)
        self->ranges[self->n_ranges++] = (Range){ id, 0, THR_VISIBLE_ALL & ~table[id] };
      else
        return FALSE;
    }
  return TRUE;
}

/* Takes @table, which holds ThrVisibleBits for each id below @n_ids. */
static FlagPass *
flag_pass_new (guint8 *table, guint n_ids)
{
  FlagPass *self = g_new0 (FlagPass, 1);

  if (find_ranges (self, table, n_ids))
    g_free (table);
  else
    {
      self->table = table;
      self->n_ranges = 0;
    }
  return self;
}

static void
flag_pass_free (FlagPass *self)
{
  g_free (self->table);
  g_free (self);
}

static void
flag_pass_run_16 (const FlagPass *self, const guint16 *restrict ids, gsize count, guint8 *restrict visible)
{
  const guint8 *table = self->table;

  for (gsize i = 0; table != NULL && i < count; i++)
    visible[i] &= table[ids[i]];

  for (guint r = 0; r < self->n_ranges; r++)
    {
      const guint16 first = self->ranges[r].first, extent = self->ranges[r].extent;
      const guint8 cleared = self->ranges[r].cleared;

      for (gsize i = 0; i < count; i++) /* vectorised */
        visible[i] &= ~((guint16) (ids[i] - first) <= extent ? cleared : 0);
    }
}

static void
flag_pass_run_32 (const FlagPass *self, const guint32 *restrict ids, gsize count, guint8 *restrict visible)
{
  const guint8 *table = self->table;

  for (gsize i = 0; table != NULL && i < count; i++)
    visible[i] &= table[ids[i]];

  for (guint r = 0; r < self->n_ranges; r++)
    {
      const Range range = self->ranges[r];

      for (gsize i = 0; i < count; i++) /* vectorised */
        visible[i] &= ~(ids[i] - range.first <= range.extent ? range.cleared : 0);
    }
}

/* Compiles the rules of a filter, and applies them to a stretch of entries. */

/* From `first` up to the next stretch, the time rules leave `bits`. */
typedef struct
{
  ThrEntryId first;
  guint8 bits;
} Stretch;

/* What an expression rule hides, and from where. */
typedef struct
{
  const ThrBitmap *hidden;
  guint8 cleared_bits;
} Verdicts;

/* A filter compiled to one lookup table for each kind of rule, so that an entry's
 * flags are a few loads and ANDs however many rules there are. */
typedef struct
{
  const ThrTrace *trace;
  FlagPass *by_task;
  FlagPass *by_type;
  FlagPass *by_stream;

  /* An entry wins bits back if its type is in `involving_types`, its subject in
   * `involved` and its own task not hidden. */
  guint8 *involving_types;
  guint8 *involved; /* by ThrTaskId + 1, so that THR_TASK_NONE is at 0 */
  guint8 *not_hidden;

  GArray *stretches;
  GArray *verdicts;
} RuleTables;

static guint8 *
table_new (guint length, guint8 bits)
{
  return memset (g_malloc (length + 1), bits, length + 1);
}

/* The bits that the rules of one kind and action may clear. */
static guint8
get_cleared_bits (const ThrFilter *filter, ThrRuleKind kind, ThrRuleAction action)
{
  guint8 bits = 0;

  for (guint i = 0; i < filter->n_rules; i++)
    if (thr_rule_kind_get_base (filter->rules[i]->kind) == kind && filter->rules[i]->action == action)
      bits |= thr_rule_get_cleared_bits (filter->rules[i]);
  return bits;
}

/* Clears the bits of hide rules in @table, or sets those of others. */
static void
apply_rules (const ThrFilter *filter, ThrRuleKind kind, ThrRuleAction action, guint8 *table)
{
  for (guint i = 0; i < filter->n_rules; i++)
    {
      const ThrRule *rule = filter->rules[i];
      guint8 bits = thr_rule_get_cleared_bits (rule);

      if (thr_rule_kind_get_base (rule->kind) != kind || rule->action != action)
        continue;
      for (guint j = 0; j < rule->n_ids; j++)
        table[rule->ids[j]] =
            action == THR_RULE_HIDE ? table[rule->ids[j]] & ~bits : table[rule->ids[j]] | bits;
    }
}

guint8 *
thr_filter_create_table (const ThrFilter *filter, ThrRuleKind kind, const ThrTrace *trace)
{
  guint8 only_if_named =
      get_cleared_bits (filter, kind, THR_RULE_SHOW) | get_cleared_bits (filter, kind, THR_RULE_INVOLVING);
  guint8 *table = table_new (thr_rule_kind_count_ids (kind, trace), THR_VISIBLE_ALL & ~only_if_named);

  apply_rules (filter, kind, THR_RULE_SHOW, table);
  apply_rules (filter, kind, THR_RULE_INVOLVING, table);
  apply_rules (filter, kind, THR_RULE_HIDE, table);
  return table;
}

guint8 *
thr_filter_choose_tasks (const ThrFilter *filter, const ThrTrace *trace)
{
  guint8 *tasks = thr_filter_create_table (filter, THR_RULE_TASK, trace);

  for (ThrTaskId task = 0; task < trace->n_tasks; task++)
    tasks[task] &= THR_VISIBLE_TEXT;
  return tasks;
}

static guint8 *
create_stream_table (const ThrFilter *filter, const ThrTrace *trace)
{
  g_autofree guint8 *by_cpu = thr_filter_create_table (filter, THR_RULE_CPU, trace);
  g_autofree guint8 *by_buffer = thr_filter_create_table (filter, THR_RULE_BUFFER, trace);
  guint8 *table = table_new (trace->n_streams, 0);

  for (guint i = 0; i < trace->n_streams; i++)
    table[i] = by_cpu[trace->streams[i].cpu] & by_buffer[trace->streams[i].buffer];
  return table;
}

static void
create_involving_tables (RuleTables *self, const ThrFilter *filter, const ThrTrace *trace)
{
  self->involving_types = table_new (trace->types->len, 0);
  for (guint type = 0; type < trace->types->len; type++)
    {
      ThrRole role = thr_trace_get_type (trace, type)->role;

      if (role == THR_ROLE_SWITCH || thr_role_is_wake (role) || role == THR_ROLE_MIGRATE)
        self->involving_types[type] = THR_VISIBLE_ALL;
    }

  self->involved = table_new (trace->n_tasks + 1, 0);
  apply_rules (filter, THR_RULE_TASK, THR_RULE_INVOLVING, self->involved + 1);
  self->not_hidden = table_new (trace->n_tasks, THR_VISIBLE_ALL);
  apply_rules (filter, THR_RULE_TASK, THR_RULE_HIDE, self->not_hidden);
}

static GArray *
create_stretches (const ThrFilter *filter, const ThrEntries *entries)
{
  GArray *stretches = g_array_new (FALSE, FALSE, sizeof (Stretch));

  for (ThrTime time = 0, next; time <= THR_TIME_MAX; time = next)
    {
      Stretch stretch = { thr_entries_find_time (entries, time),
                          thr_filter_get_time_bits (filter, time, time + 1) };

      g_array_append_val (stretches, stretch);
      next = G_MAXINT64;
      for (guint i = 0; i < filter->n_rules; i++)
        if (filter->rules[i]->kind == THR_RULE_TIME && filter->rules[i]->to > time)
          next = MIN (next, filter->rules[i]->from > time ? filter->rules[i]->from : filter->rules[i]->to);
    }
  return stretches;
}

static GArray *
run_expressions (const ThrFilter *filter, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (Verdicts));

  for (guint i = 0; i < filter->n_rules; i++)
    {
      const ThrRule *rule = filter->rules[i];
      Verdicts verdicts = { .cleared_bits = thr_rule_get_cleared_bits (rule) };

      if (rule->kind != THR_RULE_EXPRESSION)
        continue;
      verdicts.hidden = thr_expression_get_hidden (rule->expression, cancellable, error);
      if (verdicts.hidden == NULL)
        return NULL;
      g_array_append_val (all, verdicts);
    }
  return g_steal_pointer (&all);
}

/* @filter and @trace must outlive the result. Blocks to run expressions that have not run yet. */
static RuleTables *
rule_tables_new (const ThrFilter *filter, const ThrTrace *trace, GCancellable *cancellable, GError **error)
{
  GArray *verdicts = run_expressions (filter, cancellable, error);
  RuleTables *self;

  if (verdicts == NULL)
    return NULL;

  self = g_new0 (RuleTables, 1);
  self->verdicts = verdicts;
  self->trace = trace;
  self->by_task = flag_pass_new (thr_filter_create_table (filter, THR_RULE_TASK, trace), trace->n_tasks);
  self->by_type = flag_pass_new (thr_filter_create_table (filter, THR_RULE_EVENT, trace), trace->types->len);
  self->by_stream = flag_pass_new (create_stream_table (filter, trace), trace->n_streams);
  if (get_cleared_bits (filter, THR_RULE_TASK, THR_RULE_INVOLVING) != 0)
    create_involving_tables (self, filter, trace);
  self->stretches = create_stretches (filter, &trace->entries);
  return self;
}

static void
rule_tables_free (RuleTables *self)
{
  flag_pass_free (self->by_task);
  flag_pass_free (self->by_type);
  flag_pass_free (self->by_stream);
  g_free (self->involving_types);
  g_free (self->involved);
  g_free (self->not_hidden);
  g_array_unref (self->stretches);
  g_array_unref (self->verdicts);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RuleTables, rule_tables_free)

static void
and_with_bits (guint8 *visible, guint8 bits, gsize count)
{
  for (gsize i = 0; i < count; i++) /* vectorised */
    visible[i] &= bits;
}

static void
add_involved (const RuleTables *self, ThrEntryBlock block, guint8 *restrict visible)
{
  for (gsize i = 0; i < block.length; i++)
    visible[i] |= self->involving_types[block.type[i]] & self->involved[(ThrTaskId) (block.subject[i] + 1)]
                  & self->not_hidden[block.task[i]];
}

static void
apply_stretches (const GArray *stretches, gsize first, gsize count, guint8 *visible)
{
  for (guint i = 0; i < stretches->len; i++)
    {
      const Stretch *stretch = &g_array_index (stretches, Stretch, i);
      gsize start = MAX (stretch->first, first);
      gsize end = i + 1 < stretches->len ? MIN (stretch[1].first, first + count) : first + count;

      if (start < end && stretch->bits != THR_VISIBLE_ALL)
        and_with_bits (visible + (start - first), stretch->bits, end - start);
    }
}

static void
apply_verdicts (const Verdicts *verdicts, gsize first, gsize count, guint8 *visible)
{
  const guint64 *words = verdicts->hidden->words + first / 64;
  guint8 kept_bits = ~verdicts->cleared_bits;

  for (gsize start = 0; start < count; start += 64)
    for (guint64 word = words[start / 64]; word != 0; word &= word - 1)
      {
        gsize i = start + __builtin_ctzll (word);

        if (i < count)
          visible[i] &= kept_bits;
      }
}

/* Writes the flags of @count entries from @first, a multiple of 64, on to the start of @visible. */
static void
rule_tables_apply (const RuleTables *self, ThrEntryId first, gsize count, guint8 *visible)
{
  ThrEntryBlock block = thr_trace_get_entry_block (self->trace, first, first + count);

  memset (visible, THR_VISIBLE_ALL, count);
  flag_pass_run_32 (self->by_task, block.task, count, visible);
  if (self->involved != NULL)
    add_involved (self, block, visible);
  flag_pass_run_16 (self->by_type, block.type, count, visible);
  flag_pass_run_16 (self->by_stream, block.stream, count, visible);
  apply_stretches (self->stretches, first, count, visible);
  for (guint i = 0; i < self->verdicts->len; i++)
    apply_verdicts (&g_array_index (self->verdicts, Verdicts, i), first, count, visible);
}

#define ENTRIES_PER_PIECE THR_TICK_INDEX_ALIGNMENT

/* An entry's byte, and its share of the bitmaps and the tick index. */
#define BITS_PER_ENTRY 13

typedef struct
{
  ThrVisibility *visibility;
  const RuleTables *tables;
} Pass;

/* Gathers the lowest bit of each of eight bytes, with one multiplication. */
static inline guint64
pack_bytes (guint64 bytes)
{
  return ((bytes & G_GUINT64_CONSTANT (0x0101010101010101)) * G_GUINT64_CONSTANT (0x0102040810204080)) >> 56;
}

/* The flags are padded with zeros to a whole word of the bitmaps. */
static void
pack_flags (ThrVisibility *self, gsize first, gsize end)
{
  G_STATIC_ASSERT (THR_VISIBLE_TEXT == 1 && THR_VISIBLE_GRAPH == 2 && THR_VISIBLE_EVENT == 4);

  for (gsize entry = first; entry < end; entry += 64)
    {
      guint64 listed = 0;
      guint64 ticked = 0;

      for (guint bit = 0; bit < 64; bit += 8)
        {
          guint64 flags = thr_load_u64 (self->visible + entry + bit, FALSE);

          listed |= pack_bytes (flags) << bit;
          ticked |= pack_bytes ((flags >> 1) & (flags >> 2)) << bit;
        }
      self->listed->words[entry / 64] = listed;
      self->ticked->words[entry / 64] = ticked;
    }
}

static void
flag_entries (gsize piece, guint worker, gpointer data)
{
  const Pass *pass = data;
  ThrVisibility *self = pass->visibility;
  gsize first = piece * ENTRIES_PER_PIECE;
  gsize end = MIN (first + ENTRIES_PER_PIECE, self->trace->entries.length);

  rule_tables_apply (pass->tables, first, end - first, self->visible + first);
  pack_flags (self, first, end);
  thr_tick_index_add (self->ticks, first, end);
}

static void
find_graph_range (ThrVisibility *self)
{
  g_autoptr (GArray) ranges = thr_filter_list_time_ranges (self->filter, THR_VISIBLE_GRAPH);

  self->graph_from = g_array_index (ranges, ThrTimeRange, 0).from;
  self->graph_to = g_array_index (ranges, ThrTimeRange, ranges->len - 1).to;
}

static gboolean
run_passes (ThrVisibility *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (RuleTables) tables = rule_tables_new (self->filter, self->trace, cancellable, error);
  Pass pass = { self, tables };

  if (tables == NULL
      || !thr_parallel_for (thr_count_pieces (self->trace->entries.length, ENTRIES_PER_PIECE), flag_entries,
                            &pass, cancellable, error))
    return FALSE;

  thr_bitmap_index (self->listed);
  thr_bitmap_index (self->ticked);
  thr_tick_index_finish (self->ticks);
  return TRUE;
}

ThrVisibility *
thr_visibility_new (ThrTrace *trace, ThrFilter *filter, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrVisibility) self = NULL;

  if (!thr_memory_check ((guint64) trace->entries.length * BITS_PER_ENTRY / 8, error))
    return NULL;

  self = g_atomic_rc_box_new0 (ThrVisibility);
  self->trace = thr_trace_ref (trace);
  self->filter = filter != NULL ? thr_filter_ref (filter) : thr_filter_new (NULL, 0);
  self->listed = thr_bitmap_new (trace->entries.length);
  self->ticked = thr_bitmap_new (trace->entries.length);
  self->task_bits = thr_filter_create_table (self->filter, THR_RULE_TASK, trace);
  self->cpu_bits = thr_filter_create_table (self->filter, THR_RULE_CPU, trace);
  self->ticks = thr_tick_index_new (trace, self->ticked);
  self->type_bits = thr_filter_create_table (self->filter, THR_RULE_EVENT, trace);
  self->cpu_usage = thr_cpu_usage_new (trace, self->task_bits, self->type_bits);
  find_graph_range (self);

  if (!thr_region_reserve (&self->memory, (gsize) trace->entries.length + 64, error))
    return NULL;
  self->visible = self->memory.data;

  return run_passes (self, cancellable, error) ? g_steal_pointer (&self) : NULL;
}

static void
visibility_clear (gpointer data)
{
  ThrVisibility *self = data;

  thr_cpu_usage_free (self->cpu_usage);
  g_free (self->type_bits);
  thr_tick_index_free (self->ticks);
  g_free (self->cpu_bits);
  g_free (self->task_bits);
  thr_bitmap_free (self->ticked);
  thr_bitmap_free (self->listed);
  thr_region_clear (&self->memory);
  thr_filter_unref (self->filter);
  thr_trace_unref (self->trace);
}

THR_DEFINE_SHARED (ThrVisibility, thr_visibility, visibility_clear)

ThrEntryId
thr_visibility_find_nearest_listed (const ThrVisibility *self, ThrEntryId entry)
{
  const ThrTrace *trace = self->trace;

  G_STATIC_ASSERT (THR_BITMAP_NONE == THR_ENTRY_NONE);
  if (entry >= trace->entries.length)
    return thr_bitmap_previous (self->listed, entry);

  return thr_entries_pick_closer (&trace->entries, thr_trace_get_entry_time (trace, entry),
                                  thr_bitmap_previous (self->listed, entry),
                                  thr_bitmap_next (self->listed, entry));
}
