/* What is at a point of a lane. Hovering shows it on a card; clicking selects it,
 * and shows the same facts in the details pane. */

#pragma once

#include "core/analysis/explain/subject.h"

#define THR_TIME_NONE G_MININT64

typedef struct _ThrLane ThrLane;

typedef struct
{
  const char *label; /* static */
  char *value;       /* printable */
  ThrTime time;      /* where it leads when clicked, or THR_TIME_NONE */
  ThrEntryId entry;  /* likewise, or THR_ENTRY_NONE */
  ThrSliceRef slice; /* that begins with that entry, unless its `track` is NULL */
} ThrHitFact;

typedef struct
{
  ThrLane *lane;  /* for the graph alone; it may be gone */
  char *title;    /* printable; NULL if nothing is there */
  char *subtitle; /* may be NULL */
  GArray *facts;  /* ThrHitFact */
  ThrTimeUnit time_unit;

  ThrEntryId entry;        /* the event that a click selects, or THR_ENTRY_NONE for the nearest */
  ThrEntryId nearby_entry; /* a tick beside a bar, for the card to name; or THR_ENTRY_NONE */
  ThrTaskId task;          /* whom the context menu is about, or THR_TASK_NONE */

  /* The bar that is there, if `height` is not 0. `top` counts from the lane's. */
  ThrTime start, end;
  double top, height;
  int lane_height;   /* for which those two hold */
  ThrSliceRef slice; /* its `track` is NULL for a state or a run */
  GArray *flows;     /* of that slice, once thr_hit_list_flows() has found them */

  /* The point of a plot that is there, if `has_point`. */
  gboolean has_point;
  double point_y;

  /* The wake-up that led to the bar, or THR_ENTRY_NONE, and where its arrow ends. */
  ThrEntryId wake_entry;
  ThrTaskId waker; /* THR_TASK_NONE if it was an interrupt */
  ThrTime wake_target;

  gboolean is_summary; /* of all that is in a crowded pixel */
  gboolean is_on_path; /* a step of the explanation that was last opened */
} ThrHit;

ThrHit *thr_hit_new (ThrLane *lane, ThrTimeUnit time_unit);
ThrHit *thr_hit_ref (ThrHit *self);
void thr_hit_unref (ThrHit *self);

static inline gboolean
thr_hit_has_bar (const ThrHit *self)
{
  return self->height > 0;
}

/* Takes @value. The result lasts until the next fact is added. */
ThrHitFact *thr_hit_add_fact (ThrHit *self, const char *label, char *value);
void thr_hit_add_time (ThrHit *self, const char *label, ThrTime time);

/* Names the event @entry, unless that is THR_ENTRY_NONE. */
void thr_hit_add_event (ThrHit *self, const char *label, const ThrTrace *trace, ThrEntryId entry);

/* Also adds the facts of its duration, start and end. An open bar has no end in the trace. */
void thr_hit_set_bar (ThrHit *self, ThrTime start, ThrTime end, gboolean is_open, double top, double height);

/* Makes it a summary of the pixel of @duration in the lane @name, for facts to be added to. */
void thr_hit_begin_summary (ThrHit *self, const char *name, ThrTime duration);

/* Makes it a hit on the event @entry. */
void thr_hit_set_entry (ThrHit *self, ThrTrace *trace, ThrEntryId entry);

/* Fills @subject if there is a bar that is a thread's doing. @tracks may be NULL. */
gboolean thr_hit_get_subject (const ThrHit *self, const ThrTracks *tracks, ThrSubject *subject);

/* The ThrFlow of its slice, or NULL if it has no slice or @tracks is NULL. Only the first call looks for
 * them. */
const GArray *thr_hit_list_flows (const ThrHit *self, const ThrTracks *tracks);

/* "name pid", with the name that @task had at @time. */
char *thr_hit_name_task (const ThrTask *task, ThrTime time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrHit, thr_hit_unref)
