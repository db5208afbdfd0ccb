/* Counts the parts of a file that could not be read, for one warning about them all. */

#pragma once

#include <glib.h>

typedef struct
{
  guint64 count;
  guint64 first_offset;
} ThrPerfettoDamage;

static inline void
thr_perfetto_damage_merge (ThrPerfettoDamage *self, ThrPerfettoDamage other)
{
  if (other.count > 0 && (self->count == 0 || other.first_offset < self->first_offset))
    self->first_offset = other.first_offset;
  self->count += other.count;
}

static inline void
thr_perfetto_damage_add (ThrPerfettoDamage *self, guint64 offset)
{
  thr_perfetto_damage_merge (self, (ThrPerfettoDamage){ 1, offset });
}
