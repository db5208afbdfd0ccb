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
  *self = (ThrSightings){ assembly };
  thr_numbering_init (&self->numbers);
  /* So little is on the heap, and there is always a record to write to. */
  if (!thr_region_reserve (&self->memory, FIRST_CAPACITY * sizeof *self->all, NULL))
    g_error ("Out of memory");
  self->all = self->memory.data;
}

void
thr_sightings_clear (ThrSightings *self)
{
  thr_numbering_clear (&self->numbers);
  thr_region_clear (&self->memory);
  thr_region_clear (&self->fact_memory);
}

static void
forget_mentions (ThrSighting *sighting)
{
  *sighting = (ThrSighting){
    .first = G_MAXINT64,
    .name = THR_STRING_NONE,
    .priority = THR_PACKED_PRIORITY_UNKNOWN,
    .last_fact = sighting->last_fact,
    .first_task = THR_TASK_NONE,
  };
}

/* For the key that has just been numbered. */
G_GNUC_NO_INLINE static guint32
add_sighting (ThrSightings *self)
{
  if (!thr_assembly_claim_memory (self->assembly, NUMBER_COST)
      || !reserve (self, &self->memory, self->length + 1, sizeof *self->all))
    {
      guint64 key = self->numbers.keys[self->length];

      thr_numbering_reset (&self->numbers);
      self->length = thr_numbering_get (&self->numbers, key);
    }

  self->all = self->memory.data;
  self->all[self->length].last_fact = THR_FACT_NONE;
  forget_mentions (&self->all[self->length]);
  return self->length++;
}

static inline guint32
find (ThrSightings *self, guint64 builder, gint32 pid)
{
  guint32 number = thr_numbering_get (&self->numbers, builder << 32 | (guint32) pid);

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
  if (thr_sightings_get_pid (self, number) <= 0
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
 * so the name holds for sure only at `first` and `last_named`. */
static void
close_sighting (ThrSightings *self, guint32 number)
{
  ThrSighting *sighting = &self->all[number];
  ThrTaskFact fact = thr_task_fact_make (THR_FACT_SEEN, sighting->first, THR_PID_UNKNOWN, sighting->name);

  if (sighting->first == G_MAXINT64)
    return;

  fact.priority = sighting->priority;
  if (!sighting->is_announced
      || (sighting->last_named <= fact.time && fact.priority != THR_PACKED_PRIORITY_UNKNOWN))
    keep_fact (self, number, fact);
  if (sighting->last_named > fact.time)
    {
      fact.time = sighting->last_named;
      keep_fact (self, number, fact);
    }
  if (sighting->last > fact.time)
    note (self, number, THR_FACT_SEEN, sighting->last, THR_PID_UNKNOWN, THR_STRING_NONE);
  forget_mentions (sighting);
}

G_GNUC_NO_INLINE static void
change_name (ThrSightings *self, guint32 number, guint32 name)
{
  close_sighting (self, number);
  self->all[number].name = name;
}

/* Without branches that the kind of event would mispredict. */
static inline void
see (ThrSightings *self, guint32 number, ThrTime time, guint32 name, ThrPackedPriority priority)
{
  ThrSighting *sighting = &self->all[number];
  ThrTime is_named = -(ThrTime) (name != THR_STRING_NONE);

  if (G_UNLIKELY ((name ^ sighting->name) & (guint32) is_named))
    change_name (self, number, name);
  sighting->first = MIN (sighting->first, time);
  sighting->last_named = MAX (sighting->last_named, time & is_named);
  sighting->last = time;
  sighting->priority = MIN (sighting->priority, priority);
}

/* Begins a sighting with a fact that names the task. */
static void
announce (ThrSightings *self, guint32 number, ThrTaskFactKind kind, const ThrRow *row, gint32 other_pid)
{
  close_sighting (self, number);
  note (self, number, kind, row->time, other_pid, row->subject_name);
  see (self, number, row->time, row->subject_name, THR_PACKED_PRIORITY_UNKNOWN);
  self->all[number].is_announced = TRUE;
}

static void
take_hint (ThrSightings *self, const ThrRow *row, guint32 logger)
{
  ThrSighting *sighting = &self->all[logger];

  if (sighting->is_hinted && sighting->hinted_name == row->hinted_name
      && sighting->hinted_tgid == row->hinted_tgid)
    return;

  sighting->is_hinted = TRUE;
  sighting->hinted_name = row->hinted_name;
  sighting->hinted_tgid = row->hinted_tgid;
  note (self, logger, THR_FACT_HINT, row->time, row->hinted_tgid, row->hinted_name);
}

/* Whatever may begin or end a life closes the sighting, so that none spans two tasks. */
static void
take_fact (ThrSightings *self, const ThrRow *row, guint32 logger, guint32 subject)
{
  ThrTaskFactKind kind = row->flags & THR_ROW_FACT_MASK;

  see (self, logger, row->time, kind == THR_FACT_RENAMED ? THR_STRING_NONE : row->name, row->priority);
  if (kind == THR_FACT_MARKED)
    {
      if (!self->all[logger].is_marked)
        note (self, logger, kind, row->time, (gint32) THR_ROW_OTHER_PID (row), THR_STRING_NONE);
      self->all[logger].is_marked = TRUE;
    }
  else if (kind == THR_FACT_EXECUTED)
    note (self, subject, kind, row->time, (gint32) THR_ROW_OTHER_PID (row), THR_STRING_NONE);
  else if (kind == THR_FACT_FREED)
    {
      see (self, subject, row->time, row->subject_name, row->subject_priority);
      close_sighting (self, subject);
      note (self, subject, kind, row->time, THR_PID_UNKNOWN, THR_STRING_NONE);
    }
  else if (kind == THR_FACT_RENAMED)
    {
      see (self, subject, row->time, THR_ROW_OLD_NAME (row), THR_PACKED_PRIORITY_UNKNOWN);
      announce (self, subject, kind, row, THR_PID_UNKNOWN);
    }
  else
    announce (self, subject, kind, row, row->pid);
}

void
thr_sightings_add (ThrSightings *self, const ThrRow *rows, gsize n_rows, guint32 *loggers, guint32 *subjects)
{
  const guint32 *builders = self->assembly->stream_builders;

  for (const ThrRow *row = rows; row < rows + n_rows; row++)
    {
      gint32 idle = THR_PID_FIRST_IDLE + row->stream;
      gint32 subject_pid = row->subject_pid | (idle & -(row->subject_pid == 0));
      guint32 logger = find (self, builders[row->stream], row->pid | (idle & -(row->pid == 0)));
      guint32 subject = find (self, builders[row->stream], subject_pid - (subject_pid == THR_PID_UNKNOWN));

      G_STATIC_ASSERT (THR_PID_NO_SUBJECT == THR_PID_UNKNOWN - 1);

      if (row->flags & THR_ROW_HAS_FACT)
        take_fact (self, row, logger, subject);
      else
        {
          see (self, logger, row->time, row->name, row->priority);
          see (self, subject, row->time, row->subject_name, row->subject_priority);
        }
      if (row->flags & THR_ROW_HAS_HINT)
        take_hint (self, row, logger);
      *loggers++ = logger;
      *subjects++ = subject;
    }
}

void
thr_sightings_close (ThrSightings *self)
{
  for (guint32 number = 0; number < self->length; number++)
    close_sighting (self, number);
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
  thr_sightings_close (self);
  for (guint32 number = 0; number < self->length; number++)
    refer_to_main_threads (self, number);
}
