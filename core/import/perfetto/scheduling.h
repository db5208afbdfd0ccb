/* Switches and wake-ups, which are most of a trace. Compact or not, each is kept in its
 * entry's locator alone, as ids of the few distinct things that such events say of tasks. */

#pragma once

#include "core/import/perfetto/event-table.h"
#include "core/import/perfetto/wire.h"
#include "core/model/record.h"

/* Twice what the kernel allows. A longer name is cut. */
#define THR_PERFETTO_NAME_SIZE 32

/* What one event says of one task. Names are padded with NULs. */
typedef struct
{
  gint32 pid;
  gint32 priority;
  gint64 leave_state; /* of the task that this one replaces, as in a compact switch */
  char name[THR_PERFETTO_NAME_SIZE];
} ThrPerfettoMention;

/* Records. What may be unknown comes last, and is left out of the record's size. */

typedef struct
{
  ThrPerfettoMention next;
  ThrPerfettoMention previous;
} ThrPerfettoSwitch;

typedef struct
{
  gint16 target_cpu;
  guint8 flags;
  guint8 success : 1;
  guint8 has_flags : 1;
  guint8 has_success : 1;
} ThrPerfettoWakeupDetails;

typedef struct
{
  ThrPerfettoMention task;
  ThrPerfettoWakeupDetails details;
  guint32 success;
} ThrPerfettoWakeup;

typedef union
{
  ThrPerfettoSwitch as_switch;
  ThrPerfettoWakeup as_wakeup;
} ThrPerfettoSchedulingRecord;

/* Gives @type its fields if it is a switch or a wake-up. Returns its layout. */
ThrPerfettoLayout thr_perfetto_scheduling_add_fields (ThrEventType *type);

/* The mentions of one CPU. */
typedef struct _ThrPerfettoMentions ThrPerfettoMentions;

#define THR_PERFETTO_MENTION_NONE G_MAXUINT32

ThrPerfettoMentions *thr_perfetto_mentions_new (void);
void thr_perfetto_mentions_free (ThrPerfettoMentions *self);

guint32 thr_perfetto_mentions_add (ThrPerfettoMentions *self,
                                   gint32 pid,
                                   gint32 priority,
                                   gint64 leave_state,
                                   ThrText name);

/* About how much memory they take. */
gsize thr_perfetto_mentions_get_size (const ThrPerfettoMentions *self);

/* It lasts until the next is added. */
const ThrPerfettoMention *thr_perfetto_mentions_get (const ThrPerfettoMentions *self, guint32 id);

/* @previous may be THR_PERFETTO_MENTION_NONE. */
static inline guint64
thr_perfetto_switch_make_locator (guint32 previous, guint32 next)
{
  return (guint64) previous << 32 | next;
}

static inline guint32
thr_perfetto_switch_get_next (guint64 locator)
{
  return (guint32) locator;
}

static inline guint32
thr_perfetto_switch_get_previous (guint64 locator)
{
  return locator >> 32;
}

static inline guint64
thr_perfetto_wakeup_make_locator (guint32 task, ThrPerfettoWakeupDetails details)
{
  G_STATIC_ASSERT (sizeof details == sizeof (guint32));

  return (guint64) thr_load_u32 (&details, FALSE) << 32 | task;
}

/* Makes the locator of an event's full message. FALSE if that is damaged. */
gboolean thr_perfetto_scheduling_store (ThrPerfettoMentions *mentions,
                                        ThrPerfettoLayout layout,
                                        ThrText message,
                                        guint64 *locator);

/* Spells out a locator in @space, and points @record, which has its type, to that. */
void thr_perfetto_scheduling_read (const ThrPerfettoMentions *mentions,
                                   guint64 locator,
                                   ThrPerfettoSchedulingRecord *space,
                                   ThrRecord *record);
