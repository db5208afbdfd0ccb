/* How a trace that is being opened takes up the work that was kept for it.
 *
 *   Opened              Shows                           Offers
 *   plainly             the kept work                   to start afresh
 *   with rules          those, and the rest as kept     the kept rules
 *   by a workspace      just that                       the kept work
 *   in place of a page  that page's work                -
 *   recorded anew       nothing; or on reloading, the   the rules of the old recording,
 *                       page's work but its bookmarks   and a list of its bookmarks
 *
 * A session calls this while it opens the trace. */

#pragma once

#include "core/filter/filter.h"
#include "core/session/kept-work.h"

typedef enum
{
  THR_RESUMED_NOTHING,
  THR_RESUMED_ALL,
  THR_RESUMED_BUT_RULES,
  THR_RESUMED_WORKSPACE,
  THR_RESUMED_NEW_RECORDING,
  THR_RESUMED_AFRESH,  /* these two are what the user asked for, */
  THR_RESUMED_EARLIER, /* and are set beforehand */
} ThrResumed;

typedef struct
{
  /* These may be set beforehand. */
  gboolean is_reload;         /* the session's workspace is what a page shows now */
  ThrWorkspaceParts borrowed; /* as for thr_kept_work_begin() */
  gboolean is_continued; /* the page has shown the start of this trace, and has told how it was resumed */
  ThrKeptWork *kept;
  ThrWorkspace *earlier; /* to offer; may be NULL */

  ThrResumed outcome;
  ThrWorkspaceParts unsaved; /* as for thr_kept_work_begin() */
  gboolean has_kept_offsets;
  ThrWorkspace *work; /* to show if the session has no workspace; may be NULL */
  ThrWorkspace *left; /* bookmarks that stay with an older recording, at its `path`; may be NULL */
} ThrResumption;

ThrResumption *thr_resumption_new (void);
void thr_resumption_free (ThrResumption *self);

/* Before loading. Unless @files, which are ThrSavedFile, have offsets, they get those that were kept. */
void thr_resumption_prepare (ThrResumption *self, GArray *files, gboolean has_offsets, GPtrArray *warnings);

/* After loading. @given are the rules of the command line, or NULL. The session's @workspace is
 * fitted to the trace, or freed if the kept work is newer. */
void thr_resumption_choose (ThrResumption *self,
                            const GArray *files,
                            ThrWorkspace **workspace,
                            const ThrTrace *trace,
                            const ThrFilter *given,
                            GPtrArray *warnings);

/* Of an array of ThrSavedFile. */
gboolean thr_files_can_be_read_twice (const GArray *files);

/* These are in the user's state folder, and may not exist. */
char *thr_get_kept_work_folder (void);
char *thr_last_workspace_get_path (void);

gboolean thr_last_workspace_is_at (const char *path);
gboolean thr_last_workspace_save (const ThrWorkspace *workspace, GError **error);
