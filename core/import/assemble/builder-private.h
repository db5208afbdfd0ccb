/* The side of a builder that importers do not see. */

#pragma once

#include "core/import/assemble/assembly.h"

struct _ThrBuilder
{
  ThrAssembly *assembly;
  ThrInput *input;
  ThrTime time_offset;
  ThrSource *source; /* the trace owns it */
  guint n_streams;
  GHashTable *marker_types;  /* by "ID/name", with the id of the type that they were recorded as */
  GHashTable *polled_series; /* by "kind/owner/name" */
};

ThrBuilder *thr_builder_new (ThrAssembly *assembly, ThrInput *input, ThrTime time_offset);
void thr_builder_free (ThrBuilder *self);

/* Puts the unpacked form of the input in its place. */
void thr_builder_replace_input (ThrBuilder *self, ThrInput *input);

/* Puts the file's name before the message of @error, unless that is a cancellation. */
void thr_builder_name_file_in_error (const ThrBuilder *self, GError **error);

/* The type for markers named @name, or @print itself if there are too many names. */
const ThrEventType *thr_builder_get_marker_type (ThrBuilder *self, const ThrEventType *print, ThrText name);

/* Sets @shifted to where a time of the file lies on the trace's timeline. Returns
 * FALSE if that is out of range, and gives the nearest time that is not. */
static inline gboolean
thr_builder_shift_time (const ThrBuilder *self, ThrTime time, ThrTime *shifted)
{
  if (G_LIKELY (!__builtin_add_overflow (time, self->time_offset, shifted)
                && (guint64) *shifted <= THR_TIME_MAX))
    return TRUE;

  *shifted = time < -self->time_offset ? 0 : THR_TIME_MAX;
  return FALSE;
}
