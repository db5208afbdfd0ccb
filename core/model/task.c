/* Searches a task's names. */

#include "core/model/task.h"

#include "core/base/text.h"

const char *
thr_task_get_name_at (const ThrTask *self, ThrTime time)
{
  guint low = 0;

  for (guint high = self->n_names; high - low > 1;)
    {
      guint middle = low + (high - low) / 2;

      if (self->names[middle].since <= time)
        low = middle;
      else
        high = middle;
    }
  return self->names[low].name;
}

gboolean
thr_task_matches (const ThrTask *self, const char *pattern)
{
  for (guint i = 0; i < self->n_names; i++)
    if (g_str_equal (pattern, self->names[i].name) || thr_glob_matches (pattern, self->names[i].name))
      return TRUE;
  return FALSE;
}
