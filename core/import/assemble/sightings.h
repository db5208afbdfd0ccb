/* Boils down one stream's millions of mentions of tasks to a few facts: for as long
 * as a pid keeps turning up under one name, only the first and last time count. */

#pragma once

#include "core/import/assemble/builder-private.h"
#include "core/import/assemble/task-fact.h"

/* Stands for a name, so that a repeat is recognised in two comparisons. */
typedef struct
{
  guint64 words[2];
} ThrNameKey;

typedef struct
{
  gint32 pid; /* less than THR_PID_UNKNOWN in a free slot */
  gint16 priority;
  guint32 name;
  ThrNameKey name_key;
  ThrTime first, last_named, last;

  /* What was last noted from a hint and from a marker. */
  guint32 hinted_name_hash;
  gint32 hinted_tgid;
  gint32 marked_tgid;
} ThrSighting;

typedef struct
{
  ThrBuilder *builder;
  GArray *facts;      /* ThrTaskFact */
  ThrSighting *slots; /* an open-addressed table, by pid */
  guint n_slots, n_used;
  guint32 hash_factor;
  guint hash_shift;
} ThrSightings;

/* After this long, the pid may be another task's. */
#define THR_SIGHTING_EXPIRY THR_NS_PER_SECOND

void thr_sightings_init (ThrSightings *self, ThrBuilder *builder);
void thr_sightings_clear (ThrSightings *self);

/* Turns what is pending into facts, and moves all of them to the assembly. */
void thr_sightings_finish (ThrSightings *self);

/* The slow path of thr_sightings_see(). */
ThrSighting *thr_sightings_look_up (ThrSightings *self, gint32 pid, ThrTime time);

static inline guint
thr_sightings_hash (const ThrSightings *self, gint32 pid)
{
  return ((guint32) pid * self->hash_factor) >> self->hash_shift;
}

/* Notes that @pid existed at @time. The result lasts until the next call. */
static inline ThrSighting *
thr_sightings_see (ThrSightings *self, gint32 pid, ThrTime time)
{
  ThrSighting *sighting = &self->slots[thr_sightings_hash (self, pid)];

  if (G_UNLIKELY (sighting->pid != pid || (guint64) (time - sighting->last) > THR_SIGHTING_EXPIRY))
    return thr_sightings_look_up (self, pid, time);

  sighting->last = time;
  return sighting;
}

/* Notes the name in a field of @record, which may be NULL. */
void thr_sightings_set_name (ThrSightings *self,
                             ThrSighting *sighting,
                             ThrTime time,
                             const ThrRecord *record,
                             const ThrField *field);

/* The same for a plain name (see ThrEventType), which is nearly always the one seen last. */
static inline void
thr_sightings_set_plain_name (ThrSightings *self,
                              ThrSighting *sighting,
                              ThrTime time,
                              const ThrRecord *record,
                              const ThrField *name)
{
  if (G_LIKELY (memcmp (record->data + name->offset, &sighting->name_key, sizeof (ThrNameKey)) == 0))
    sighting->last_named = time;
  else
    thr_sightings_set_name (self, sighting, time, record, name);
}

static inline void
thr_sighting_set_priority (ThrSighting *self, gint64 priority)
{
  if (G_UNLIKELY (priority < self->priority && priority >= -1))
    self->priority = (gint16) priority;
}

void thr_sightings_add_hint (ThrSightings *self, gint32 pid, ThrTime time, gint32 tgid, ThrText name);
void thr_sightings_add_marked_tgid (ThrSightings *self, gint32 pid, ThrTime time, gint32 tgid);

/* Adds a fact that is rare enough to need no boiling down. */
void thr_sightings_add_fact (ThrSightings *self,
                             ThrTaskFactKind kind,
                             gint32 pid,
                             ThrTime time,
                             gint32 other_pid,
                             ThrText name);
