/* Keeps a record for each pid, with a list of the facts about it. */

#include "core/import/assemble/sightings.h"
#include "core/base/error.h"

#include <glib/gi18n.h>

/* In bytes: a pid's share of the table of numbers, which may be about to double. */
#define NUMBER_COST 96

#define FIRST_CAPACITY 64

static gboolean
reserve (ThrSightings *self, ThrRegion *region, guint32 count, gsize item_size)
{
  GError *error = NULL;

  if (count >= G_MAXINT32)
    g_set_error_literal (&error, THR_ERROR, THR_ERROR_NO_MEMORY,
                         _ ("It has more events than one trace can hold"));
  else if (thr_region_reserve (region, count * item_size, &error))
    return TRUE;
  thr_assembly_stop (self->assembly, NULL, error);
  return FALSE;
}

void
thr_sightings_init (ThrSightings *self, ThrAssembly *assembly)
{
  *self = (ThrSightings){ assembly, .coded = g_new (guint32, THR_MAX_CODES) };
  thr_numbering_init (&self->numbers);
  /* So little is on the heap, and there is always a record to write to. */
  if (!thr_region_reserve (&self->memory, FIRST_CAPACITY * sizeof *self->all, NULL))
    g_error ("Out of memory");
  self->all = self->memory.data;
  self->all->last_fact = THR_FACT_NONE;
}

void
thr_sightings_clear (ThrSightings *self)
{
  thr_numbering_clear (&self->numbers);
  g_free (self->coded);
  thr_region_clear (&self->memory);
  thr_region_clear (&self->fact_memory);
}

/* Each is of another kind than that of its place. */
static void
expect_nothing (ThrSighting *sighting)
{
  sighting->expected[0] = sighting->expected[1] = 0;
  sighting->expected[2] = THR_LABEL_NONE;
}

static void
forget_mentions (ThrSighting *sighting)
{
  expect_nothing (sighting);
  memset (sighting->last, 0, sizeof sighting->last);
  sighting->first = G_MAXINT64;
  sighting->name = THR_STRING_NONE;
  sighting->priority = THR_PACKED_PRIORITY_UNKNOWN;
  sighting->is_announced = sighting->is_marked = FALSE;
}

/* For the key that has just been numbered. */
static guint32
add_sighting (ThrSightings *self)
{
  /* The load has failed, but a few more rows come before that is noticed. */
  if (!thr_assembly_claim_memory (self->assembly, NUMBER_COST)
      || !reserve (self, &self->memory, self->length + 1, sizeof *self->all))
    {
      thr_numbering_forget_last (&self->numbers);
      return 0;
    }

  self->all = self->memory.data;
  self->all[self->length] = (ThrSighting){ .last_fact = THR_FACT_NONE, .first_task = THR_TASK_NONE };
  forget_mentions (&self->all[self->length]);
  return self->length++;
}

static inline guint32
find (ThrSightings *self, guint32 builder, gint32 pid)
{
  guint32 number = thr_numbering_get (&self->numbers, thr_sighting_make_key (builder, pid));

  return G_LIKELY (number < self->length) ? number : add_sighting (self);
}

guint32
thr_sightings_find_beside (ThrSightings *self, guint32 neighbour, gint32 pid)
{
  return find (self, self->numbers.keys[neighbour] >> 32, pid);
}

static void
keep_fact (ThrSightings *self, guint32 number, ThrTaskFact fact)
{
  if (number >= self->length || thr_sightings_get_pid (self, number) <= 0
      || ((self->n_facts + (gsize) 1) * sizeof fact > self->fact_memory.capacity
          && !reserve (self, &self->fact_memory, self->n_facts + 1, sizeof fact)))
    return;

  fact.earlier = self->all[number].last_fact;
  self->all[number].last_fact = self->n_facts;
  self->facts = self->fact_memory.data;
  self->facts[self->n_facts++] = fact;
}

static void
note (ThrSightings *self, guint32 number, ThrTaskFactKind kind, ThrTime time, gint32 other_pid, guint32 name)
{
  keep_fact (self, number, thr_task_fact_make (kind, time, other_pid, name));
}

/* Between a named mention and the next mention of any kind, the task may have been renamed,
 * so the name holds for sure only at the first and the last named one. */
static void
close_sighting (ThrSightings *self, guint32 number)
{
  ThrSighting *sighting = &self->all[number];
  ThrTime last_named = sighting->last[2], last = MAX (sighting->last[0], sighting->last[1]);
  ThrTaskFact fact = thr_task_fact_make (THR_FACT_SEEN, sighting->first, THR_PID_UNKNOWN, sighting->name);

  if (sighting->first == G_MAXINT64)
    return;

  fact.priority = sighting->priority;
  if (!sighting->is_announced || (last_named <= fact.time && fact.priority != THR_PACKED_PRIORITY_UNKNOWN))
    keep_fact (self, number, fact);
  if (last_named > fact.time)
    {
      fact.time = last_named;
      keep_fact (self, number, fact);
    }
  if (last > fact.time)
    note (self, number, THR_FACT_SEEN, last, THR_PID_UNKNOWN, THR_STRING_NONE);
  forget_mentions (sighting);
}

