/* The markers of Android's atrace, such as `B|1234|draw`. */

#pragma once

#include "core/model/value.h"

/* Each is the marker's first letter. */
typedef enum
{
  THR_ATRACE_BEGIN = 'B',         /* name */
  THR_ATRACE_END = 'E',           /* nothing more */
  THR_ATRACE_INSTANT = 'I',       /* name */
  THR_ATRACE_COUNTER = 'C',       /* name, value */
  THR_ATRACE_START = 'S',         /* name, which is also the track, and value, the cookie */
  THR_ATRACE_FINISH = 'F',        /* likewise */
  THR_ATRACE_TRACK_START = 'G',   /* track, name, value */
  THR_ATRACE_TRACK_FINISH = 'H',  /* track, value */
  THR_ATRACE_TRACK_INSTANT = 'N', /* track, name */
} ThrAtraceKind;

typedef struct
{
  ThrAtraceKind kind;
  gint32 pid;
  ThrText track;
  ThrText name;
  ThrValue value; /* a number; for a cookie, an integer */
} ThrAtrace;

/* Returns FALSE for any other text. @marker borrows from @text. */
gboolean thr_atrace_parse (ThrText text, ThrAtrace *marker);
