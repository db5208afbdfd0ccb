/* Finds the shortest name that no other source has. */

#include "core/query/source-name.h"

/* The last @n_parts of its path. */
static const char *
get_tail (const ThrSource *source, guint n_parts)
{
  const char *path = thr_input_get_path (source->input);
  const char *tail = path + strlen (path);

  while (tail > path && (tail[-1] != '/' || --n_parts > 0))
    tail--;
  return tail;
}

static gboolean
is_unique (const ThrSource *self, const ThrTrace *trace, guint n_parts)
{
  for (guint i = 0; i < trace->sources->len; i++)
    if (i != self->index
        && g_str_equal (get_tail (g_ptr_array_index (trace->sources, i), n_parts), get_tail (self, n_parts)))
      return FALSE;
  return TRUE;
}

char *
thr_source_format_name (const ThrSource *self, const ThrTrace *trace)
{
  g_autofree char *numbered = NULL;

  for (guint n_parts = 1; n_parts <= 2; n_parts++)
    if (is_unique (self, trace, n_parts))
      return thr_text_to_printable (thr_text_from_string (get_tail (self, n_parts)));

  numbered = g_strdup_printf ("%s (%u)", get_tail (self, 1), self->index + 1);
  return thr_text_to_printable (thr_text_from_string (numbered));
}
