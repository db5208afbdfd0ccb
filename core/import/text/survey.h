/* Decides from the first lines of a text whether it is ftrace text, and of which dialect. */

#pragma once

#include "core/import/text/line.h"

typedef struct
{
  gboolean is_trace;
  gboolean has_header;
  ThrTextDialect dialect;
  const char *state_letters; /* what the bits of a numeric prev_state seem to mean */
} ThrTextSurvey;

ThrTextSurvey thr_text_survey (ThrText head);
