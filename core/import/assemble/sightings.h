/* Boils down one stream's millions of mentions of tasks to a few facts: for as long
 * as a pid keeps turning up under one name, only the first and last time count. */

#pragma once

#include "core/import/assemble/builder-private.h"
#include "core/import/builder.h"

/* One thing that an input says about a pid at some time. Streams are read in
 * parallel and out of step, so facts are collected first and interpreted in order later. */

/* At equal times, facts about one pid are taken in this order. */
typedef enum
{
  THR_FACT_NEW_PROCESS, /* `other_pid` created it */
  THR_FACT_NEW_THREAD,  /* likewise, in its own process */
  THR_FACT_FORKED,      /* likewise, as either; it follows one of the above if those were recorded */
  THR_FACT_SEEN,        /* perhaps with a name and a priority */
  THR_FACT_RENAMED,
  THR_FACT_EXECUTED,      /* so it leads its process; `other_pid` is the thread that called exec */
  THR_FACT_PROCESS,       /* it leads a process with this name and command line, child of `other_pid` */
  THR_FACT_THREAD,        /* `other_pid`, if known, is its tgid */
  THR_FACT_HINT,          /* a name and a tgid that were looked up later, and may be stale */
  THR_FACT_MARKED,        /* it gave `other_pid` as its tgid in a marker, perhaps from a container */
  THR_FACT_REFERRED_TO,   /* some thread has it as its tgid */
  THR_FACT_FALLBACK_NAME, /* for use if there is no other */
  THR_FACT_FREED,
} ThrTaskFactKind;

typedef struct
{
  ThrTime time;
  gint32 pid;
  gint32 other_pid;
  guint32 name; /* these two are ids in the trace's `strings`, or THR_STRING_NONE */
  guint32 command_line;
  guint32 source;
  gint16 priority;
  guint8 kind; /* ThrTaskFactKind */
} ThrTaskFact;

/* In bytes, as an array of them may be half empty. */
#define THR_TASK_FACT_COST (2 * sizeof (ThrTaskFact))

static inline ThrTaskFact
thr_task_fact_make (ThrTaskFactKind kind, const ThrSource *source, ThrTime time, gint32 pid)
{
  return (ThrTaskFact){
    .time = time,
    .pid = pid,
    .other_pid = THR_PID_UNKNOWN,
    .name = THR_STRING_NONE,
    .command_line = THR_STRING_NONE,
    .source = source->index,
    .priority = THR_PRIORITY_UNKNOWN,
    .kind = kind,
  };
}

/* Anything that cannot be a pid becomes THR_PID_UNKNOWN. */
static inline gint32
thr_pid_from_integer (gint64 value)
{
  return value >= 0 && value <= G_MAXINT32 ? (gint32) value : THR_PID_UNKNOWN;
}

/* Whether its `other_pid` is a tgid. */
static inline gboolean
thr_task_fact_gives_tgid (const ThrTaskFact *self)
{
  return self->kind == THR_FACT_THREAD || self->kind == THR_FACT_HINT || self->kind == THR_FACT_MARKED;
}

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
