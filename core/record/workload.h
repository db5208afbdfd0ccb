/* The user's command. It is started at once, so that its pid can be followed, but it waits
 * to run its program until tracing is on. */

#pragma once

#include "core/record/user.h"

#include <gio/gio.h>

typedef struct _ThrWorkload ThrWorkload;

/* It runs as @user, or as we do if that is NULL. @on_exit is cancelled when the command
 * ends. With @keeps_off_stdout, what it prints goes to standard error. */
ThrWorkload *thr_workload_new (const char *const *command,
                               const ThrUser *user,
                               gboolean keeps_off_stdout,
                               GCancellable *on_exit,
                               GError **error);

/* A command that is still running gets SIGTERM, and one that was never released does not run. */
void thr_workload_free (ThrWorkload *self);

const char *thr_workload_get_pid (const ThrWorkload *self);
void thr_workload_release (ThrWorkload *self);

/* Fails if the command has ended, and neither succeeded nor was interrupted. */
gboolean thr_workload_check (const ThrWorkload *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrWorkload, thr_workload_free)
