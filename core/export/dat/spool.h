/* Holds many growing runs of bytes on disk until they can be written one after another.
 *
 * It sets room aside as it goes, so that whatever it has accepted can still be copied to
 * a file in the same directory once the disk is full. */

#pragma once

#include "core/base/text.h"

#include <gio/gio.h>

#define THR_SPOOL_BLOCK_SIZE ((gsize) 64 << 10)

typedef struct _ThrSpool ThrSpool;

typedef struct
{
  GArray *blocks; /* guint32: where its whole blocks are in the spool */
  GString *tail;  /* what follows them; append here, and then call thr_spool_store() */
} ThrSpoolRun;

ThrSpool *thr_spool_new (const char *directory, GError **error);
void thr_spool_free (ThrSpool *self);

/* Sets aside @size more bytes, for something that is in memory and will be in the copy. */
gboolean thr_spool_reserve (ThrSpool *self, guint64 size, GError **error);

/* Moves whole blocks from @run's tail to disk. After a failure, the run has lost nothing. */
gboolean thr_spool_store (ThrSpool *self, ThrSpoolRun *run, GError **error);

/* Gives back the room that was set aside. Call it before the copy begins. */
void thr_spool_release (ThrSpool *self);

/* Writes @run to @stream, freeing its place on disk as it goes. */
gboolean thr_spool_copy (ThrSpool *self,
                         const ThrSpoolRun *run,
                         GOutputStream *stream,
                         GCancellable *cancellable,
                         GError **error);

void thr_spool_run_init (ThrSpoolRun *self);
void thr_spool_run_clear (ThrSpoolRun *self);

static inline guint64
thr_spool_run_get_size (const ThrSpoolRun *self)
{
  return (guint64) self->blocks->len * THR_SPOOL_BLOCK_SIZE + self->tail->len;
}
