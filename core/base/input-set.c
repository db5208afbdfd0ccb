/* Looks the files up anew for each question, as names and modes change while a window is open. */

#include "core/base/input-set.h"

#include <fcntl.h>
#include <unistd.h>

/* It has an input, a path or both. */
typedef struct
{
  ThrInput *input;
  char *path;
  gboolean is_watched;
} Member;

struct _ThrInputSet
{
  GArray *members;
};

static void
member_clear (gpointer data)
{
  Member *self = data;

  g_clear_pointer (&self->input, thr_input_unref);
  g_free (self->path);
}

ThrInputSet *
thr_input_set_new (void)
{
  ThrInputSet *self = g_new0 (ThrInputSet, 1);

  self->members = g_array_new (FALSE, FALSE, sizeof (Member));
  g_array_set_clear_func (self->members, member_clear);
  return self;
}

void
thr_input_set_free (ThrInputSet *self)
{
  g_array_unref (self->members);
  g_free (self);
}

static guint
count_members (const ThrInputSet *self)
{
  return self != NULL ? self->members->len : 0;
}

static const Member *
get_member (const ThrInputSet *self, guint index)
{
  return &g_array_index (self->members, Member, index);
}

static void
add_member (ThrInputSet *self, ThrInput *input, const char *path, gboolean is_watched)
{
  Member member = { input != NULL ? thr_input_ref (input) : NULL, g_strdup (path), is_watched };

  g_array_append_val (self->members, member);
}

void
thr_input_set_add (ThrInputSet *self, ThrInput *input)
{
  const GPtrArray *parts = thr_input_get_parts (input);

  add_member (self, input, thr_input_get_absolute_path (input), TRUE);
  for (guint i = 0; parts != NULL && i < parts->len; i++)
    thr_input_set_add_path (self, parts->pdata[i]);
}

void
thr_input_set_add_path (ThrInputSet *self, const char *path)
{
  add_member (self, NULL, path, FALSE);
}

void
thr_input_set_add_all (ThrInputSet *self, const ThrInputSet *other, gboolean watches)
{
  for (guint i = 0; i < count_members (other); i++)
    {
      const Member *member = get_member (other, i);

      add_member (self, member->input, member->path, watches && member->is_watched);
    }
}

void
thr_input_set_keep_opened (ThrInputSet *self)
{
  for (guint i = count_members (self); i-- > 0;)
    if (get_member (self, i)->input == NULL)
      g_array_remove_index (self->members, i);
}

gboolean
thr_input_set_check (const ThrInputSet *self, GError **error)
{
  for (guint i = 0; i < count_members (self); i++)
    if (get_member (self, i)->is_watched && !thr_input_check (get_member (self, i)->input, error))
      return FALSE;
  return TRUE;
}

gboolean
thr_input_set_is_partial (const ThrInputSet *self)
{
  for (guint i = 0; i < count_members (self); i++)
    if (get_member (self, i)->is_watched && thr_input_is_partial (get_member (self, i)->input))
      return TRUE;
  return FALSE;
}

static gboolean
identify_path (const char *path, ThrFileIdentity *identity)
{
  /* To open a FIFO for reading would disturb its writer. */
  int flags = O_CLOEXEC | (g_file_test (path, G_FILE_TEST_IS_REGULAR) ? O_RDONLY : O_PATH);
  int fd = g_str_equal (path, "-") ? fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open (path, flags);
  gboolean is_known = fd >= 0 && thr_file_identity_init (identity, fd);

  if (fd >= 0)
    close (fd);
  return is_known;
}

/* An array of ThrFileIdentity. */
static GArray *
identify_all (const ThrInputSet *self)
{
  GArray *identities = g_array_new (FALSE, FALSE, sizeof (ThrFileIdentity));
  ThrFileIdentity identity;

  for (guint i = 0; i < count_members (self); i++)
    {
      const Member *member = get_member (self, i);

      if (member->input != NULL && thr_input_identify (member->input, &identity))
        g_array_append_val (identities, identity);
      if (member->path != NULL && identify_path (member->path, &identity))
        g_array_append_val (identities, identity);
    }
  return identities;
}

gboolean
thr_input_set_contains (const ThrInputSet *self, const struct stat *status)
{
  g_autoptr (GArray) identities = identify_all (self);

  /* One terminal or socket may well be both read and written. */
  if (!S_ISREG (status->st_mode) && !S_ISFIFO (status->st_mode))
    return FALSE;

  for (guint i = 0; i < identities->len; i++)
    {
      const struct stat *input = &g_array_index (identities, ThrFileIdentity, i).status;

      if (input->st_dev == status->st_dev && input->st_ino == status->st_ino)
        return TRUE;
    }
  return FALSE;
}

ThrAudience
thr_input_set_find_audience (const ThrInputSet *self)
{
  g_autoptr (GArray) identities = identify_all (self);
  ThrAudience audience = { THR_READERS_ALL, -1, -1 };

  for (guint i = 0; i < identities->len; i++)
    {
      const ThrFileIdentity *identity = &g_array_index (identities, ThrFileIdentity, i);

      if (identity->readers == THR_READERS_ALL)
        continue;
      if (audience.readers == THR_READERS_ALL)
        audience = (ThrAudience){ identity->readers, identity->status.st_uid, identity->status.st_gid };

      if (identity->status.st_uid != audience.owner)
        audience.owner = -1;
      if (identity->readers == THR_READERS_OWNER || identity->status.st_gid != audience.group)
        audience.readers = THR_READERS_OWNER;
    }
  return audience;
}
