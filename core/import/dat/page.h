/* Walks the events of one page of the kernel's ring buffer. The bytes are untrusted.
 * It is all inline, because loading spends much of its time here. */

#pragma once

#include "core/base/reader.h"
#include "core/model/dat.h"

/* Every event begins with common_type, two bytes of flags, and common_pid. */
#define THR_DAT_COMMON_SIZE 8
#define THR_DAT_N_KERNEL_IDS (G_MAXUINT16 + 1)

typedef struct
{
  const guint8 *next;
  const guint8 *end;
  guint64 time; /* by the kernel's clock: of the page, then of the latest event */
  gboolean big_endian;
  gboolean is_damaged; /* the walk ended early */
  gboolean follows_loss;
  guint64 n_lost; /* 0 if the page does not say */
} ThrDatPage;

typedef struct
{
  const guint8 *entry; /* its first word */
  const guint8 *data;
  guint32 size; /* at least THR_DAT_COMMON_SIZE */
} ThrDatEvent;

/* @bytes are a whole page. One with an impossible header is damaged, and has no events. */
static inline ThrDatPage
thr_dat_page_open (const ThrDatPageFormat *format, const guint8 *bytes)
{
  guint32 commit = thr_load_integer (bytes + 8, format->long_size, FALSE, format->big_endian);
  guint32 length = commit & ~(THR_DAT_COMMIT_LOST | THR_DAT_COMMIT_LOST_COUNTED);
  guint32 capacity = format->size - format->data_offset;
  ThrDatPage page = {
    .next = bytes + format->data_offset,
    .end = bytes + format->data_offset,
    .time = thr_load_u64 (bytes, format->big_endian),
    .big_endian = format->big_endian,
  };

  /* The kernel never hands out a page of zeros, but a file system may after a crash. */
  page.is_damaged = length > capacity || (commit == 0 && page.time == 0);
  if (page.is_damaged)
    return page;

  page.end += length;
  page.follows_loss = (commit & THR_DAT_COMMIT_LOST) != 0;
  if (page.follows_loss && (commit & THR_DAT_COMMIT_LOST_COUNTED) && capacity - length >= format->long_size)
    page.n_lost = thr_load_integer (page.end, format->long_size, FALSE, format->big_endian);
  return page;
}

static inline guint
thr_dat_entry_get_kind (guint32 word, gboolean big_endian)
{
  return big_endian ? word >> THR_DAT_DELTA_BITS : word & ((1u << THR_DAT_KIND_BITS) - 1);
}

static inline guint32
thr_dat_entry_get_delta (guint32 word, gboolean big_endian)
{
  return big_endian ? word & ((1u << THR_DAT_DELTA_BITS) - 1) : word >> THR_DAT_KIND_BITS;
}

/* Decodes the entry at @entry, if it is an event and lies within @room bytes. */
G_ALWAYS_INLINE static inline gboolean
thr_dat_event_decode (ThrDatEvent *self, const guint8 *entry, gsize room, gboolean big_endian)
{
  guint64 header_size = 4;
  guint64 size;
  guint kind;

  if (G_UNLIKELY (room < header_size + THR_DAT_COMMON_SIZE))
    return FALSE;

  kind = thr_dat_entry_get_kind (thr_load_u32 (entry, big_endian), big_endian);
  size = 4 * kind;
  if (G_UNLIKELY (kind == THR_DAT_KIND_LONG_EVENT))
    {
      /* The length is in a word of its own, and counts that word. */
      header_size = 8;
      size = ((guint64) (thr_load_u32 (entry + 4, big_endian) - 4) + 3) / 4 * 4;
    }

  if (G_UNLIKELY (kind >= THR_DAT_KIND_PADDING || size < THR_DAT_COMMON_SIZE || header_size + size > room))
    return FALSE;

  *self = (ThrDatEvent){ entry, entry + header_size, size };
  return TRUE;
}

static inline guint16
thr_dat_event_get_kernel_id (const ThrDatEvent *self, gboolean big_endian)
{
  return thr_load_u16 (self->data, big_endian);
}

static inline gint32
thr_dat_event_get_pid (const ThrDatEvent *self, gboolean big_endian)
{
  return (gint32) thr_load_u32 (self->data + 4, big_endian);
}

/* An absolute stamp has room for 59 bits. The rest are those of the time before it. */
static inline guint64
thr_dat_stamp_widen (guint64 stamp, guint64 previous)
{
  const guint64 period = G_GUINT64_CONSTANT (1) << (32 + THR_DAT_DELTA_BITS);
  guint64 time = stamp | (previous & ~(period - 1));

  return time < previous && previous - time > period / 2 ? time + period : time;
}

/* Moves past an entry that is padding or a time. FALSE if the next is no such thing. */
G_ALWAYS_INLINE static inline gboolean
thr_dat_page_skip_entry (ThrDatPage *self)
{
  gsize room = self->end - self->next;
  guint64 size = 8;
  guint32 word, delta;
  guint64 operand;
  guint kind;

  if (room < 4)
    return FALSE;

  word = thr_load_u32 (self->next, self->big_endian);
  kind = thr_dat_entry_get_kind (word, self->big_endian);
  delta = thr_dat_entry_get_delta (word, self->big_endian);
  operand = room >= 8 ? thr_load_u32 (self->next + 4, self->big_endian) : 0;

  if (kind == THR_DAT_KIND_PADDING)
    {
      /* A discarded event, which keeps its delta; or, with no length, the unused end of the page. */
      gboolean has_length = operand >= 4 && operand % 4 == 0 && operand <= room - 4;

      if (!has_length && delta != 0)
        return FALSE;
      size = has_length ? 4 + operand : room;
      self->time += delta;
    }
  else if (kind == THR_DAT_KIND_TIME_EXTEND && room >= size)
    self->time += operand << THR_DAT_DELTA_BITS | delta;
  else if (kind == THR_DAT_KIND_TIME_STAMP && room >= size)
    self->time = thr_dat_stamp_widen (operand << THR_DAT_DELTA_BITS | delta, self->time);
  else
    return FALSE;

  self->next += size;
  return TRUE;
}

/* Moves to the next event, and sets `time` to its own. FALSE at the end, or at damage. */
G_ALWAYS_INLINE static inline gboolean
thr_dat_page_next (ThrDatPage *self, ThrDatEvent *event)
{
  while (G_UNLIKELY (!thr_dat_event_decode (event, self->next, self->end - self->next, self->big_endian)))
    if (!thr_dat_page_skip_entry (self))
      {
        self->is_damaged |= self->next != self->end;
        return FALSE;
      }

  self->time += thr_dat_entry_get_delta (thr_load_u32 (event->entry, self->big_endian), self->big_endian);
  self->next = event->data + event->size;
  return TRUE;
}
