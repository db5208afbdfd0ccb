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

  /* TSC2NSEC. */
  guint32 multiplier; /* 0 without the option */
  guint32 shift;

  guint64 offset; /* DATE and OFFSET together, in two's complement */
} ThrDatClock;

/* Warns through @builder of options that it cannot use. */
void thr_dat_clock_init (ThrDatClock *self, const ThrDatLayout *layout, ThrBuilder *builder);
void thr_dat_clock_clear (ThrDatClock *self);

/* Applies TIME_SHIFT, then TSC2NSEC. */
guint64 thr_dat_clock_scale (const ThrDatClock *self, guint32 cpu, guint64 stamp);

/* With a damaged stamp or option, the result may be outside 0 ... THR_TIME_MAX. */
static inline ThrTime
thr_dat_clock_convert (const ThrDatClock *self, guint32 cpu, guint64 stamp)
{
  if (G_UNLIKELY (self->shifts != NULL || self->multiplier != 0))
    stamp = thr_dat_clock_scale (self, cpu, stamp);
  return (ThrTime) (stamp + self->offset);
}

/* Whether times from the kernel's clock @name come out in nanoseconds. */
gboolean thr_dat_clock_gives_nanoseconds (const ThrDatClock *self, const char *name);
