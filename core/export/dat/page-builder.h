/* Packs events into a page of the kernel's ring buffer. */

#pragma once

#include "core/base/text.h"
#include "core/model/dat.h"

typedef struct
{
  ThrDatPageFormat format;
  char *page;
  gsize length; /* of its entries; 0 while it is empty */
  guint64 time; /* of the last of them */

  /* Set these while it is empty, if events were lost before the next. */
  gboolean follows_loss;
  guint64 n_lost; /* 0 if unknown */
} ThrDatPageBuilder;

void thr_dat_page_builder_init (ThrDatPageBuilder *self, const ThrDatPageFormat *format);
void thr_dat_page_builder_clear (ThrDatPageBuilder *self);

/* Returns FALSE if the event needs a new page. @time is not before the last, and @event is a
 * whole number of words. An empty page takes any event that came from a page of its format. */
gboolean thr_dat_page_builder_add (ThrDatPageBuilder *self, guint64 time, ThrText event);

/* For a page that stays empty. */
void thr_dat_page_builder_set_time (ThrDatPageBuilder *self, guint64 time);

/* Returns the finished page, which lasts until the next event is added, and starts an empty one. */
ThrText thr_dat_page_builder_take (ThrDatPageBuilder *self);
