/* Finds the borders of chunks, and parses one batch while the last is collected. */

#include "core/import/lines/chunks.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/import/lines/lexer.h"

/* Reads and searches a stretch of an input. */

#define STEP ((gsize) 64 << 10)

ThrTextRange
thr_text_range_make (ThrInput *input, guint64 start)
{
  guint64 size = thr_input_get_size (input);

  return (ThrTextRange){ input, MIN (start, size), size };
}

ThrText
thr_text_range_read (const ThrTextRange *self, guint64 offset, gsize size, GString *buffer)
{
  g_string_set_size (buffer, offset < self->end ? MIN (size, self->end - offset) : 0);
  g_string_truncate (buffer, thr_input_read (self->input, offset, buffer->str, buffer->len));
  return (ThrText){ buffer->str, buffer->len };
}

gboolean
thr_text_range_find (const ThrTextRange *self, ThrText needle, GCancellable *cancellable, guint64 *offset)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  guint64 position = self->start;

  /* Steps start small, so that finding many near needles does not read the file many times over. */
  for (gsize step = 256; position < self->end && !g_cancellable_is_cancelled (cancellable);
       step = MIN (2 * step, STEP))
    {
      ThrText text = thr_text_range_read (self, position, step + needle.length, buffer);
      ThrText before;

      if (thr_lex_past (&text, needle, &before))
        {
          *offset = position + before.length;
          return TRUE;
        }
      position += step;
    }
  return FALSE;
}

guint64
thr_text_find_line_number (ThrInput *input, guint64 offset, GCancellable *cancellable)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  ThrTextRange above = { input, 0, offset };
  guint64 number = 1;

  for (guint64 position = 0; position < offset && !g_cancellable_is_cancelled (cancellable); position += STEP)
    {
      ThrText text = thr_text_range_read (&above, position, STEP, buffer);

      while (thr_lex_past (&text, THR_TEXT ("\n"), NULL))
        number++;
    }
  return number;
}

#define CHUNK_SIZE (2 * THR_TEXT_MAX_RECORD)
#define BATCH_LENGTH 16
#define USUAL_RECORD_LIMIT 2048

/* A chunk of the shortest lines takes nearly this much, once it is parsed. */
#define MAX_CHUNK_COST ((guint64) 64 * CHUNK_SIZE)

typedef struct
{
  GString *text;
  guint64 offset;
  gpointer result;
} Chunk;

typedef struct
{
  Chunk chunks[BATCH_LENGTH];
  gsize length;
  guint64 start;
} Batch;

typedef struct _ThrChunkReader
{
  const ThrTextRange *range;
  const ThrChunkFuncs *funcs;
  gpointer data;
  guint64 n_chunks, n_started, batch_length;
  Batch batches[2];
  Batch *parsing;
  Batch *collecting;
  GError *error;
} Reader;

/* Looks for a line that begins a record among the whole lines of @window, but for the first. */
static gboolean
find_record (const Reader *self, ThrText window, gsize *distance)
{
  ThrText rest = window;

  thr_lex_line (&rest);
  for (;;)
    {
      ThrText line = thr_lex_line (&rest);

      if (rest.length == 0)
        return FALSE;
      if (!self->funcs->continues_record (line, self->data))
        {
          *distance = line.data - window.data;
          return TRUE;
        }
    }
}

/* The chunks on both sides of a border work it out for themselves, and agree. */
static guint64
find_border (const Reader *self, guint64 offset, GString *buffer)
{
  ThrText window;
  gsize distance;

  if (offset == self->range->start || offset >= self->range->end)
    return MIN (offset, self->range->end);

  if (find_record (self, thr_text_range_read (self->range, offset, USUAL_RECORD_LIMIT, buffer), &distance))
    return offset + distance;

  window = thr_text_range_read (self->range, offset, CHUNK_SIZE, buffer);
  if (find_record (self, window, &distance))
    return offset + distance;

  /* The record runs to the end of the text, or else is too long and is split after a line. */
  distance = window.length;
  if (offset + distance < self->range->end)
    {
      const char *newline = memrchr (window.data, '\n', window.length);

      if (newline != NULL)
        distance = newline + 1 - window.data;
    }
  return offset + distance;
}

static void
parse_chunk (const Reader *self, Chunk *chunk, guint64 start)
{
  guint64 end;

  if (chunk->text == NULL)
    {
      chunk->text = g_string_new (NULL);
      chunk->result = self->funcs->new_result ();
    }

  chunk->offset = find_border (self, start, chunk->text);
  end = find_border (self, start + CHUNK_SIZE, chunk->text);
  self->funcs->parse (chunk->result,
                      thr_text_range_read (self->range, chunk->offset, end - chunk->offset, chunk->text),
                      self->data);
}

/* The first piece is the long one: it collects the whole batch before. */
static void
run_piece (gsize piece, guint worker, gpointer data)
{
  Reader *self = data;

  if (piece > 0)
    {
      parse_chunk (self, &self->parsing->chunks[piece - 1], self->parsing->start + (piece - 1) * CHUNK_SIZE);
      return;
    }

  for (gsize i = 0; i < self->collecting->length; i++)
    {
      const Chunk *chunk = &self->collecting->chunks[i];

      if (!self->funcs->collect (chunk->result, chunk->offset, self->data, &self->error))
        return;
    }
}

