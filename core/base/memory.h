/* How much memory is left, so that a load can stop before the system kills it. */

#pragma once

#include <glib.h>

/* Bytes that this process can still use without swapping: the least of what the
 * system and its control groups allow. G_MAXUINT64 if they do not say. */
guint64 thr_memory_get_available (void);

/* The same, from the proc/ and sys/ folders below @root. */
guint64 thr_memory_get_available_at (const char *root);

/* Fails with THR_ERROR_NO_MEMORY if @size more bytes would leave the system short.
 * Small sizes pass at no cost. */
gboolean thr_memory_check (guint64 size, GError **error);
