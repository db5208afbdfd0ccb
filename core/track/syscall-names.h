/* The names of system calls by number. */

#pragma once

#include <glib.h>

/* @architecture is as `uname -m` prints it, or NULL. Returns NULL if it or the number
 * is not known. */
const char *thr_syscall_find_name (const char *architecture, gint64 number);
