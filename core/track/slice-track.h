/* Named intervals of one kind and one owner, in rows by depth. Within a row they
 * are in time order and do not overlap. */

#pragma once

#include "core/track/owner.h"

#define THR_SLICE_NONE G_MAXUINT32

/* In the order in which an owner's tracks are sorted. Where the input does not say which
 * thread logged an event, its CPU owns the slice. */
typedef enum
{
  THR_SLICE_IRQ,      /* a CPU's */
  THR_SLICE_SOFTIRQ,  /* a CPU's */
  THR_SLICE_FLAG,     /* a thread's plain markers: instants named after their event type */
  THR_SLICE_MARKER,   /* a thread's nested atrace slices and instants */
  THR_SLICE_SYSCALL,  /* a thread's */
  THR_SLICE_FUNCTION, /* a thread's */
  THR_SLICE_ASYNC,    /* a process's atrace slices; a row is only a free place, not a nesting */
} ThrSliceKind;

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
  ThrTime *times; /* the start and end of each, or NULL if they are those of its entries */
} ThrSliceRow;

typedef struct
{
  const ThrTrace *trace;
  ThrSliceKind kind;
  ThrOwner owner;
  char *name;       /* printable; NULL unless the kind is THR_SLICE_ASYNC */
  GPtrArray *names; /* of slices; shared with other tracks of its kind */
  guint32 n_slices;
  guint32 n_rows; /* at least 1, and there may be thousands */
  ThrSliceRow *rows;
} ThrSliceTrack;

void thr_slice_track_free (ThrSliceTrack *self);

ThrSlice thr_slice_track_get (const ThrSliceTrack *self, guint32 depth, guint32 index);

/* Whether @slice continues the one before it: a softirq has one for each run of its task. */
static inline gboolean
thr_slice_track_is_resumed (const ThrSliceTrack *self, const ThrSlice *slice)
{
  return self->kind == THR_SLICE_SOFTIRQ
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

/* "irq", "softirq", "marker", "syscall" or "function"; the same in every locale. */
const char *thr_slice_kind_get_category (ThrSliceKind kind);

/* Translated: "System call". */
const char *thr_slice_kind_get_label (ThrSliceKind kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrSliceTrack, thr_slice_track_free)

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
