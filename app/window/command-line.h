/* The options of the thresher program, KernelShark's among them. */

#pragma once

#include "core/session/session.h"

typedef struct
{
  gboolean version;
  gboolean last;          /* -l */
  gboolean is_saved_work; /* -s: the one file must be saved work */
  GPtrArray *paths;
  ThrFilterOptions *filters;
  ThrWorkspaceOptions *saved;
  ThrLaneChoice *lanes; /* NULL unless --cpu, --pid or --task was given */
} ThrCommandLine;

/* Fills @self, which is meant to last as long as the program. It needs no display. */
gboolean thr_command_line_parse (ThrCommandLine *self, int *argc, char ***argv, GError **error);

/* What to open at start, which may be no file. Fails if -l finds nothing to restore. */
ThrSession *thr_command_line_make_session (ThrCommandLine *self, GError **error);
