/* Answers questions about the events of ftrace text. An entry keeps only where its
 * lines are, and those are parsed again when they are wanted. */

#pragma once

#include "core/import/text/survey.h"
#include "core/model/record.h"

/* A locator is an offset, up to 64 TB, and a length in these low bits. */
#define THR_TEXT_LENGTH_BITS 18

/* Holds a reference to @text, which is the file or what it was converted to. */
ThrSource *thr_text_source_new (ThrInput *text, const char *format, const ThrTextSurvey *survey);

static inline guint64
thr_text_locator_make (guint64 offset, const ThrTextLine *event)
{
  return offset << THR_TEXT_LENGTH_BITS | event->text.length;
}

/* A record's payload is its parsed line. */
static inline void
thr_text_set_payload (ThrRecord *record, const ThrTextLine *event)
{
  record->data = (const guint8 *) event;
  record->size = sizeof *event;
}
