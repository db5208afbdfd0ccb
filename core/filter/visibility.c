/* Flags the entries in parallel, and indexes the result. */

#include "core/filter/visibility.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/reader.h"
#include "core/base/shared.h"
#include "core/filter/rule.h"
#include "core/track/thread-states.h"

#include <glib.h>

/* The flags of the entries of one block. Most blocks have the same for all, or would but for one rule. */
typedef struct
{
  guint length;
  guint8 common; /* to be ANDed with each of these */
  gboolean has_own;
  guint8 own[THR_BLOCK_LENGTH + 64];
  guint8 by_code[THR_MAX_CODES]; /* scratch space */
} Flags;

/* Looking up a table cannot be vectorised on every processor, but comparing can. With more codes
 * to compare with than this, one look-up is quicker. */
#define MAX_COMPARED_CODES 3

static guint8 *
get_own (Flags *self)
{
  if (!self->has_own)
    memset (self->own, THR_VISIBLE_ALL, self->length);
  self->has_own = TRUE;
  return self->own;
}

static void
and_by_comparing (guint8 *restrict flags,
                  const guint16 *restrict codes,
                  guint length,
                  guint16 code,
                  guint8 if_equal,
                  guint8 if_not)
{
  for (guint i = 0; i < length; i++) /* vectorised */
    flags[i] &= codes[i] == code ? if_equal : if_not;
}

static void
and_by_looking_up (guint8 *restrict flags,
                   const guint16 *restrict codes,
                   guint length,
                   const guint8 *restrict table)
{
  guint i = 0;

  for (; i + 8 <= length; i += 8)
    {
      guint64 found = 0;

#pragma GCC unroll 8
      for (guint j = 0; j < 8; j++)
        found |= (guint64) table[codes[i + j]] << 8 * j;
      found = GUINT64_TO_LE (found & thr_load_u64 (flags + i, FALSE));
      memcpy (flags + i, &found, sizeof found);
    }
  for (; i < length; i++)
    flags[i] &= table[codes[i]];
}

/* ANDs the flags with what `by_code` gives for each of @codes. */
static void
and_with_table (Flags *self, const guint16 *codes, guint n_codes)
{
  const guint8 *table = self->by_code;
  guint8 any = 0;
  guint n_fewer = 0, n_more = 0, last_more = 0;
  guint8 all = THR_VISIBLE_ALL;

  for (guint code = 0; code < n_codes; code++)
    {
      any |= table[code];
      all &= table[code];
    }
  for (guint code = 0; code < n_codes; code++)
    {
      n_fewer += table[code] != any;
      n_more += table[code] != all;
      last_more = table[code] != all ? code : last_more;
    }

  self->common &= any;
  if (n_more == 1)
    and_by_comparing (get_own (self), codes, self->length, last_more, any, all);
  else if (n_fewer > MAX_COMPARED_CODES)
    and_by_looking_up (get_own (self), codes, self->length, table);
  else
    for (guint code = 0; code < n_codes; code++)
      if (table[code] != any)
        and_by_comparing (get_own (self), codes, self->length, code, table[code], any);
}

