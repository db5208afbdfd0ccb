/* Remembers the identity of each file, and compares outputs with them. */

#include "core/base/input-set.h"

#include <fcntl.h>
#include <unistd.h>

struct _ThrInputSet
{
  GArray *identities; /* ThrFileIdentity */
};

ThrInputSet *
thr_input_set_new (void)
{
  ThrInputSet *self = g_new0 (ThrInputSet, 1);

  self->identities = g_array_new (FALSE, FALSE, sizeof (ThrFileIdentity));
  return self;
}

void
thr_input_set_free (ThrInputSet *self)
{
  g_array_unref (self->identities);
  g_free (self);
}

void
thr_input_set_add (ThrInputSet *self, ThrInput *input)
{
  const ThrFileIdentity *identity = thr_input_get_identity (input);

  if (identity != NULL)
    g_array_append_vals (self->identities, identity, 1);
}

void
thr_input_set_add_path (ThrInputSet *self, const char *path)
{
  /* To open a FIFO for reading would disturb its writer. */
  int flags = O_CLOEXEC | (g_file_test (path, G_FILE_TEST_IS_REGULAR) ? O_RDONLY : O_PATH);
  int fd = g_str_equal (path, "-") ? fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open (path, flags);
  ThrFileIdentity identity;

  if (fd < 0)
    return;
  if (thr_file_identity_init (&identity, fd))
    g_array_append_val (self->identities, identity);
  close (fd);
}

static guint
count_files (const ThrInputSet *self)
{
  return self != NULL ? self->identities->len : 0;
}

static const ThrFileIdentity *
get_identity (const ThrInputSet *self, guint index)
{
  return &g_array_index (self->identities, ThrFileIdentity, index);
}

gboolean
thr_input_set_contains (const ThrInputSet *self, const struct stat *status)
{
  /* One terminal or socket may well be both read and written. */
  if (!S_ISREG (status->st_mode) && !S_ISFIFO (status->st_mode))
    return FALSE;

  for (guint i = 0; i < count_files (self); i++)
    if (get_identity (self, i)->status.st_dev == status->st_dev
        && get_identity (self, i)->status.st_ino == status->st_ino)
      return TRUE;
  return FALSE;
}

gboolean
thr_input_set_is_public (const ThrInputSet *self)
{
  for (guint i = 0; i < count_files (self); i++)
    if (get_identity (self, i)->readers != THR_READERS_ALL)
      return FALSE;
  return TRUE;
}

gboolean
thr_input_set_is_readable_by (const ThrInputSet *self, uid_t user)
{
  for (guint i = 0; i < count_files (self); i++)
    if (get_identity (self, i)->readers != THR_READERS_ALL && get_identity (self, i)->status.st_uid != user)
      return FALSE;
  return TRUE;
}

mode_t
thr_input_set_get_allowed_mode (const ThrInputSet *self, int fd)
{
  struct stat status;

  if (thr_input_set_is_public (self))
    return 0777;
  if (fstat (fd, &status) != 0 || thr_file_has_access_list (fd))
    return 0700;

  for (guint i = 0; i < count_files (self); i++)
    {
      const ThrFileIdentity *identity = get_identity (self, i);

      if (identity->readers == THR_READERS_OWNER
          || (identity->readers == THR_READERS_GROUP && identity->status.st_gid != status.st_gid))
        return 0700;
    }
  return 0770;
}
