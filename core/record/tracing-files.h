/* The files of one ring buffer in tracefs: the top level, or an instance of our own.
 * Freeing it undoes what was done through it. */

#pragma once

#include <gio/gio.h>

/* The domain of the error that says that this user may not trace. Its code is 0. */
#define THR_TRACEFS_REFUSAL (g_quark_from_static_string ("thr-tracefs-refusal"))

typedef struct _ThrTracefs ThrTracefs;

/* Fails with advice if tracefs is not mounted, or with THR_TRACEFS_REFUSAL. It mounts nothing. */
ThrTracefs *thr_tracefs_open_top_level (GError **error);

/* Also removes the instances that killed recorders left. */
ThrTracefs *thr_tracefs_create_instance (const ThrTracefs *top_level, GError **error);

void thr_tracefs_free (ThrTracefs *self);

/* Marks it as ours until it is freed, or we die. FALSE if it is another recorder's. */
gboolean thr_tracefs_lock (ThrTracefs *self);

/* From now on each change is also noted in the file at @path, until it is undone. */
void thr_tracefs_keep_journal (ThrTracefs *self, const char *path);

/* Undoes the changes in @journal, the contents of such a file. */
void thr_tracefs_undo_journal (const ThrTracefs *self, const char *journal);

gboolean thr_tracefs_has (const ThrTracefs *self, const char *file);
char *thr_tracefs_get_path (const ThrTracefs *self, const char *file);

/* Returns a descriptor that neither blocks nor passes to children, or -1. */
int thr_tracefs_open (const ThrTracefs *self, const char *file);

/* The contents, or "" if it cannot be read. */
char *thr_tracefs_read (const ThrTracefs *self, const char *file);

/* The setting in a file, in the form that the file takes: "local" for "[local] global", and "" for "no pid".
 */
char *thr_tracefs_get (const ThrTracefs *self, const char *file);
gboolean thr_tracefs_is (const ThrTracefs *self, const char *file, const char *value);

/* The choices that a file lists. */
GStrv thr_tracefs_list (const ThrTracefs *self, const char *file);

gboolean thr_tracefs_set (ThrTracefs *self, const char *file, const char *value, GError **error);

/* Adds to a list that was empty at first. */
gboolean thr_tracefs_append (ThrTracefs *self, const char *file, const char *item, GError **error);

/* Drops the events in the buffer, and does so again when it is freed. */
gboolean thr_tracefs_empty (ThrTracefs *self, GError **error);

/* A change that is not undone. */
void thr_tracefs_write (const ThrTracefs *self, const char *file, const char *value);

/* "events/SYSTEM/EVENT/FILE", for the @event "SYSTEM:EVENT". */
char *thr_tracefs_name_event_file (const char *event, const char *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrTracefs, thr_tracefs_free)
