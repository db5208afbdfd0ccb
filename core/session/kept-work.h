/* The work on a trace, kept without being asked, for the next time that it is opened.
 *
 * It is a workspace in a private folder, named for the content of the trace's files, so it is
 * found after a move or a copy and never put on another recording. Several windows and
 * processes may keep work on one trace: each writes only the parts that it has changed, and
 * bookmarks are merged one by one.
 *
 *   KEY.json          the work
 *   KEY.earlier.json  the same before it last lost rules that the writer had never shown
 *   NAMES.link        a symbolic link to the work last done on files with these paths
 *
 * All of this blocks. A ThrKeptWork is for one thread at a time. */

#pragma once

#include "core/session/workspace.h"

/* Of the files that hold nothing that a user wrote, only this many of the latest stay. */
#define THR_MAX_KEPT_VIEWS 200

typedef struct _ThrKeptWork ThrKeptWork;

/* For @files, an array of ThrSavedFile in any order, each with a fingerprint. */
ThrKeptWork *thr_kept_work_new (const char *folder, const GArray *files);

/* For the same files as @other, which another thread may be using. */
ThrKeptWork *thr_kept_work_new_like (const ThrKeptWork *other);
void thr_kept_work_free (ThrKeptWork *self);

/* The work, with its files at their present paths and in their present order, but with the
 * offsets that were kept. NULL if there is none. A damaged file is set aside, with a message
 * in @warnings, which owns its strings. */
ThrWorkspace *thr_kept_work_read (ThrKeptWork *self, GPtrArray *warnings);

/* Likewise, the work as it was before its rules were displaced, without its bookmarks. */
ThrWorkspace *thr_kept_work_read_earlier (const ThrKeptWork *self);

/* The work on other files that had the same paths, in the same order, or NULL. Its `path` is
 * where it is kept, and its fingerprints are those of the other files. */
ThrWorkspace *thr_kept_work_read_namesake (const ThrKeptWork *self);

/* Whether the work was kept later than the file at @path was written. */
gboolean thr_kept_work_is_newer_than (const ThrKeptWork *self, const char *path);

/* Takes @work, which is what a window shows at first. Its @unsaved parts are written by the next
 * update. Its @borrowed parts, such as rules from a command line, are not written until they
 * change. If all are borrowed, all are written once any but the view changes. */
void thr_kept_work_begin (ThrKeptWork *self,
                          ThrWorkspace *work,
                          ThrWorkspaceParts unsaved,
                          ThrWorkspaceParts borrowed);

/* Takes @work, and writes what has changed since the last call, or could not be written then.
 * A change in the @ignored parts is not the user's doing. */
gboolean
thr_kept_work_update (ThrKeptWork *self, ThrWorkspace *work, ThrWorkspaceParts ignored, GError **error);

/* Those that are borrowed still. */
ThrWorkspaceParts thr_kept_work_get_borrowed (const ThrKeptWork *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrKeptWork, thr_kept_work_free)
