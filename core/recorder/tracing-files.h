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

/* Marks one @file as ours until @self is freed, or we die. FALSE if it is another recorder's. */
gboolean thr_tracefs_lock (ThrTracefs *self, const char *file);

/* From now on each change is also noted in the file at @path, until it is undone. */
void thr_tracefs_keep_journal (ThrTracefs *self, const char *path);

/* Undoes the changes in @journal, the contents of such a file. */
void thr_tracefs_undo_journal (const ThrTracefs *self, const char *journal);
gboolean thr_tracefs_journal_has (const char *journal, const char *file);

/* Lets the changes so far stay, for when someone else has taken over. */
void thr_tracefs_forget_changes (ThrTracefs *self);

gboolean thr_tracefs_has (const ThrTracefs *self, const char *file);
char *thr_tracefs_get_path (const ThrTracefs *self, const char *file);

/* Returns a descriptor that neither blocks nor passes to children, or -1. */
int thr_tracefs_open (const ThrTracefs *self, const char *file);

/* The contents, or "" if it cannot be read. */
char *thr_tracefs_read (const ThrTracefs *self, const char *file);

/* The setting in a file, in the form that the file takes: "local" for "[local] global", and ""
 * for "no pid". A list has an item on each line. */
char *thr_tracefs_get (const ThrTracefs *self, const char *file);
gboolean thr_tracefs_is (const ThrTracefs *self, const char *file, const char *value);

/* The choices that a file lists. */
GStrv thr_tracefs_list (const ThrTracefs *self, const char *file);

/* One more than the highest number of a CPU that could come online. */
guint thr_tracefs_count_cpus (const ThrTracefs *self);

/* As thr_tracefs_read(), for the counts of a CPU. NULL if there is no such CPU. */
char *thr_tracefs_read_statistics (const ThrTracefs *self, guint cpu);

/* The count in @statistics that has this @name, such as "overrun", or 0. */
guint64 thr_tracefs_find_count (const char *statistics, const char *name);

gboolean thr_tracefs_set (ThrTracefs *self, const char *file, const char *value, GError **error);

/* For what not every kernel has. */
gboolean thr_tracefs_set_if_there (ThrTracefs *self, const char *file, const char *value, GError **error);

/* Adds to a list that was empty at first. */
gboolean thr_tracefs_append (ThrTracefs *self, const char *file, const char *item, GError **error);

/* Gives @event, which is "SYSTEM:EVENT", the trigger @name, under a kernel filter. */
gboolean thr_tracefs_add_trigger (ThrTracefs *self,
                                  const char *event,
                                  const char *name,
                                  const char *filter,
                                  GError **error);

/* Drops the events in the buffer, and does so again when it is freed. */
void thr_tracefs_empty (ThrTracefs *self);

/* Moves the events to the snapshot buffer, which must not be allocated, until it is freed. */
gboolean thr_tracefs_stow (ThrTracefs *self);

/* A change that is not undone. */
void thr_tracefs_write (const ThrTracefs *self, const char *file, const char *value);

/* "events/SYSTEM/EVENT/FILE", for the @event "SYSTEM:EVENT". */
char *thr_tracefs_name_event_file (const char *event, const char *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrTracefs, thr_tracefs_free)
