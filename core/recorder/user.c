/* Looks users up in the system's databases. */

#include "core/recorder/user.h"

#include "core/base/error.h"

#include <glib/gi18n.h>
#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <unistd.h>

#define ENTRY_SIZE 65536

static ThrUser *
user_new (const struct passwd *entry)
{
  ThrUser *self = g_new (ThrUser, 1);

  *self = (ThrUser){
    .name = g_strdup (entry->pw_name),
    .home = g_strdup (entry->pw_dir),
    .uid = entry->pw_uid,
    .gid = entry->pw_gid,
    .groups = g_new (gid_t, NGROUPS_MAX),
    .n_groups = NGROUPS_MAX,
  };
  getgrouplist (self->name, self->gid, self->groups, &self->n_groups);
  self->n_groups = MIN (self->n_groups, NGROUPS_MAX);
  return self;
}

ThrUser *
thr_user_find (const char *name, GError **error)
{
  g_autofree char *strings = g_malloc (ENTRY_SIZE);
  struct passwd entry, *found = NULL;
  guint64 uid;

  if (g_ascii_string_to_unsigned (name, 10, 0, G_MAXUINT32, &uid, NULL))
    getpwuid_r (uid, &entry, strings, ENTRY_SIZE, &found);
  else
    getpwnam_r (name, &entry, strings, ENTRY_SIZE, &found);

  if (found != NULL)
    return user_new (found);
  g_set_error (error, THR_ERROR, THR_ERROR_USAGE, _ ("There is no user “%s”"), name);
  return NULL;
}

ThrUser *
thr_user_find_invoker (void)
{
  static const char *const variables[] = { "SUDO_UID", "PKEXEC_UID", "DOAS_USER" };

  for (gsize i = 0; i < G_N_ELEMENTS (variables) && geteuid () == 0; i++)
    {
      const char *name = g_getenv (variables[i]);
      g_autoptr (ThrUser) user = name != NULL ? thr_user_find (name, NULL) : NULL;

      if (user != NULL && user->uid != 0)
        return g_steal_pointer (&user);
    }
  return NULL;
}

void
thr_user_free (ThrUser *self)
{
  g_free (self->name);
  g_free (self->home);
  g_free (self->groups);
  g_free (self);
}
