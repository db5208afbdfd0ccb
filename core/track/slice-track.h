/* Named intervals of one kind and one owner, in rows by depth. Within a row they
 * are in time order and do not overlap. */

#pragma once

#include "core/model/app-event.h"
#include "core/track/owner.h"
#include "core/track/usage.h"

#define THR_SLICE_NONE G_MAXUINT32

/* Where a track is drawn. An owner's tracks are sorted by this first. */
typedef enum
{
  THR_IN_CPU_LANE,    /* over the runs of the CPU that owns it */
  THR_IN_THREAD_LANE, /* under the states of its thread; its CPU owns it if the thread is not known */
  THR_IN_OWN_LANE,
} ThrTrackPlacement;

/* A kind of slice track. Lanes, statistics, comparisons and the command line go by this description,
 * so a tracker can bring a kind of its own. One tracker makes all the tracks of a class. */
typedef struct ThrTrackClass ThrTrackClass;
struct ThrTrackClass
{
  const char *key;      /* in the keys of lanes, which workspaces hold */
  const char *category; /* for scripts; several classes may share one */
  const char *label;    /* untranslated: what one slice is called */
  ThrTrackPlacement placement;
  guint rank; /* orders the classes, of which no two have the same */

  gboolean nests;             /* a row is a depth, and not just a free place */
  gboolean is_flags;          /* it has only instants, which stand for their events, and count as no slices */
  gboolean is_annotation;     /* a program wrote it, rather than the kernel */
  gboolean has_own_depths;    /* a slice is nested in those of its own kin, and not in the row above */
  gboolean is_incidental;     /* having such slices does not make a thread worth showing */
  gboolean has_own_times;     /* its slices need not start and end when their events were logged */
  gboolean has_arguments;     /* the fields of a slice's events are its arguments */
  gboolean is_preemptible;    /* a slice is split into one for each run of its task */
  gboolean obeys_event_rules; /* a slice is not drawn if its first event has no tick */
  const ThrTrackClass *interrupted_by; /* the class, of the same owner, whose time is not its own; or NULL */
};

/* The kinds that kernel events give. */
extern const ThrTrackClass thr_irq_track, thr_softirq_track, thr_syscall_track, thr_function_track;
extern const ThrTrackClass thr_work_track, thr_reclaim_track, thr_lock_track, thr_block_track;

/* What took a CPU from timerlat, osnoise or hwlat. Each kind of noise has a row. */
extern const ThrTrackClass thr_noise_track;

/* Such as "NET_RX"; NULL if there is no such softirq. */
const char *thr_softirq_get_name (gint64 vector);

/* The kinds that trace_marker writes give: plain text, a thread's atrace slices, and a process's. */
extern const ThrTrackClass thr_flag_track, thr_marker_track, thr_async_track;

/* The slices that a program recorded of itself: those of a thread, and any others. */
extern const ThrTrackClass thr_app_track, thr_app_async_track;

/* Android's. A line of the log is a flag. */
extern const ThrTrackClass thr_binder_track, thr_log_track, thr_expected_frame_track, thr_actual_frame_track;

/* The slice of a thread that waits for an answer. */
#define THR_BINDER_CALL "binder transaction"

/* What a slice's colour says, where it says more than which name it has. */
typedef enum
{
  THR_TONE_NONE,
  THR_TONE_QUIET,
  THR_TONE_GOOD,
  THR_TONE_FAIR,
  THR_TONE_NOTE,
  THR_TONE_WARNING,
  THR_TONE_BAD,
} ThrTone;

static inline ThrTone
thr_tone_from_log_priority (ThrLogPriority priority)
{
  if (priority >= THR_LOG_WARNING)
    return priority == THR_LOG_WARNING ? THR_TONE_WARNING : THR_TONE_BAD;
  return priority == THR_LOG_VERBOSE || priority == THR_LOG_DEBUG ? THR_TONE_QUIET : THR_TONE_NONE;
}

typedef enum
{
  THR_SLICE_CLOSED,
  THR_SLICE_OPEN, /* it never ends, and `end` is that of the trace */
  THR_SLICE_CUT,  /* its end is missing, and `end` is the last time that it could be seen */
} ThrSliceEnding;

/* One slice, unpacked. */
typedef struct
{
  const char *name; /* printable; lasts as long as the track */
  guint32 name_id;  /* its place in the track's `names` */
  ThrTime start, end;
  ThrSliceEnding ending;
  ThrEntryId start_entry;
  ThrEntryId end_entry; /* THR_ENTRY_NONE unless it is closed */
  guint32 depth;        /* how many it is nested in, which need not be its row */
} ThrSlice;

/* As stored. Use thr_slice_track_get(). */
typedef struct
{
  ThrEntryId start, end;
  guint32 name_id : 30;
  guint32 ending : 2;
} ThrPackedSlice;

typedef struct
{
  guint32 length;
  ThrPackedSlice *slices;
  ThrTime *times;      /* the start and end of each, or NULL if they are those of its entries */
  ThrUsageTree *usage; /* may be NULL */
  guint32 *depths;     /* if its class has its own */
} ThrSliceRow;

