/* Which event usually ends another, and what matches them, to start the user off. */

#pragma once

#include "core/model/trace.h"

typedef struct
{
  const ThrEventType *end;
  const char *start_field, *end_field; /* static */
} ThrPairGuess;

/* FALSE if nothing is known of @start, or the trace lacks its end. */
gboolean thr_pairs_guess (const ThrTrace *trace, const ThrEventType *start, ThrPairGuess *guess);

/* The start of the first well-known pair that the trace has, or NULL. */
const ThrEventType *thr_pairs_guess_start (const ThrTrace *trace);
