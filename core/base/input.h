/* The bytes of one file, for reading at any offset from any thread.
 *
 * It reads with pread() and maps nothing, so a file that is cut or overwritten
 * while open gives short or wrong bytes, never SIGBUS. */

#pragma once

#include <gio/gio.h>
#include <sys/stat.h>

typedef struct _ThrInput ThrInput;

/* Opens @path, or standard input for "-". A pipe is copied to a nameless
 * temporary file. */
ThrInput *thr_input_open (const char *path, GCancellable *cancellable, GError **error);
ThrInput *thr_input_new_from_bytes (const char *name, GBytes *bytes);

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

/* Of the file or pipe that was opened, as it was then. NULL for an input made from bytes. */
const ThrFileIdentity *thr_input_get_identity (const ThrInput *self);

/* Whether the file at its path is no longer the one that was opened. */
gboolean thr_input_has_changed (const ThrInput *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrInput, thr_input_unref)
