/* Collects the slices of one track. Entries are given in order. */

#pragma once

#include "core/track/slice-track.h"

typedef struct ThrSliceBuilder ThrSliceBuilder;
struct ThrSliceBuilder
{
  const ThrTrace *trace;
  ThrStore *store;
  const ThrTrackClass *class;
  ThrOwner owner;
  char *name;
  GPtrArray *rows;          /* by depth; NULL until one is used */
  GArray *stack;            /* the depths at which nested slices are open, rising */
  ThrEntryId last_entry;    /* the last that began or ended a slice */
  gboolean has_rough_times; /* so that finishing it must make its calls nest */
  guint rank;               /* for its track */

  /* For tracker.c. */
  gboolean is_watched;
  const ThrSliceBuilder *parent;
  guint own_name_offset;
  ThrSliceTrack *track; /* once it is finished */
};

/* Takes @name, which may be NULL. */
ThrSliceBuilder *thr_slice_builder_new (const ThrTrace *trace,
                                        const ThrTrackClass *class,
                                        const ThrOwner *owner,
                                        char *name,
                                        ThrStore *store);
void thr_slice_builder_free (ThrSliceBuilder *self);

/* Moves the slices to a track, which shares @names, and leaves out rows that were never
 * used. Returns NULL if there are none. */
ThrSliceTrack *thr_slice_builder_finish (ThrSliceBuilder *self, ThrStringPool *names);

/* A slice of a track that is still being built. */
typedef struct
{
  const ThrSliceBuilder *builder;
  guint32 depth, index;
} ThrSliceHandle;

/* Of the last slice at @depth, which must have one. */
ThrSliceHandle thr_slice_builder_get_handle (const ThrSliceBuilder *self, guint32 depth);

/* Once its builder has been finished, and before that is freed. */
ThrSliceRef thr_slice_handle_resolve (ThrSliceHandle self);

/* Rows, for slices that do not nest. */

/* The last slice at @depth is not open. */
void thr_slice_builder_open (ThrSliceBuilder *self, guint32 depth, guint32 name_id, ThrEntryId entry);

/* For a class with times of its own: adds all of @slice, which starts no earlier than the last at @depth
 * ends. */
void thr_slice_builder_add (ThrSliceBuilder *self, guint32 depth, const ThrSlice *slice);

/* Ends the last slice at @depth, or moves its end. */
void thr_slice_builder_close (ThrSliceBuilder *self, guint32 depth, ThrSliceEnding ending, ThrEntryId entry);

/* Gives the open slice at @depth another name and first entry. */
void thr_slice_builder_restart (ThrSliceBuilder *self, guint32 depth, guint32 name_id, ThrEntryId entry);

/* Renames the slice at @depth whose first entry is @entry, if there is one. */
void thr_slice_builder_rename (ThrSliceBuilder *self, guint32 depth, ThrEntryId entry, guint32 name_id);

/* The last slice at @depth, or NULL. */
const ThrPackedSlice *thr_slice_builder_get_last (const ThrSliceBuilder *self, guint32 depth);

/* Of the last slice at @depth, if its class has times of its own; both 0 if there is none. */
void thr_slice_builder_get_times (const ThrSliceBuilder *self, guint32 depth, ThrTime *start, ThrTime *end);

/* Gives it other times, as much later as it takes not to overlap the one before. Any
 * @start will do, and any @duration from 0 to THR_TIME_MAX. */
void thr_slice_builder_set_times (ThrSliceBuilder *self, guint32 depth, ThrTime start, ThrTime duration);

/* The stack, for slices that nest. */

/* One more than the depth of the innermost open slice, or 0 if none is open. */
static inline guint32
thr_slice_builder_get_depth (const ThrSliceBuilder *self)
{
  return self->stack->len > 0 ? g_array_index (self->stack, guint32, self->stack->len - 1) + 1 : 0;
}

/* Opens a slice within the innermost, or at @depth, which is no less than that. */
void thr_slice_builder_push (ThrSliceBuilder *self, guint32 name_id, ThrEntryId entry);
void thr_slice_builder_push_at (ThrSliceBuilder *self, guint32 depth, guint32 name_id, ThrEntryId entry);

/* Closes the innermost open slice, if there is one. */
void thr_slice_builder_pop (ThrSliceBuilder *self, ThrEntryId entry);

/* Ends the open slices at @depth and deeper as THR_SLICE_CUT. */
void thr_slice_builder_cut (ThrSliceBuilder *self, guint32 depth, ThrEntryId entry);
