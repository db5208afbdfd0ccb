/* One row of the graph. A kind of lane is a file in lanes/ that embeds a ThrLane at
 * the start of its own struct, and fills in a ThrLaneClass. */

#pragma once

#include "core/track/activity.h"
#include "core/track/slice-track.h"
#include "ui/graph/frame.h"
#include "ui/hit.h"

#define THR_LANE_MIN_HEIGHT 18
#define THR_LANE_MAX_HEIGHT 4000
#define THR_GROUP_HEIGHT 22
#define THR_LANE_INDENT 26 /* of a lane's name */

/* A lane, and where it is. */
typedef struct
{
  ThrLane *lane;
  int y, height;
  int covered; /* how much of its top is out of sight, once it is placed on screen */
} ThrLaneRow;

/* One line of bars in a lane, along which the keyboard moves. */
typedef struct
{
  int top, height;            /* within the lane */
  const ThrSliceTrack *track; /* NULL unless they are slices */
  guint32 depth;
} ThrStrip;

#define THR_PROBE_REACH 4 /* pixels */

/* A point in a lane. */
typedef struct
{
  const ThrVisibility *visibility;
  ThrTime time;
  const ThrPixelGrid *column; /* the one pixel column that holds `time` */
  ThrTime reach;              /* how far from `time` something thin may be, and still be meant */
  double y;                   /* from the top of the lane */
  int height;                 /* of the lane */
  gboolean sums_up; /* it is for hovering, so a crowded column is summed up rather than picked from */
} ThrProbe;

/* Each function is optional. */
typedef struct
{
  /* Draws in @box, and perhaps a scale to its left, at a cost that follows its pixels
   * and not the events in it. */
  void (*draw) (const ThrLane *self, const ThrFrame *frame, ThrBox box);

  /* In place of `draw`, for a kind whose rows on screen share work. */
  void (*draw_together) (const ThrLaneRow *rows, guint n_rows, const ThrFrame *frame);

  /* For the heading of its collapsed group: adds to each column how busy it is, where 1 is fully. */
  void (*add_activity) (const ThrLane *self, const ThrFrame *frame, double *columns);

  /* Says what is at a point. It runs at each move of the pointer. */
  void (*probe) (const ThrLane *self, const ThrProbe *probe, ThrHit *hit);

  /* The strips of a lane of @height, from the top; FALSE past the last. Without this, the whole
   * lane is one strip. */
  gboolean (*get_strip) (const ThrLane *self, int height, guint index, ThrStrip *strip);

  /* As thr_lane_step(), for the strip that has no track. */
  ThrTime (*step) (const ThrLane *self, const ThrTrace *trace, ThrTime time, int direction);

  /* Frees what the kind added. */
  void (*finalize) (ThrLane *self);
} ThrLaneClass;

struct _ThrLane
{
  const ThrLaneClass *class;

  /* Set by the kind. The title and subtitle are printable; the latter may be NULL. */
  char *key; /* see thr_lane_make_key() */
  char *title, *subtitle;
  ThrTaskId task;      /* whose rules it obeys and whose entries it marks, or THR_TASK_NONE */
  int cpu;             /* likewise a ThrCpuId, or -1 */
  int type;            /* likewise a ThrTypeId, or -1 */
  GArray *of_cpus;     /* ThrCpuId: it leaves the graph with the last of these; may be NULL */
  const ThrTint *tint; /* of a dot before its name, or NULL */
  int note_width;      /* that it draws in, at the right of its name */
  int natural_height;
  int extra_height;            /* that it needs on top of that to show all its rows */
  int title_height;            /* the title is centred in this much of the top; 0 for all of it */
  GPtrArray *children;         /* NULL unless it is a group */
  const ThrActivity *activity; /* of a group of threads or CPUs, or NULL */
  guint capacity;              /* the CPUs that such a group has, or 0 */
  const ThrProcess *process;   /* that a group stands for, or NULL */

  /* Changed only through the ThrLaneModel. */
  ThrLane *parent;
  int height; /* 0 unless the user resized it */
  gboolean shown, pinned, collapsed;
  guint n_hidden;      /* of a group: the shown lanes that rules take away */
  gboolean is_emptied; /* they take them all, and leave the heading */
};

/* Allocates @size zeroed bytes that begin with a ThrLane. Takes @key and @title. */
gpointer thr_lane_new (const ThrLaneClass *class, gsize size, char *key, char *title);
ThrLane *thr_lane_new_group (char *key, char *title);
void thr_lane_free (ThrLane *self);

/* A key names a lane in a way that holds when its file is recorded again:
 * "0/thread/Render Thread#126". What follows the last # is the part that may differ
 * then, so it is left out if @id is negative. @source may be NULL. */
char *thr_lane_make_key (const ThrSource *source, const char *kind, const char *name, gint64 id);

/* The name of @source's file if the trace has several, else NULL. */
char *thr_lane_name_source (const ThrTrace *trace, const ThrSource *source);

/* Returns FALSE if, at @height, the lane has no such strip. */
gboolean thr_lane_get_strip (const ThrLane *self, int height, guint index, ThrStrip *strip);

/* When the first thing on @strip after @time starts or, if @direction is negative, the last
 * before it. THR_TIME_NONE if there is none. */
ThrTime thr_lane_step (const ThrLane *self,
                       const ThrStrip *strip,
                       const ThrTrace *trace,
                       ThrTime time,
                       int direction);

/* What the heading of a group says of its lanes, or NULL. */
char *thr_lane_summarize_group (const ThrLane *self);

/* Where in its header the name of @self is centred. That stays in sight as the lane scrolls away. */
ThrBox thr_row_get_title_box (const ThrLaneRow *self, const ThrTimeAxis *axis);

static inline gboolean
thr_lane_is_group (const ThrLane *self)
{
  return self->children != NULL;
}

static inline ThrBox
thr_row_get_box (const ThrLaneRow *self, const ThrTimeAxis *axis)
{
  return (ThrBox){ axis->left, self->y, axis->width, self->height };
}

/* Whether a rule takes what @self shows out of the graph. */
gboolean thr_lane_is_hidden (const ThrLane *self, const ThrVisibility *visibility);

/* Makes @self one of the lanes that come and go with @cpu. */
void thr_lane_add_cpu (ThrLane *self, ThrCpuId cpu);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrLane, thr_lane_free)