static inline void
see (ThrSightings *self, guint32 number, ThrTime time, ThrLabel label)
{
  ThrSighting *sighting = &self->all[number];
  guint32 name = thr_label_get_name (label);

  if (name != THR_STRING_NONE && name != sighting->name)
    {
      close_sighting (self, number);
      sighting->name = name;
    }
  sighting->first = MIN (sighting->first, time);
  sighting->last[thr_label_get_mention_kind (label)] = time;
  sighting->priority = MIN (sighting->priority, (ThrPackedPriority) label);
}

static guint16
get_code (ThrSightings *self, guint32 number)
{
  ThrSighting *sighting = &self->all[number];

  if (!sighting->has_code)
    {
      sighting->has_code = TRUE;
      sighting->code = self->n_coded;
      self->coded[self->n_coded++] = number;
    }
  return sighting->code;
}

void
thr_sightings_forget_codes (ThrSightings *self)
{
  while (self->n_coded > 0)
    {
      ThrSighting *sighting = &self->all[self->coded[--self->n_coded]];

      sighting->has_code = FALSE;
      expect_nothing (sighting);
    }
}

/* Begins a sighting with a fact that names the subject. */
static void
announce (ThrSightings *self, guint32 number, ThrTaskFactKind kind, const ThrRow *row, gint32 other_pid)
{
  close_sighting (self, number);
  note (self, number, kind, row->time, other_pid, thr_label_get_name (row->subject_label));
  see (self, number, row->time, row->subject_label);
  self->all[number].is_announced = TRUE;
}

/* Whatever may begin or end a life closes the sighting, so that none spans two tasks. */
static void
take_fact (ThrSightings *self, const ThrRow *row, ThrTaskFactKind kind, guint32 logger, guint32 subject)
{
  see (self, logger, row->time,
       kind == THR_FACT_RENAMED || kind == THR_FACT_HINT ? THR_LABEL_NONE : row->label);
  switch (kind)
    {

    case THR_FACT_HINT:
      note (self, logger, kind, row->time, row->other_pid, thr_label_get_name (row->label));
      break;
    case THR_FACT_MARKED:
      if (!self->all[logger].is_marked)
        note (self, logger, kind, row->time, row->other_pid, THR_STRING_NONE);
      self->all[logger].is_marked = TRUE;
      break;
    case THR_FACT_EXECUTED:
      note (self, subject, kind, row->time, row->other_pid, THR_STRING_NONE);
      break;
    case THR_FACT_FREED:
      see (self, subject, row->time, row->subject_label);
      close_sighting (self, subject);
      note (self, subject, kind, row->time, THR_PID_UNKNOWN, THR_STRING_NONE);
      break;
    case THR_FACT_RENAMED:
      see (self, subject, row->time, row->old_label);
      announce (self, subject, kind, row, THR_PID_UNKNOWN);
      break;
    default:
      announce (self, subject, kind, row, thr_row_get_logger (row));
    }
}

void
thr_sightings_take_row (ThrSightings *self, const ThrRow *row, guint16 *logger_code, guint16 *subject_code)
{
  guint32 builder = self->assembly->stream_builders[row->stream];
  guint32 logger = find (self, builder, row->pid);
  guint32 subject = find (self, builder, row->subject_pid);

  if (row->flags & THR_ROW_HAS_FACT)
    take_fact (self, row, row->flags & THR_ROW_FACT_MASK, logger, subject);
  else
    {
      see (self, logger, row->time, row->label);
      if (row->flags == 0)
        self->all[logger].expected[thr_label_get_mention_kind (row->label)] = row->label;
      see (self, subject, row->time, row->subject_label);
      if (row->flags == 0)
        self->all[subject].expected[thr_label_get_mention_kind (row->subject_label)] = row->subject_label;
    }
  if (row->flags & THR_ROW_IS_NO_ENTRY)
    return;

  self->all[logger].n_entries++;
  *logger_code = get_code (self, logger);
  *subject_code = get_code (self, subject);
}

void
thr_sightings_rewind (ThrSightings *self)
{
  for (guint32 number = 0; number < self->length; number++)
    {
      close_sighting (self, number);
      self->all[number].n_entries = 0;
    }
}

/* A process needs its main thread to exist, even if that never appears. */
static void
refer_to_main_threads (ThrSightings *self, guint32 number)
{
  for (guint32 index = self->all[number].last_fact; index != THR_FACT_NONE;
       index = self->facts[index].earlier)
    {
      ThrTaskFact fact = self->facts[index];

      if (fact.other_pid > 0
          && (fact.kind == THR_FACT_THREAD || fact.kind == THR_FACT_HINT || fact.kind == THR_FACT_MARKED))
        note (self, thr_sightings_find_beside (self, number, fact.other_pid), THR_FACT_REFERRED_TO, fact.time,
              THR_PID_UNKNOWN, THR_STRING_NONE);
    }
}

void
thr_sightings_finish (ThrSightings *self)
{
  const GArray *given = self->assembly->facts;

  for (guint i = 0; i < given->len; i++)
    {
      const ThrGivenFact *item = &g_array_index (given, ThrGivenFact, i);

      keep_fact (self, find (self, item->builder, item->pid), item->fact);
    }
  for (guint32 number = 0; number < self->length; number++)
    close_sighting (self, number);
  for (guint32 number = 0; number < self->length; number++)
    refer_to_main_threads (self, number);
}
