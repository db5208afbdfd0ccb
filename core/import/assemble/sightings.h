/* Boils down millions of mentions of tasks to a few facts about each pid. It is shown the rows in time
 * order, and for as long as a pid keeps turning up under one name, only the first and last time count. */

#pragma once

#include "core/base/numbering.h"
#include "core/base/storage.h"
#include "core/import/assemble/builder-private.h"

#define THR_FACT_NONE G_MAXUINT32

/* How much a mention says: nothing, a priority, or a name. */
#define THR_N_MENTION_KINDS 3

static inline guint
thr_label_get_mention_kind (ThrLabel label)
{
  return (label != THR_LABEL_NONE) + (label < thr_label_make (THR_STRING_NONE, 0));
}

/* What is known of one pid of one source. Until there are tasks, the tables of blocks hold the numbers of
 * these. */
typedef struct
{
  /* By the kind of mention. One with the expected label needs only its time noted. */
  ThrLabel expected[THR_N_MENTION_KINDS];
  guint32 n_entries; /* that it logged */
  ThrTime last[THR_N_MENTION_KINDS];
  guint16 code; /* in the block that is being filled, if it `has_code` */
  guint8 has_code;

  /* The mentions that have not become facts yet. If there are none, `first` is G_MAXINT64. */
  ThrPackedPriority priority;
  guint8 is_announced; /* a fact has given the name at `first` */
  guint8 is_marked;
  ThrTime first;
  guint32 name;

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
  guint32 *coded; /* the numbers that have codes, by code */
  guint32 n_coded;
  ThrRegion memory, fact_memory;
} ThrSightings;

/* If memory runs out, it stops the assembly, and from then on makes no sense. */
void thr_sightings_init (ThrSightings *self, ThrAssembly *assembly);
void thr_sightings_clear (ThrSightings *self);

static inline guint64
thr_sighting_make_key (guint32 builder, gint32 pid)
{
  return (guint64) builder << 32 | (guint32) pid;
}

/* Notes a mention if it says nothing new, and returns its sighting, which has a code. Otherwise it returns
 * NULL, and the row must be given to thr_sightings_take_row(). It takes a copy of the sightings' members,
 * which a loop can keep in registers. */
static inline ThrSighting *
thr_sightings_see_again (const ThrNumbering *numbers,
                         ThrSighting *all,
                         guint64 key,
                         ThrTime time,
                         ThrLabel label)
{
  gsize kind = thr_label_get_mention_kind (label);
  gssize number;

  if (!thr_numbering_peek (numbers, key, &number) || G_UNLIKELY (all[number].expected[kind] != label))
    return NULL;
  all[number].last[kind] = time;
  return &all[number];
}

/* Notes all that a row says. If it is an entry, sets the codes of who logged it and of its subject. */
void
thr_sightings_take_row (ThrSightings *self, const ThrRow *row, guint16 *logger_code, guint16 *subject_code);

/* For the next block. */
void thr_sightings_forget_codes (ThrSightings *self);

/* Turns what is pending into facts, and forgets the counts of entries. All rows can then be shown again. */
void thr_sightings_rewind (ThrSightings *self);

/* Turns what is pending into facts, and adds those that the builders were given. */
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
