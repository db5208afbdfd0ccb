/* The files that an output is made from, which it must neither replace nor expose.
 *
 * Files are told apart by device and inode, so no path or link disguises one.
 * The functions that ask take NULL as the empty set. */

#pragma once

#include "core/base/input.h"

typedef struct _ThrInputSet ThrInputSet;

ThrInputSet *thr_input_set_new (void);
void thr_input_set_free (ThrInputSet *self);

/* Adds the file that @input was opened from, whatever it is called by now. */
void thr_input_set_add (ThrInputSet *self, ThrInput *input);

/* Adds the file that is now at @path, if there is one. "-" is standard input. */
void thr_input_set_add_path (ThrInputSet *self, const char *path);

gboolean thr_input_set_contains (const ThrInputSet *self, const struct stat *status);

/* Whether anyone may read them all. */
gboolean thr_input_set_is_public (const ThrInputSet *self);

/* Whether @user is sure to be allowed to read them all. */
gboolean thr_input_set_is_readable_by (const ThrInputSet *self, uid_t user);

/* The widest mode that lets nobody read the file at @fd who may not read them all. */
mode_t thr_input_set_get_allowed_mode (const ThrInputSet *self, int fd);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrInputSet, thr_input_set_free)
