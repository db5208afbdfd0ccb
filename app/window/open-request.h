/* What to open and how, and the job that does so on a worker. Fill a request in, pass
 * it to thr_window_open(), and leave it to the job from then on.
 *
 * If its only file turns out to be saved work, the job puts the traces that it names in its place. */

#pragma once

#include "core/filter/visibility.h"
#include "core/session/kept-work.h"
#include "core/session/loader.h"
#include "core/session/workspace-file.h"

typedef struct _ThrResumption ThrResumption;
typedef struct _ThrTracePage ThrTracePage;

typedef struct
{
  GArray *files;              /* ThrSavedFile, whose strings it owns; the job adds the fingerprints */
  ThrTime load_from, load_to; /* as for thr_loader_set_time_range(); everything at first */

  /* The rest is optional. */

  gboolean is_reload;         /* `workspace` is the old page's, and so is the comparison */
  gboolean is_saved_work;     /* its one file is not to be tried as a trace */
  ThrWorkspace *workspace;    /* to restore; its rules come before those of `make_filter` */
  gboolean has_offsets;       /* so those that were kept are not used */
  ThrWorkspaceParts borrowed; /* what is for this once, as for thr_kept_work_begin() */

  /* For showing other work on a trace that is open. */
  ThrTrace *trace;
  ThrKeptWork *kept;
  ThrWorkspace *earlier; /* to go back to */

  /* On the worker: the rules to start with. It may add strings to @warnings, which owns them. */
  ThrFilter *(*make_filter) (const ThrTrace *trace, GPtrArray *warnings, gpointer data, GError **error);

  /* On the main thread, at most one of these. Neither follows a cancellation. */
  void (*opened) (ThrTracePage *page, gpointer data);
  void (*failed) (const GError *error, gpointer data);

  gpointer data;
  GDestroyNotify free_data; /* may be called on any thread */
} ThrOpenRequest;

ThrOpenRequest *thr_open_request_new (void);

/* With the files and load range of @self, and none of its callbacks. */
ThrOpenRequest *thr_open_request_copy_inputs (const ThrOpenRequest *self);

ThrOpenRequest *thr_open_request_ref (ThrOpenRequest *self);
void thr_open_request_unref (ThrOpenRequest *self);

void thr_open_request_add_file (ThrOpenRequest *self, const char *path, ThrTime time_offset);

/* Makes @self a request for the files of @workspace, and for its load range unless it has one. */
void thr_open_request_take_workspace (ThrOpenRequest *self, ThrWorkspace *workspace);

/* The file's name without its directory, printable. */
char *thr_path_describe (const char *path);

/* These are for a non-empty array of ThrSavedFile. The first gives "a.dat", or "a.dat and
 * 2 more files", and the second "a" followed by @suffix. */
char *thr_open_files_describe (const GArray *files);
char *thr_open_files_suggest_name (const GArray *files, const char *suffix);

/* Whether thr_path_can_be_read_twice() holds for each. */
gboolean thr_open_files_can_be_read_twice (const GArray *files);

/* Starts loading. The caller owns the task, which has no source object. */
GTask *thr_open_request_start (ThrOpenRequest *self,
                               GCancellable *cancellable,
                               GAsyncReadyCallback callback,
                               gpointer data);
ThrOpenRequest *thr_open_task_get_request (GTask *task);

/* Once the task has succeeded. */
ThrResumption *thr_open_task_get_resumption (GTask *task);

/* A ThrFractionFunc. */
double thr_open_task_get_fraction (gpointer task);

/* @warnings gets those of the trace and of `make_filter`, and belongs to @task. */
ThrVisibility *thr_open_task_finish (GTask *task, const GPtrArray **warnings, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrOpenRequest, thr_open_request_unref)