typedef struct ThrSliceTrack ThrSliceTrack;
struct ThrSliceTrack
{
  const ThrTrace *trace;
  const ThrTrackClass *class;
  ThrOwner owner;
  const ThrSliceTrack *parent; /* the nearest track above it that has slices, or NULL */
  char *name; /* printable, as "parent / child" if it has a parent; NULL unless it has its own lane */
  ThrStringPool *names;  /* of slices; shared with other tracks of its class */
  GArray *tones;         /* guint8 by the id of a name, as far as any has one; shared likewise */
  guint own_name_offset; /* of what `name` adds to its parent's */
  guint rank;            /* among its owner's of its class, before their names count */
  guint32 n_slices;
  guint32 n_rows; /* at least 1, and there may be thousands */
  ThrSliceRow *rows;
};

void thr_slice_track_free (ThrSliceTrack *self);

ThrSlice thr_slice_track_get (const ThrSliceTrack *self, guint32 depth, guint32 index);

static inline ThrTone
thr_slice_track_get_tone (const ThrSliceTrack *self, guint32 name_id)
{
  return self->tones != NULL && name_id < self->tones->len ? g_array_index (self->tones, guint8, name_id)
                                                           : THR_TONE_NONE;
}

#define THR_SLICE_LOOKAHEAD 16

/* For a loop over a row, whose entries are far apart: fetches the times of a slice some way after @index. */
static inline void
thr_slice_track_look_ahead (const ThrSliceTrack *self, guint32 depth, guint32 index)
{
  const ThrSliceRow *row = &self->rows[depth];

  if (row->length - index > THR_SLICE_LOOKAHEAD && row->times == NULL)
    {
      thr_trace_prefetch_entry_time (self->trace, row->slices[index + THR_SLICE_LOOKAHEAD].start);
      thr_trace_prefetch_entry_time (self->trace, row->slices[index + THR_SLICE_LOOKAHEAD].end);
    }
}

/* The slices at @depth, whose holders are the ids of their names. */
ThrIntervals thr_slice_track_get_intervals (const ThrSliceTrack *self, guint32 depth);

/* Gives its rows their trees, which makes it quick to draw. Call it before the track is shared. */
void thr_slice_track_index (ThrSliceTrack *self, ThrStore *store);

/* Whether @slice continues the one before it, as its task has come back to the CPU. */
static inline gboolean
thr_slice_track_is_resumed (const ThrSliceTrack *self, const ThrSlice *slice)
{
  return self->class->is_preemptible
         && thr_trace_get_entry_type (self->trace, slice->start_entry)->role == THR_ROLE_SWITCH;
}

/* The number of slices at @depth that start before @time. It is at least @known, and
 * the closer to that, the quicker this is. */
guint32 thr_slice_track_count_before (const ThrSliceTrack *self, guint32 depth, ThrTime time, guint32 known);

/* Likewise, of those whose first entry is before @entry. */
guint32 thr_slice_track_count_before_entry (const ThrSliceTrack *self,
                                            guint32 depth,
                                            ThrEntryId entry,
                                            guint32 known);

/* The slice at @depth that covers @time, else the closest that comes within
 * @tolerance of it, else THR_SLICE_NONE. */
guint32 thr_slice_track_find (const ThrSliceTrack *self, guint32 depth, ThrTime time, ThrTime tolerance);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrSliceTrack, thr_slice_track_free)

/* Whether its slices are what the code of a thread says that it is doing. */
static inline gboolean
thr_track_class_is_code (const ThrTrackClass *self)
{
  return self->is_annotation && self->nests;
}

/* One slice of one track. */
typedef struct
{
  const ThrSliceTrack *track;
  guint32 depth, index;
} ThrSliceRef;

static inline ThrSlice
thr_slice_ref_get (ThrSliceRef self)
{
  return thr_slice_track_get (self.track, self.depth, self.index);
}

static inline gboolean
thr_slice_ref_equal (ThrSliceRef a, ThrSliceRef b)
{
  return a.track == b.track && a.depth == b.depth && a.index == b.index;
}

/* The innermost slice that lasts at least from @from to @to. Its `track` is NULL if there is none, or if
 * @self is NULL. */
ThrSliceRef thr_slice_track_find_around (const ThrSliceTrack *self, ThrTime from, ThrTime to);

/* The first slice at @depth that may reach past @time. */
static inline guint32
thr_slice_track_skip_to (const ThrSliceTrack *self, guint32 depth, ThrTime time)
{
  guint32 n_started = thr_slice_track_count_before (self, depth, time, 0);

  return n_started > 0 ? n_started - 1 : 0;
}

/* One slice led to another, as a request does to its handling. */
typedef struct
{
  ThrSliceRef from, to;
  ThrTime start; /* of `from`; set as the flows of all trackers are put in order */
} ThrFlow;

/* Visits the slices of many tracks in one order: by start, and outer first. It needs
 * memory for their rows, but not for their slices. */

typedef struct _ThrSliceCursor ThrSliceCursor;

typedef struct
{
  const ThrSliceTrack *track;
  guint32 depth;
  guint32 index;
  ThrSlice slice;
} ThrSlicePlace;

ThrSliceCursor *thr_slice_cursor_new (void);
void thr_slice_cursor_free (ThrSliceCursor *self);

/* @track must outlive the cursor. */
void thr_slice_cursor_add_track (ThrSliceCursor *self, const ThrSliceTrack *track);

/* Likewise, but of the slices in each row that start before @time, only the last. */
void thr_slice_cursor_add_track_from (ThrSliceCursor *self, const ThrSliceTrack *track, ThrTime time);

/* Returns FALSE after the last. */
gboolean thr_slice_cursor_next (ThrSliceCursor *self, ThrSlicePlace *place);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrSliceCursor, thr_slice_cursor_free)
