/* Which events to pair, told by names alone, so that it can be saved and used on a new recording. */

#pragma once

#include <glib.h>

typedef struct
{
  guint source;    /* its place in the trace's `sources` */
  char *event;     /* as from thr_event_type_format_name() */
  char *field;     /* also a marker's, or CPU, PID or COMM; NULL to match any */
  char *condition; /* what an expression has after its colon; NULL for all such events */
} ThrPairSide;

typedef struct
{
  ThrPairSide start, end;
} ThrPairSpec;

ThrPairSpec *thr_pair_spec_copy (const ThrPairSpec *self);
void thr_pair_spec_free (ThrPairSpec *self);

/* For people, and printable: "block_rq_issue → block_rq_complete". */
char *thr_pair_spec_format_events (const ThrPairSpec *self);

/* Likewise "sector" or "pid = next_pid"; NULL if no field is matched. */
char *thr_pair_spec_format_fields (const ThrPairSpec *self);

/* Text that is the same for equal specs only, and in every locale. */
char *thr_pair_spec_format_key (const ThrPairSpec *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrPairSpec, thr_pair_spec_free)
