/* Runs a search over the rows that it has not seen yet. */

#include "core/query/matches.h"

#include "core/base/parallel.h"

static void
matches_clear (gpointer data)
{
  ThrMatches *self = data;

  thr_search_unref (self->search);
  g_clear_pointer (&self->listed, thr_bitmap_free);
  g_clear_pointer (&self->tried, thr_bitmap_free);
  g_clear_pointer (&self->found, thr_bitmap_free);
}

ThrMatches *
thr_matches_new (ThrSearch *search,
                 const ThrVisibility *visibility,
                 const ThrMatches *earlier,
                 ThrProgress *progress,
                 GCancellable *cancellable,
                 GError **error)
{
  const ThrBitmap *rows = visibility->listed;
  gsize n_words = thr_count_pieces (rows->n_bits, 64);
  g_autoptr (ThrMatches) self = g_atomic_rc_box_new0 (ThrMatches);

  self->search = thr_search_ref (search);
  self->tried = thr_bitmap_new (rows->n_bits);
  for (gsize i = 0; i < n_words; i++)
    self->tried->words[i] = rows->words[i] & ~(earlier != NULL ? earlier->tried->words[i] : 0);

  self->found = thr_search_run (search, visibility->trace, self->tried, progress, cancellable, error);
  if (self->found == NULL)
    return NULL;

  self->listed = thr_bitmap_new (rows->n_bits);
  for (gsize i = 0; i < n_words; i++)
    {
      if (earlier != NULL)
        {
          self->tried->words[i] |= earlier->tried->words[i];
          self->found->words[i] |= earlier->found->words[i];
        }
      self->listed->words[i] = self->found->words[i] & rows->words[i];
    }
  thr_bitmap_index (self->listed);
  return g_steal_pointer (&self);
}

ThrMatches *
thr_matches_ref (ThrMatches *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
thr_matches_unref (ThrMatches *self)
{
  g_atomic_rc_box_release_full (self, matches_clear);
}

ThrEntryId
thr_matches_step (const ThrMatches *self, ThrEntryId entry, int direction)
{
  guint64 n_matches = self->listed->n_set;
  guint64 rank = 0;

  if (n_matches == 0)
    return THR_ENTRY_NONE;

  if (entry != THR_ENTRY_NONE)
    rank = thr_bitmap_rank (self->listed, entry + (direction > 0));
  return thr_bitmap_select (self->listed, (direction > 0 ? rank : rank + n_matches - 1) % n_matches);
}
