/* Reads a long text in chunks of whole records: chunks are parsed on all cores, while
 * those before them are taken up one by one, in order. For every format that is text. */

#pragma once

#include "core/base/input.h"
#include "core/base/text.h"
#include "core/import/stream-writer.h"

/* A stretch of an input that holds text, too long perhaps to have in memory. */

typedef struct
{
  ThrInput *input;
  guint64 start;
  guint64 end;
} ThrTextRange;

/* From @start to the end of @input, which is borrowed. */
ThrTextRange thr_text_range_make (ThrInput *input, guint64 start);

/* Fills @buffer with up to @size bytes from @offset on, and returns them. */
ThrText thr_text_range_read (const ThrTextRange *self, guint64 offset, gsize size, GString *buffer);

/* Finds the first @needle. Returns FALSE if there is none, or if cancelled. */
gboolean
thr_text_range_find (const ThrTextRange *self, ThrText needle, GCancellable *cancellable, guint64 *offset);

/* The number, from 1, of the line of @input that holds the byte at @offset. */
guint64 thr_text_find_line_number (ThrInput *input, guint64 offset, GCancellable *cancellable);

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

typedef struct _ThrChunkReader ThrChunkReader;

/* All arguments must outlive it. */
ThrChunkReader *thr_chunk_reader_new (const ThrTextRange *range, const ThrChunkFuncs *funcs, gpointer data);
void thr_chunk_reader_free (ThrChunkReader *self);

/* Parses a few more chunks, and collects those before them. */
ThrProducerStatus thr_chunk_reader_step (ThrChunkReader *self, GCancellable *cancellable, GError **error);

/* Fetches the text of entries again after loading, for one thread. It follows several
 * places in a file at once, since time order need not be file order. */

typedef struct _ThrWindowCache ThrWindowCache;

/* @input is borrowed. */
ThrWindowCache *thr_window_cache_new (ThrInput *input);
void thr_window_cache_free (ThrWindowCache *self);

/* @text lasts until the next call. Returns FALSE if the file has lost those bytes. */
gboolean thr_window_cache_read (ThrWindowCache *self, guint64 offset, gsize length, ThrText *text);
