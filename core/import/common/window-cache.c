/* A few windows on a file, which grow once they are read in order. */

#include "core/import/common/window-cache.h"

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
