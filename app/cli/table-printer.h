/* The options and the output of every command that prints tables: --json and --format, and if it
 * has several tables, --table. */

#pragma once

#include "app/cli/invocation.h"
#include "core/export/table-writer.h"
#include "core/track/tracks.h"

typedef struct
{
  /* Set by the command. */
  ThrInvocation *invocation;
  const ThrTableLayout *const *layouts;
  guint n_layouts;
  gboolean takes_top; /* it has --top and --all, and people see only the first rows without them */

  /* Set by parsing. */
  ThrTableFormat format;
  GStrv chosen;
  guint max_rows;

  ThrJson json; /* for what the command puts around its tables */
  gboolean has_printed;
} ThrTablePrinter;

/* Like thr_invocation_parse(), with the printer's options beside the command's own @entries. */
ThrExitStatus
thr_table_printer_parse (ThrTablePrinter *self, const GOptionEntry *entries, ThrInvocationFlags flags);
void thr_table_printer_clear (ThrTablePrinter *self);

gboolean thr_table_printer_wants (const ThrTablePrinter *self, const ThrTableLayout *layout);

/* In JSON, one of several tables is a member of the object that the command has begun in `json`. */
void thr_table_printer_print (ThrTablePrinter *self, const ThrTable *table);

/* Prints @line if the format is text. */
void thr_table_printer_say (ThrTablePrinter *self, const char *line);

/* Ends the JSON, and that object if there is one. */
void thr_table_printer_finish (ThrTablePrinter *self);

/* All of a command that has no options of its own, and prints one table of the tracks in @set. */
ThrExitStatus thr_table_printer_run (ThrInvocation *invocation,
                                     ThrTrackSet set,
                                     ThrTable *(*make_table) (ThrTracks *tracks, GError **error));

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ThrTablePrinter, thr_table_printer_clear)
