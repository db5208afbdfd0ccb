/* Reads ftrace text and hands its events to the builder. Everything that depends on
 * the lines before is here or is called from here. */

#pragma once

#include "core/import/builder.h"
#include "core/import/lines/chunks.h"
#include "core/import/text/survey.h"

/* Reads @ranges, which are of one input, into a builder, and gives that its source. @format is
 * the source's, and @file_size is what the progress must add up to. */
void thr_text_collect (const ThrTextRange *ranges,
                       guint n_ranges,
                       const ThrTextSurvey *survey,
                       const char *format,
                       guint64 file_size,
                       ThrBuilder *builder,
                       GCancellable *cancellable);
