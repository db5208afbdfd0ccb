/* How trace files are referred to: by name for the user, and by relative path, time offset and
 * fingerprint in saved work. */

#pragma once

#include "core/base/input.h"
#include "core/base/timestamp.h"

/* The file's name without its directory, printable. */
char *thr_path_describe (const char *path);

/* "a.dat", "a.dat and 2 more files" or "Standard input". */
char *thr_paths_describe (const char *first, guint n_files);

/* For a.dat, "a" followed by @suffix. */
char *thr_path_suggest_name (const char *path, const char *suffix);

/* The way to @path from the folder of @workspace_path, which need not exist yet. */
char *thr_path_make_relative (const char *path, const char *workspace_path);

/* The reverse: an absolute path. @path may be one already. */
char *thr_path_resolve (const char *path, const char *workspace_path);

/* Absolute, and without symbolic links in its folders. */
char *thr_path_make_real (const char *path);

/* Not so a pipe, nor a file of tracefs, which claims to be empty. */
gboolean thr_path_can_be_read_twice (const char *path);

gboolean thr_path_is_same_file (const char *a, const char *b);

/* Seconds as a person types them, with or without a sign, a duration such as "-1.5 ms", or
 * "500 ticks". It sets @unit to which of them that is. */
gboolean thr_time_parse_offset (const char *text, ThrTime *offset, ThrTimeUnit *unit);

/* Quick at any size, and the same for a copy of the file. */
char *thr_input_make_fingerprint (const ThrInput *input);

/* Whether @input is the file that had @fingerprint, perhaps with more added to its end. */
gboolean thr_input_continues (const ThrInput *input, const char *fingerprint);
