/* Measures the edit distance between names. */

#include "core/query/expression/spelling.h"

#include <string.h>

/* Longer names are judged by their start. */
#define MAX_LENGTH 48

/* Insertions, deletions, changes and swaps of neighbours. */
static guint
count_edits (const char *a, const char *b)
{
  gsize a_length = strnlen (a, MAX_LENGTH), b_length = strnlen (b, MAX_LENGTH);
  guint8 edits[MAX_LENGTH + 1][MAX_LENGTH + 1];

  for (gsize i = 0; i <= MAX_LENGTH; i++)
    edits[i][0] = edits[0][i] = i;

  for (gsize i = 1; i <= a_length; i++)
    for (gsize j = 1; j <= b_length; j++)
      {
        int changed = edits[i - 1][j - 1] + (g_ascii_tolower (a[i - 1]) != g_ascii_tolower (b[j - 1]));
        int shifted = MIN (edits[i - 1][j], edits[i][j - 1]) + 1;

        if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
          changed = MIN (changed, edits[i - 2][j - 2] + 1);
        edits[i][j] = MIN (changed, shifted);
      }
  return edits[a_length][b_length];
}

const char *
thr_find_nearest_name (const char *name, const GPtrArray *candidates)
{
  const char *nearest = NULL;
  guint lowest = G_MAXUINT;

  for (guint i = 0; i < candidates->len; i++)
    {
      const char *candidate = g_ptr_array_index (candidates, i);

      /* What is only left off counts for less, so that "prio" leads to next_prio and not to PID. */
      guint cost = count_edits (name, candidate) * (strstr (candidate, name) != NULL ? 1 : 4);

      if (cost < lowest)
        {
          lowest = cost;
          nearest = candidate;
        }
    }
  return nearest;
}

gboolean
thr_is_near_name (const char *name, const char *candidate)
{
  return count_edits (name, candidate) <= strlen (name) / 3;
}
