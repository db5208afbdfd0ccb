/* Turns the kernel's time stamps into a trace's times, as the file's options direct. */

#pragma once

#include "core/base/timestamp.h"
#include "core/import/builder.h"
#include "core/import/dat/layout.h"

typedef struct
{
  /* TIME_SHIFT: a guest's time against its host's. */
  GPtrArray *shifts; /* a GArray of samples for each CPU, or NULL without the option */
  gboolean interpolates;

  /* TSC2NSEC, or the length of a buffer's tick. */
  guint32 multiplier; /* 0 if stamps are not scaled */
  guint32 shift;

  const char *name;      /* of the kernel's clock; NULL if the file does not say */
  gboolean counts_ticks; /* of no known length; set only for a buffer */

  guint64 offset; /* DATE and OFFSET together, in two's complement */
} ThrDatClock;

/* For the file as a whole, whose first buffer with events has the clock @name. It borrows that,
 * and warns through @builder of options that it cannot use. */
void
thr_dat_clock_init (ThrDatClock *self, const char *name, const ThrDatLayout *layout, ThrBuilder *builder);
void thr_dat_clock_clear (ThrDatClock *self);

/* The clock that converts the stamps of @buffer. It borrows from both, and is not cleared. */
ThrDatClock thr_dat_clock_for_buffer (const ThrDatClock *self, const ThrDatBuffer *buffer);

/* The name under which converted times can be written as stamps again, once divided by @ns_per_tick. */
const char *thr_dat_clock_choose_for_writing (const ThrDatClock *self, guint32 *ns_per_tick);

/* Applies TIME_SHIFT, then the multiplier. */
guint64 thr_dat_clock_scale (const ThrDatClock *self, guint32 cpu, guint64 stamp);

static inline gboolean
thr_dat_clock_is_scaled (const ThrDatClock *self)
{
  return self->shifts != NULL || self->multiplier != 0;
}

/* With a damaged stamp or option, the result may be outside 0 ... THR_TIME_MAX. */
static inline ThrTime
thr_dat_clock_convert (const ThrDatClock *self, guint32 cpu, guint64 stamp)
{
  if (thr_dat_clock_is_scaled (self))
    stamp = thr_dat_clock_scale (self, cpu, stamp);
  return (ThrTime) (stamp + self->offset);
}
