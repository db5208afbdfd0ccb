/* Boils down millions of mentions of tasks to a few facts about each pid. It is shown the rows in time
 * order, and for as long as a pid keeps turning up under one name, only the first and last time count. */

#pragma once

#include "core/base/numbering.h"
#include "core/base/storage.h"
#include "core/import/assemble/builder-private.h"

/* Stand-ins for a pid. */
#define THR_PID_NO_SUBJECT (-2)
#define THR_PID_FIRST_IDLE G_MININT32 /* plus a row's `stream` */

#define THR_FACT_NONE G_MAXUINT32

/* What is known of one pid of one source. Until there are tasks, entries hold the numbers of these. */
typedef struct
{
  /* The mentions that have not become facts yet. If there are none, `first` is G_MAXINT64. */
  ThrTime first, last_named, last;
  guint32 name;
  ThrPackedPriority priority;
  guint8 is_announced; /* a fact has given the name at `first` */

  /* What need not be noted again. */
  guint8 is_marked, is_hinted;
  guint32 hinted_name;
  gint32 hinted_tgid;

  guint32 last_fact; /* which leads to the others */
  ThrTaskId first_task;
} ThrSighting;

typedef struct
{
  ThrAssembly *assembly;
  ThrNumbering numbers; /* by the id of the builder, above the pid */
  ThrSighting *all;
  guint32 length;
  ThrTaskFact *facts;
  guint32 n_facts;
  ThrRegion memory, fact_memory;
} ThrSightings;

/* If memory runs out, it stops the assembly, and from then on makes no sense. */
void thr_sightings_init (ThrSightings *self, ThrAssembly *assembly);
void thr_sightings_clear (ThrSightings *self);

/* Gives the numbers of who logged each of @rows, and of its subject. */
void
thr_sightings_add (ThrSightings *self, const ThrRow *rows, gsize n_rows, guint32 *loggers, guint32 *subjects);

/* Turns what is pending into facts. After that, rows may start from any time again. */
void thr_sightings_close (ThrSightings *self);

/* Closes them, and adds the facts that the builders were given. */
void thr_sightings_finish (ThrSightings *self);

static inline const ThrBuilder *
thr_sightings_get_builder (const ThrSightings *self, guint32 number)
{
  return g_ptr_array_index (self->assembly->builders, self->numbers.keys[number] >> 32);
}

static inline gint32
thr_sightings_get_pid (const ThrSightings *self, guint32 number)
{
  return (gint32) self->numbers.keys[number];
}

/* The number of @pid in the source of the sighting @neighbour. It may be a new one, with no facts. */
guint32 thr_sightings_find_beside (ThrSightings *self, guint32 neighbour, gint32 pid);
