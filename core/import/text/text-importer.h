/* For a format that has ftrace text inside it. */

#pragma once

#include "core/import/builder.h"

/* Imports the JSON string whose text starts at @offset of @input, and gives @builder its source. */
gboolean thr_text_import_json_string (ThrInput *input,
                                      guint64 offset,
                                      ThrBuilder *builder,
                                      GCancellable *cancellable,
                                      GError **error);
