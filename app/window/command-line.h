/* The options of the thresher program, KernelShark's among them. */

#pragma once

#include "app/window/open-request.h"
#include "core/filter/filter-options.h"
#include "core/session/workspace-options.h"

typedef struct
{
  gboolean version;
  gboolean last;    /* -l */
  gboolean session; /* -s: the one file must be saved work */
  GPtrArray *paths;
  ThrFilterOptions *filters;
  ThrWorkspaceOptions *saved;
  ThrLaneChoice *lanes; /* NULL unless --cpu, --pid or --task was given */
} ThrCommandLine;

/* Fills @self, which is meant to last as long as the program. It needs no display. */
gboolean thr_command_line_parse (ThrCommandLine *self, int *argc, char ***argv, GError **error);

/* What to open at start, which may be no file. Its `data` is @self, and its `failed` is free.
 * Fails if -l finds nothing to restore. */
ThrOpenRequest *thr_command_line_make_request (ThrCommandLine *self, GError **error);
