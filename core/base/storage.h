/* Room for what grows with a trace. It is memory while that can be spared, and then unlinked private
 * files, which are mapped. So a trace that is larger than memory is read like any other. */

#pragma once

#include <glib.h>

/* Opens a file that has no name and that only this user can read. It is in TMPDIR, unless that is
 * itself memory and there is a folder that is not. Returns -1 on failure. */
int thr_scratch_file_open (GError **error);

/* One large zeroed array. It grows without copying.
 * Start from all zeros. */
typedef struct
{
  gpointer data;
  gsize capacity;
  gboolean is_on_disk;
  int fd;
  gboolean wants_huge_pages; /* set this first if it is written at once, while the user waits */
} ThrRegion;

/* Makes room for at least @size bytes, which may move `data`. */
gboolean thr_region_reserve (ThrRegion *self, gsize size, GError **error);
void thr_region_clear (ThrRegion *self);

#define THR_HUGE_PAGE_SIZE ((gsize) 2 << 20)

/* Has the system clear THR_HUGE_PAGE_SIZE bytes at @offset now. Fresh memory costs much of a load, and this
 * way several threads can pay for what one will write. */
void thr_region_populate (const ThrRegion *self, gsize offset);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrRegion, thr_region_clear)

/* Allocates many arrays, which outlive it. Start from all zeros. Threads may share one. */
typedef struct
{
  gint lock;       /* a bit lock, which needs no clearing */
  gsize unchecked; /* bytes taken since it last looked at how many are free */
  gboolean uses_disk;
  struct ThrStoreFile *file; /* that small arrays are cut from */
  gsize file_used;
  GError *error;
} ThrStore;

/* What a store hands out is at most 8-byte aligned, and not cleared. Up to this size it never refuses. */
#define THR_STORE_SURE_SIZE ((gsize) 64 << 10)

/* As g_try_realloc(), but that it must be told @old_size. */
gpointer thr_store_resize (ThrStore *self, gpointer data, gsize old_size, gsize size);

static inline gpointer
thr_store_alloc (ThrStore *self, gsize size)
{
  return thr_store_resize (self, NULL, 0, size);
}

/* Fails once it has run out of room. Work must check this every so often, and stop. */
gboolean thr_store_check (ThrStore *self, GError **error);
void thr_store_clear (ThrStore *self);

/* Frees what any store handed out. @data may be NULL. */
void thr_stored_free (gpointer data);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrStore, thr_store_clear)

/* A growing array in a store. Start from all zeros, and end with thr_stored_free() of its `data`. */
typedef struct
{
  gpointer data;
  guint32 length, capacity;
} ThrArray;

void thr_array_grow (ThrArray *self, gsize item_size, ThrStore *store);

/* Returns the place for one more item. If @store has run out of room, that is the place of the last. */
static inline gpointer
thr_array_add (ThrArray *self, gsize item_size, ThrStore *store)
{
  if (G_UNLIKELY (self->length == self->capacity))
    thr_array_grow (self, item_size, store);
  return (guint8 *) self->data + item_size * self->length++;
}

#define thr_array_push(self, Type, store) (*(Type *) thr_array_add ((self), sizeof (Type), (store)))

/* Empties @self, and returns its items with no spare room. */
gpointer thr_array_steal (ThrArray *self, gsize item_size, ThrStore *store);
