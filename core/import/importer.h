/* A file format. Each is a folder here and one line in the table in formats.c. */

#pragma once

#include "core/base/text.h"
#include "core/import/builder.h"

/* How much of a file is shown to `probe`. */
#define THR_PROBE_SIZE ((gsize) 256 * 1024)

typedef struct _ThrImporter
{
  /* Whether a file that begins with @head is of this format. The first importer in
   * the table to say yes gets the file. */
  gboolean (*probe) (ThrText head);

  /* Gives @builder a source, and streams for its events. A file that is partly
   * readable is a success with warnings. Messages need not name the file. */
  gboolean (*import) (ThrInput *input, ThrBuilder *builder, GCancellable *cancellable, GError **error);
} ThrImporter;
