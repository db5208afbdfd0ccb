/* Searches a task's names. */

#include "core/model/task.h"

#include "core/base/order.h"
#include "core/base/text.h"

static gboolean
name_began_by (gconstpointer names, guint32 index, gint64 time)
{
  return ((const ThrTaskName *) names)[index].since <= time;
}

const char *
thr_task_get_name_at (const ThrTask *self, ThrTime time)
{
  return self->names[thr_bisect (self->names, 1, self->n_names, time, name_began_by) - 1].name;
}

gboolean
thr_task_matches (const ThrTask *self, const char *pattern)
{
  for (guint i = 0; i < self->n_names; i++)
    if (g_str_equal (pattern, self->names[i].name) || thr_glob_matches (pattern, self->names[i].name))
      return TRUE;
  return FALSE;
}
