/* The files that an output is made from, which it must not replace, expose or misquote.
 *
 * Files are told apart by device and inode, so no path or link disguises one.
 * A const set may be NULL, for the empty one. */

#pragma once

#include "core/base/input.h"

typedef struct _ThrInputSet ThrInputSet;

/* Who is sure to be allowed to read every file of a set. */
typedef struct
{
  ThrReaders readers;
  uid_t owner; /* unless all may; -1 if they have several owners */
  gid_t group; /* for THR_READERS_GROUP */
} ThrAudience;

ThrInputSet *thr_input_set_new (void);
void thr_input_set_free (ThrInputSet *self);

/* Adds the file that @input was opened from, whatever it is called by now, and any that
 * takes its name. The set watches @input for changes. */
void thr_input_set_add (ThrInputSet *self, ThrInput *input);

/* Adds whichever file is at @path when the set is asked. "-" is standard input. */
void thr_input_set_add_path (ThrInputSet *self, const char *path);

/* Adds the files of @other, and if it @watches, watches those that @other does. */
void thr_input_set_add_all (ThrInputSet *self, const ThrInputSet *other, gboolean watches);

/* Removes the files that were added by path alone. */
void thr_input_set_keep_opened (ThrInputSet *self);

/* thr_input_check() for each that it watches. */
gboolean thr_input_set_check (const ThrInputSet *self, GError **error);

gboolean thr_input_set_contains (const ThrInputSet *self, const struct stat *status);
ThrAudience thr_input_set_find_audience (const ThrInputSet *self);

/* Whether only the start of a watched file was loaded. */
gboolean thr_input_set_is_partial (const ThrInputSet *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrInputSet, thr_input_set_free)
