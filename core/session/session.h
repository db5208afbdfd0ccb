/* The one way to open traces, for both programs and for Compare. Say what to open, call
 * thr_session_open() on any thread, and read the results.
 *
 * If the only file turns out to be a workspace, the traces that it names take its place. */

#pragma once

#include "core/base/parallel.h"
#include "core/filter/filter-options.h"
#include "core/session/resumption.h"
#include "core/session/workspace-options.h"

typedef struct
{
  /* What to open. All but the files is optional. */

  GArray *files;              /* ThrSavedFile */
  ThrTime load_from, load_to; /* as for thr_loader_set_time_range() */
  guint64 byte_limit;         /* as for thr_loader_set_byte_limit() */
  ThrSymbolPlaces symbol_places;
  gboolean is_saved_work;    /* the one file is not to be tried as a trace */
  ThrWorkspace *workspace;   /* to restore; its rules come before those of the options */
  ThrResumption *resumption; /* to take up the work that was kept for these files */

  /* From a command line. These are borrowed. */
  const ThrFilterOptions *filter_options;
  ThrWorkspaceOptions *workspace_options;
  const ThrLaneChoice *lanes;

  /* The results. */

  ThrTrace *trace;     /* set this beforehand, and nothing is loaded; it stays if the rules are faulty */
  ThrFilter *filter;   /* the rules to start with; NULL for none */
  GPtrArray *warnings; /* printable messages, other than the trace's own */
  ThrInputSet *inputs; /* every file that was read */

  GStringChunk *strings;
} ThrSession;

ThrSession *thr_session_new (void);
ThrSession *thr_session_ref (ThrSession *self);
void thr_session_unref (ThrSession *self);

/* "-" is standard input. */
void thr_session_add_file (ThrSession *self, const char *path, ThrTime time_offset);

/* Adds the files of @workspace, and takes its load range unless @self has one. */
void thr_session_add_files_of (ThrSession *self, const ThrWorkspace *workspace);

/* Likewise in place of any other files, and makes it the workspace to restore. */
void thr_session_take_workspace (ThrSession *self, ThrWorkspace *workspace);

/* Adds the workspace of the window that was closed last. Fails if there is none. */
gboolean thr_session_add_last_workspace (ThrSession *self, GError **error);

/* Adds @paths, which end with NULL, with the offsets, load range and rules of a command line. */
void thr_session_add_arguments (ThrSession *self,
                                char *const *paths,
                                const ThrFilterOptions *filter_options,
                                ThrWorkspaceOptions *workspace_options);

/* A session for about the first @n_bytes of what @self is to open, to show while that loads. @self must not
 * have been opened. NULL if it is not for files as they are named, such as a reload. */
ThrSession *thr_session_new_for_start (const ThrSession *self, guint64 n_bytes);

/* Blocks. @progress may be NULL. After a failure it can be called again, say with a missing trace relocated.
 */
gboolean
thr_session_open (ThrSession *self, ThrProgress *progress, GCancellable *cancellable, GError **error);

/* The workspace or kept work that is to be shown, or NULL. */
ThrWorkspace *thr_session_get_work (const ThrSession *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrSession, thr_session_unref)
