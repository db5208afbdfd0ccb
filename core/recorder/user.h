/* A user of this machine, for whom root records: the owner of the file, or of the command. */

#pragma once

#include <glib.h>
#include <sys/types.h>

typedef struct
{
  char *name;
  char *home;
  uid_t uid;
  gid_t gid;
  gid_t *groups; /* all that the user is in */
  int n_groups;
} ThrUser;

/* By name or by number. The error is THR_ERROR_USAGE. */
ThrUser *thr_user_find (const char *name, GError **error);

/* Whoever made us root through sudo, pkexec or doas. NULL if we are not root, or if root did. */
ThrUser *thr_user_find_invoker (void);

void thr_user_free (ThrUser *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrUser, thr_user_free)
