/* The bytes of one file, for reading at any offset from any thread.
 *
 * It reads with pread() and maps nothing, so a file that is cut or overwritten
 * while open gives short or wrong bytes, never SIGBUS. thr_input_check() tells if it was. */

#pragma once

#include <gio/gio.h>
#include <sys/stat.h>

typedef struct _ThrInput ThrInput;

/* Opens @path, or standard input for "-". A pipe is copied to a nameless
 * temporary file. */
ThrInput *thr_input_open (const char *path, GCancellable *cancellable, GError **error);
ThrInput *thr_input_new_from_bytes (const char *name, GBytes *bytes);

/* Runs @command, whose output then stands for the file or folder at @path. How it exits does not matter.
 * @parts are the paths of the files that it reads. */
ThrInput *thr_input_new_from_command (const char *path,
                                      const char *const *command,
                                      GPtrArray *parts,
                                      GCancellable *cancellable,
                                      GError **error);

/* A new input that stands for @original and holds what @converter makes of its
 * bytes from @offset on: a decompressor, say. If those end early or are damaged,
 * it keeps what came before and sets @damage. Output that grows out of all
 * proportion is refused with THR_ERROR_LIMIT. */
ThrInput *thr_input_convert (ThrInput *original,
                             guint64 offset,
                             GConverter *converter,
                             GError **damage,
                             GCancellable *cancellable,
                             GError **error);

ThrInput *thr_input_ref (ThrInput *self);
void thr_input_unref (ThrInput *self);

/* As it was given to thr_input_open(). */
const char *thr_input_get_path (const ThrInput *self);

/* As it was when opened. */
guint64 thr_input_get_size (const ThrInput *self);

/* The same before any conversion. Growth counts from this, or compression inside compression
 * would multiply the limits. */
guint64 thr_input_get_stored_size (const ThrInput *self);

/* Returns how many bytes it read: fewer than @size at the end, or on failure. */
gsize thr_input_read (const ThrInput *self, guint64 offset, void *buffer, gsize size);

/* Who may read a file. */
typedef enum
{
  THR_READERS_OWNER, /* also when it cannot be told, as for a pipe */
  THR_READERS_GROUP,
  THR_READERS_ALL,
} ThrReaders;

/* What identifies a file, whatever it is called, and who may read it. */
typedef struct
{
  struct stat status;
  ThrReaders readers;
} ThrFileIdentity;

gboolean thr_file_identity_init (ThrFileIdentity *self, int fd);

/* If so, the group's part of its mode is a limit for all on the list, and says nothing of the group. */
gboolean thr_file_has_access_list (int fd);

/* Of the file or pipe that was opened. FALSE for an input made from bytes. */
gboolean thr_input_identify (const ThrInput *self, ThrFileIdentity *identity);

/* Those of thr_input_new_from_command(), or NULL. */
const GPtrArray *thr_input_get_parts (const ThrInput *self);

/* Where that file was when it was opened. NULL for a pipe and for standard input. */
const char *thr_input_get_absolute_path (const ThrInput *self);

/* Fails with THR_ERROR_CHANGED, naming the file, if it has been rewritten or cut since it was
 * opened. A file that was renamed, deleted or appended to passes. Call it after reading and
 * before using the result. It usually costs one fstat(). */
gboolean thr_input_check (const ThrInput *self, GError **error);

/* Says that something which was read once could not be read again, so that every later check fails. */
void thr_input_note_failure (const ThrInput *self);

/* Whether opening its path again could give anything else. */
gboolean thr_input_has_changed (const ThrInput *self);

/* Only its start was loaded, so no file may be written from it. Call it before @self is shared. */
void thr_input_mark_partial (ThrInput *self);
gboolean thr_input_is_partial (const ThrInput *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrInput, thr_input_unref)
