/* Something that was mapped as code: a program, a library, a module, or what a JIT compiler made. Its files
 * are looked for on this machine when they are first needed, by any thread. Nothing comes from a network. */

#pragma once

#include "core/base/text.h"

#include <elfutils/libdwfl.h>

typedef struct
{
  char *path;         /* as it was recorded */
  char *label;        /* "[libc.so.6]", for where it has no symbol */
  char *build_id;     /* in hex, or NULL */
  const char *folder; /* the user's, or NULL */

  gboolean is_generated; /* `path` is a perf map */
  gboolean is_trusted;   /* though it has no build id, the file at `path` is the one */

  /* Private. */
  struct ThrPerfBinary *binary;
  GArray *symbols;
  GStringChunk *names;
} ThrPerfObject;

ThrPerfObject *thr_perf_object_new (ThrText path, const char *folder);
void thr_perf_object_free (ThrPerfObject *self);

/* The ELF header of the file that was found for it, or NULL. */
const GElf_Ehdr *thr_perf_object_get_header (ThrPerfObject *self);

/* The function at @offset in its file, or for generated code at that address. NULL if that is not known. */
const char *thr_perf_object_find_symbol (ThrPerfObject *self, guint64 offset);

/* One for thr_perf_object_report(). It reads no separate debug files. */
Dwfl *thr_perf_dwfl_new (void);

/* Has @dwfl know it, with its byte at @offset mapped to @address. FALSE if it has no file, or if something
 * else is there already. */
gboolean thr_perf_object_report (ThrPerfObject *self, Dwfl *dwfl, guint64 address, guint64 offset);

/* The text of a file such as a perf map or kallsyms, or NULL with errno set. It never waits, as for a pipe.
 */
GBytes *thr_perf_read_table (const char *path);

/* Where perf's cache would have the file @name. NULL if @build_id is. */
char *thr_perf_get_cached_path (const char *build_id, const char *name);

/* Hex for up to 20 bytes, or NULL for none. */
char *thr_perf_format_build_id (const guint8 *bytes, gsize size);
