/* The reverse of the walk in core/import/dat/page.h. */

#include "core/export/dat/page-builder.h"

#include "core/export/dat/bytes.h"

#define WORD_SIZE 4
#define PAGE_TIME_SIZE 8
#define MAX_SHORT_EVENT_SIZE ((THR_DAT_KIND_PADDING - 1) * WORD_SIZE)
#define MAX_DELTA ((1u << THR_DAT_DELTA_BITS) - 1)

void
thr_dat_page_builder_init (ThrDatPageBuilder *self, const ThrDatPageFormat *format)
{
  *self = (ThrDatPageBuilder){ .format = *format, .page = g_malloc0 (format->size) };
}

void
thr_dat_page_builder_clear (ThrDatPageBuilder *self)
{
  g_clear_pointer (&self->page, g_free);
}

static char *
get_end (const ThrDatPageBuilder *self)
{
  return self->page + self->format.data_offset + self->length;
}

static gsize
get_room (const ThrDatPageBuilder *self)
{
  return self->format.size - self->format.data_offset - self->length;
}

static void
add_word (ThrDatPageBuilder *self, guint32 word)
{
  thr_store_integer (get_end (self), WORD_SIZE, word, self->format.big_endian);
  self->length += WORD_SIZE;
}

static void
add_entry_header (ThrDatPageBuilder *self, guint32 kind, guint32 delta)
{
  add_word (self,
            self->format.big_endian ? kind << THR_DAT_DELTA_BITS | delta : delta << THR_DAT_KIND_BITS | kind);
}

void
thr_dat_page_builder_set_time (ThrDatPageBuilder *self, guint64 time)
{
  thr_store_integer (self->page, PAGE_TIME_SIZE, time, self->format.big_endian);
}

gboolean
thr_dat_page_builder_add (ThrDatPageBuilder *self, guint64 time, ThrText event)
{
  guint64 delta = self->length > 0 ? time - self->time : 0;
  gboolean is_long = event.length > MAX_SHORT_EVENT_SIZE;
  gsize size = (delta > MAX_DELTA ? 2 * WORD_SIZE : 0) + (is_long ? 2 * WORD_SIZE : WORD_SIZE) + event.length;

  /* The count of lost events goes after the last entry. */
  if (self->length > 0 && self->n_lost > 0)
    size += self->format.long_size;
  if (size > get_room (self) || delta >> THR_DAT_DELTA_BITS > G_MAXUINT32)
    return FALSE;

  if (self->length == 0)
    thr_dat_page_builder_set_time (self, time);
  if (delta > MAX_DELTA)
    {
      add_entry_header (self, THR_DAT_KIND_TIME_EXTEND, delta & MAX_DELTA);
      add_word (self, delta >> THR_DAT_DELTA_BITS);
      delta = 0;
    }

  add_entry_header (self, is_long ? THR_DAT_KIND_LONG_EVENT : event.length / WORD_SIZE, delta);
  if (is_long)
    add_word (self, event.length + WORD_SIZE);
  memcpy (get_end (self), event.data, event.length);
  self->length += event.length;
  self->time = time;
  return TRUE;
}

ThrText
thr_dat_page_builder_take (ThrDatPageBuilder *self)
{
  const ThrDatPageFormat *format = &self->format;
  guint32 commit = self->length | (self->follows_loss ? THR_DAT_COMMIT_LOST : 0);

  memset (get_end (self), 0, get_room (self));
  if (self->n_lost > 0 && get_room (self) >= format->long_size)
    {
      thr_store_integer (get_end (self), format->long_size, self->n_lost, format->big_endian);
      commit |= THR_DAT_COMMIT_LOST_COUNTED;
    }
  thr_store_integer (self->page + PAGE_TIME_SIZE, format->long_size, commit, format->big_endian);

  self->length = 0;
  self->follows_loss = FALSE;
  self->n_lost = 0;
  return (ThrText){ self->page, format->size };
}