static void
clear_batch (Batch *batch, const ThrChunkFuncs *funcs)
{
  for (gsize i = 0; i < BATCH_LENGTH; i++)
    if (batch->chunks[i].text != NULL)
      {
        g_string_free (batch->chunks[i].text, TRUE);
        funcs->free_result (batch->chunks[i].result);
      }
}

/* Two batches are held at once, and may take half of the free memory. */
static guint64
choose_batch_length (void)
{
  guint64 length = thr_memory_get_available () / (4 * MAX_CHUNK_COST);

  return CLAMP (length, 1, BATCH_LENGTH);
}

ThrChunkReader *
thr_chunk_reader_new (const ThrTextRange *range, const ThrChunkFuncs *funcs, gpointer data)
{
  Reader *self = g_new0 (Reader, 1);

  self->range = range;
  self->funcs = funcs;
  self->data = data;
  self->n_chunks = (range->end - range->start + CHUNK_SIZE - 1) / CHUNK_SIZE;
  self->batch_length = self->n_chunks > 1 ? choose_batch_length () : 1;
  self->parsing = &self->batches[0];
  self->collecting = &self->batches[1];
  return self;
}

void
thr_chunk_reader_free (ThrChunkReader *self)
{
  clear_batch (&self->batches[0], self->funcs);
  clear_batch (&self->batches[1], self->funcs);
  g_free (self);
}

ThrProducerStatus
thr_chunk_reader_step (ThrChunkReader *self, GCancellable *cancellable, GError **error)
{
  Batch *parsed = self->parsing;

  self->parsing = self->collecting;
  self->collecting = parsed;
  self->parsing->start = self->range->start + self->n_started * CHUNK_SIZE;
  self->parsing->length = MIN (self->n_chunks - self->n_started, self->batch_length);
  self->n_started += self->parsing->length;
  thr_parallel_for (1 + self->parsing->length, run_piece, self, cancellable, NULL);

  if (self->error != NULL)
    g_propagate_error (error, g_steal_pointer (&self->error));
  else if (!g_cancellable_set_error_if_cancelled (cancellable, error))
    return self->parsing->length > 0 ? THR_PRODUCER_MORE : THR_PRODUCER_DONE;
  return THR_PRODUCER_FAILED;
}

/* A few windows on a file, which grow once they are read in order. */

#define N_WINDOWS 64
#define JUMP_SIZE ((gsize) 4 << 10)
#define STREAMING_SIZE ((gsize) 64 << 10)
#define MAX_KEPT_SIZE ((gsize) 512 << 10)

/* Events that share a microsecond can be a few lines out of file order. */
#define LOOK_BEHIND 1024

typedef struct
{
  guint64 offset;
  GString *text;
} Window;

struct _ThrWindowCache
{
  ThrTextRange range;
  Window windows[N_WINDOWS];
  Window *current;
  guint64 n_jumps;
};

ThrWindowCache *
thr_window_cache_new (ThrInput *input)
{
  ThrWindowCache *self = g_new0 (ThrWindowCache, 1);

  self->range = thr_text_range_make (input, 0);
  return self;
}

void
thr_window_cache_free (ThrWindowCache *self)
{
  for (guint i = 0; i < MIN (self->n_jumps, N_WINDOWS); i++)
    g_string_free (self->windows[i].text, TRUE);
  g_free (self);
}

static gboolean
holds (const Window *window, guint64 offset, gsize length)
{
  return offset >= window->offset && offset + length <= window->offset + window->text->len;
}

static Window *
load (ThrWindowCache *self, Window *window, guint64 offset, gsize size)
{
  if (window->text == NULL)
    window->text = g_string_new (NULL);
  window->offset = offset - MIN (offset, LOOK_BEHIND);
  thr_text_range_read (&self->range, window->offset, LOOK_BEHIND + size, window->text);
  return window;
}

static Window *
find_window (ThrWindowCache *self, guint64 offset, gsize length)
{
  Window *just_before = NULL;

  for (guint i = 0; i < MIN (self->n_jumps, N_WINDOWS); i++)
    {
      Window *window = &self->windows[i];

      if (holds (window, offset, length))
        return window;
      if (offset - window->offset < window->text->len + JUMP_SIZE)
        just_before = window;
    }

  if (just_before != NULL)
    return load (self, just_before, offset, MAX (length, STREAMING_SIZE));
  return load (self, &self->windows[self->n_jumps++ % N_WINDOWS], offset, MAX (length, JUMP_SIZE));
}

static void
empty_if_large (Window *window)
{
  if (window != NULL && window->text->len > MAX_KEPT_SIZE)
    {
      g_string_free (window->text, TRUE);
      window->text = g_string_new (NULL);
    }
}

gboolean
thr_window_cache_read (ThrWindowCache *self, guint64 offset, gsize length, ThrText *text)
{
  if (self->current == NULL || !holds (self->current, offset, length))
    {
      empty_if_large (self->current);
      self->current = find_window (self, offset, length);
    }
  if (!holds (self->current, offset, length))
    return FALSE;

  *text = (ThrText){ self->current->text->str + (offset - self->current->offset), length };
  return TRUE;
}