/* Compiles the rules of a filter, and applies them to a block of entries. */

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
typedef struct ThrRuleTables
{
  const guint8 *by_task, *by_type; /* the visibility's */
  guint8 *by_stream;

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

/* Blocks to run expressions that have not run yet. */
static RuleTables *
rule_tables_new (const ThrVisibility *visibility, GCancellable *cancellable, GError **error)
{
  const ThrFilter *filter = visibility->filter;
  const ThrTrace *trace = visibility->trace;
  GArray *verdicts = run_expressions (filter, cancellable, error);
  RuleTables *self;

  if (verdicts == NULL)
    return NULL;

  self = g_new0 (RuleTables, 1);
  self->verdicts = verdicts;
  self->by_task = visibility->task_bits;
  self->by_type = visibility->type_bits;
  self->by_stream = create_stream_table (filter, trace);
  if (get_cleared_bits (filter, THR_RULE_TASK, THR_RULE_INVOLVING) != 0)
    create_involving_tables (self, filter, trace);
  self->stretches = create_stretches (filter, &trace->entries);
  return self;
}

static void
rule_tables_free (RuleTables *self)
{
  g_free (self->by_stream);
  g_free (self->involving_types);
  g_free (self->involved);
  g_free (self->not_hidden);
  g_array_unref (self->stretches);
  g_array_unref (self->verdicts);
  g_free (self);
}

static void
and_with_bits (guint8 *visible, guint8 bits, gsize count)
{
  for (gsize i = 0; i < count; i++) /* vectorised */
    visible[i] &= bits;
}

static inline guint8
get_involved_bits (const RuleTables *self, ThrTypeId type, ThrTaskId task, ThrTaskId subject)
{
  return self->involving_types[type] & self->involved[(ThrTaskId) (subject + 1)] & self->not_hidden[task];
}

static void
add_involved (const RuleTables *self, ThrEntryBlock block, Flags *flags)
{
  guint8 bits = 0;
  guint8 *own;

  for (guint code = 0; code < block.n_tasks; code++)
    bits |= self->involved[(ThrTaskId) (block.tasks[code] + 1)];
  if (bits == 0)
    return;

  own = get_own (flags);
  and_with_bits (own, flags->common, block.length);
  flags->common = THR_VISIBLE_ALL;
  for (guint i = 0; i < block.length; i++)
    if (self->involved[(ThrTaskId) (block.tasks[block.subject[i]] + 1)] != 0)
      own[i] |= get_involved_bits (self, block.kinds[block.kind[i]].type, block.tasks[block.task[i]],
                                   block.tasks[block.subject[i]]);
}

static void
apply_stretches (const GArray *stretches, ThrEntryBlock block, Flags *flags)
{
  for (guint i = 0; i < stretches->len; i++)
    {
      const Stretch *stretch = &g_array_index (stretches, Stretch, i);
      gsize start = MAX (stretch->first, block.first);
      gsize end =
          MIN (i + 1 < stretches->len ? stretch[1].first : THR_ENTRY_NONE, block.first + block.length);

      if (start + block.length == end)
        flags->common &= stretch->bits;
      else if (start < end && stretch->bits != THR_VISIBLE_ALL)
        and_with_bits (get_own (flags) + (start - block.first), stretch->bits, end - start);
    }
}

static inline guint8
get_kind_bits (const RuleTables *self, const ThrEntryKind *kind)
{
  return self->by_type[kind->type] & self->by_stream[kind->stream];
}

/* All but the expressions. thr_visibility_get_flags() does the same for one entry. */
static void
find_flags (const RuleTables *self, ThrEntryBlock block, Flags *flags)
{
  guint8 *table = flags->by_code;
  guint8 of_a_task = self->by_task[block.tasks[block.task[0]]];

  flags->length = block.length;
  flags->common = THR_VISIBLE_ALL;
  flags->has_own = FALSE;

  /* No entry was logged by THR_TASK_NONE, so it may have the bits of any other. */
  for (guint code = 0; code < block.n_tasks; code++)
    table[code] = block.tasks[code] != THR_TASK_NONE ? self->by_task[block.tasks[code]] : of_a_task;
  and_with_table (flags, block.task, block.n_tasks);
  if (self->involved != NULL)
    add_involved (self, block, flags);

  for (guint code = 0; code < block.n_kinds; code++)
    table[code] = get_kind_bits (self, &block.kinds[code]);
  if (flags->common != 0)
    and_with_table (flags, block.kind, block.n_kinds);
  apply_stretches (self->stretches, block, flags);
}

guint8
thr_visibility_get_flags (const ThrVisibility *self, ThrEntryId entry)
{
  const RuleTables *tables = self->tables;
  const ThrEntryKind *kind = thr_entries_get_kind (&self->trace->entries, entry);
  ThrTaskId task = thr_trace_get_entry_task_id (self->trace, entry);
  guint8 flags = tables->by_task[task];
  guint stretch = tables->stretches->len - 1;

  if (tables->involved != NULL)
    flags |= get_involved_bits (tables, kind->type, task, thr_trace_get_entry_subject (self->trace, entry));
  while (g_array_index (tables->stretches, Stretch, stretch).first > entry)
    stretch--;
  for (guint i = 0; i < tables->verdicts->len; i++)
    if (thr_bitmap_get (g_array_index (tables->verdicts, Verdicts, i).hidden, entry))
      flags &= ~g_array_index (tables->verdicts, Verdicts, i).cleared_bits;
  return flags & get_kind_bits (tables, kind) & g_array_index (tables->stretches, Stretch, stretch).bits;
}

/* The two bitmaps and the tick index. */
#define BITS_PER_ENTRY 4

/* Gathers the lowest bit of each of eight bytes, with one multiplication. */
static inline guint64
pack_bytes (guint64 bytes)
{
  return ((bytes & G_GUINT64_CONSTANT (0x0101010101010101)) * G_GUINT64_CONSTANT (0x0102040810204080)) >> 56;
}

/* Sets the bits of @words for the entries that have all of @wanted: the text bit, or the two of a tick. */
static void
pack_flags (Flags *flags, guint8 wanted, guint64 *words)
{
  const guint n_words = (flags->length + 63) / 64;
  const guint low = g_bit_nth_lsf (wanted, -1), high = g_bit_nth_msf (wanted, -1);

  if ((flags->common & wanted) != wanted)
    return;

  if (!flags->has_own)
    memset (words, 0xff, n_words * sizeof *words);
  for (guint i = 0; i < n_words && flags->has_own; i++)
    {
      guint64 word = 0;

#pragma GCC unroll 8
      for (guint bit = 0; bit < 64; bit += 8)
        {
          guint64 eight = thr_load_u64 (flags->own + (gsize) 64 * i + bit, FALSE);

          word |= pack_bytes (eight >> low & eight >> high) << bit;
        }
      words[i] = word;
    }
  if (flags->length % 64 != 0)
    words[n_words - 1] &= ~(G_MAXUINT64 << flags->length % 64);
}

static void
fill_bitmap (const RuleTables *tables, ThrEntryBlock block, Flags *flags, guint8 wanted, ThrBitmap *bitmap)
{
  guint64 *words = bitmap->words + block.first / 64;

  pack_flags (flags, wanted, words);
  for (guint i = 0; i < tables->verdicts->len; i++)
    {
      const Verdicts *verdicts = &g_array_index (tables->verdicts, Verdicts, i);

      for (guint word = 0; (verdicts->cleared_bits & wanted) && word < (block.length + 63) / 64; word++)
        words[word] &= ~verdicts->hidden->words[block.first / 64 + word];
    }
}

static void
flag_block (gsize index, guint worker, gpointer data)
{
  ThrVisibility *self = data;
  ThrEntryBlock block = thr_entries_get_block (&self->trace->entries, index);
  Flags flags;

  find_flags (self->tables, block, &flags);
  memset (flags.own + block.length, 0, 64);
  fill_bitmap (self->tables, block, &flags, THR_VISIBLE_TEXT, self->listed);
  fill_bitmap (self->tables, block, &flags, THR_VISIBLE_TICK, self->ticked);
  thr_tick_index_add (self->ticks, block);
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
  self->tables = rule_tables_new (self, cancellable, error);
  if (self->tables == NULL
      || !thr_parallel_for (thr_entries_count_blocks (&self->trace->entries), flag_block, self, cancellable,
                            error))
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
  g_clear_pointer (&self->tables, rule_tables_free);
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
