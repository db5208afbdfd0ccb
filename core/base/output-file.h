/* A file that is written whole or not at all.
 *
 * The bytes go to a temporary file beside the target, which takes the target's place,
 * mode and owner only on thr_output_file_commit(). A symbolic link is followed, not
 * replaced. Devices, pipes and "-", which is standard output, are written directly. */

#pragma once

#include "core/base/input-set.h"

#include <sys/types.h>

typedef struct _ThrOutputFile ThrOutputFile;

/* Opens a file for what is made from @inputs, which may be NULL. It refuses a target that is
 * one of them, and nobody may read the result who may not read them all. Once one has
 * been rewritten or cut, every write fails, and so does the commit.
 *
 * The errors of both opening and committing are printable, and name the file. */
ThrOutputFile *thr_output_file_open (const char *path, const ThrInputSet *inputs, GError **error);

/* Opens a file of mode 0600 that belongs to @owner and @group, whatever was at @path before.
 * Either may be -1, for our own. */
ThrOutputFile *thr_output_file_open_private (const char *path, uid_t owner, gid_t group, GError **error);

/* Before a commit, this leaves an older file as it was, and nothing else behind. */
void thr_output_file_free (ThrOutputFile *self);

/* It belongs to @self, and has no buffer. */
GOutputStream *thr_output_file_get_stream (const ThrOutputFile *self);

/* Where the temporary file is, or NULL if the target is written directly. Only a
 * temporary file is sure to be empty at first, and to allow seeking. */
const char *thr_output_file_get_directory (const ThrOutputFile *self);

/* Syncs what was written, and puts it in place. Call it once at most. */
gboolean thr_output_file_commit (ThrOutputFile *self, GError **error);

/* Says in @error that this file could not be written, unless it is a cancellation or is about a
 * changed input. */
void thr_output_file_name_error (const ThrOutputFile *self, GError **error);

/* Opens, writes and commits. */
gboolean thr_output_file_save (const char *path,
                               const ThrInputSet *inputs,
                               const void *data,
                               gsize size,
                               GError **error);

/* How much text is worth gathering before it is written. */
#define THR_OUTPUT_BLOCK_SIZE ((gsize) 256 << 10)

/* Writes all of @text, and empties it even if that fails. */
gboolean
thr_string_write_out (GString *text, GOutputStream *stream, GCancellable *cancellable, GError **error);

/* Opens an empty file in @directory that has no name, and so goes when it is closed.
 * Returns -1 and sets errno on failure. */
int thr_open_scratch_file (const char *directory);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrOutputFile, thr_output_file_free)
