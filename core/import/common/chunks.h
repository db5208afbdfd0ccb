/* Reads a long text in chunks of whole records: chunks are parsed on all cores, while
 * those before them are taken up one by one, in order. For every format that is text. */

#pragma once

#include "core/import/common/range.h"

/* A record up to this long is never split between chunks. */
#define THR_TEXT_MAX_RECORD ((gsize) 128 << 10)

typedef struct
{
  /* Whether @line belongs to the lines above it. Called on any thread. */
  gboolean (*continues_record) (ThrText line, gpointer data);

  /* Room for the result of one chunk, which is used over and over. */
  gpointer (*new_result) (void);
  GDestroyNotify free_result;

  /* Called on any thread. @text lasts until @result has been collected. */
  void (*parse) (gpointer result, ThrText text, gpointer data);

  /* Called for one chunk at a time, in order. Its text is at @offset of the input. */
  gboolean (*collect) (gpointer result, guint64 offset, gpointer data, GError **error);
} ThrChunkFuncs;

gboolean thr_text_read_chunks (const ThrTextRange *range,
                               const ThrChunkFuncs *funcs,
                               gpointer data,
                               GCancellable *cancellable,
                               GError **error);
