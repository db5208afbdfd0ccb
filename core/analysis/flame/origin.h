/* The kinds of stack that a trace holds. Each has a unit of its own, so a flame graph is
 * of exactly one. */

#pragma once

#include "core/model/call-tree.h"
#include "core/track/tracks.h"

/* What thr_flame_list_origins() looks for in its tracks. */
#define THR_FLAME_TRACKS (THR_TRACKS_THREAD_STATES | THR_TRACKS_FUNCTIONS | THR_TRACKS_MARKERS)

/* In the order in which they are listed. */
typedef enum
{
  THR_FLAME_FOLDED,    /* one file's ready-made tree */
  THR_FLAME_SAMPLES,   /* of one event, on all kinds of core or on one, by period */
  THR_FLAME_STACKS,    /* stack events, each counting once */
  THR_FLAME_BLOCKED,   /* the stacks of switches, by the time until the task could run again */
  THR_FLAME_FUNCTIONS, /* function_graph's calls, by self time */
  THR_FLAME_MARKERS,   /* marker slices, by self time */
} ThrFlameOriginKind;

typedef struct
{
  ThrFlameOriginKind kind;
  char *name;            /* unique, printable, and the same in every locale */
  char *label;           /* for people */
  gboolean is_time;      /* weights are nanoseconds */
  GPtrArray *types;      /* of samples: a ThrEventType for each kind of core; else NULL */
  const ThrSource *file; /* of folded stacks */
} ThrFlameOrigin;

/* Returns ThrFlameOrigin, with the default first. Those from THR_FLAME_BLOCKED on are listed
 * only if @tracks is not NULL. They point into @trace. */
GPtrArray *thr_flame_list_origins (const ThrTrace *trace, const ThrTracks *tracks);

/* The source called @name, or NULL. "samples" is the first of those, and NULL the first of all. */
const ThrFlameOrigin *thr_flame_find_origin (const GPtrArray *sources, const char *name);

typedef enum
{
  THR_STACK_EVENT_NONE,
  THR_STACK_EVENT_KERNEL,
  THR_STACK_EVENT_USER,
} ThrStackEventKind;

ThrStackEventKind thr_event_type_get_stack_kind (const ThrEventType *type);
