/* Takes folded lines apart. */

#include "core/import/folded/line.h"

#include "core/import/common/scan.h"

gboolean
thr_folded_line_has_content (ThrText line)
{
  return line.length > 0 && !(line.data[0] == '#' && (line.length == 1 || thr_scan_is_space (line.data[1])));
}

static gboolean
names_a_frame (ThrText stack)
{
  for (gsize i = 0; i < stack.length; i++)
    if (stack.data[i] != ';' && !g_ascii_isspace (stack.data[i]))
      return TRUE;
  return FALSE;
}

gboolean
thr_folded_take_count (ThrText *line, ThrWeight *count)
{
  ThrText stack = *line;

  while (stack.length > 0 && !thr_scan_is_space (stack.data[stack.length - 1]))
    stack.length--;
  if (!thr_weight_parse (thr_text_skip (*line, stack.length), count) || !names_a_frame (stack))
    return FALSE;

  thr_scan_trailing_spaces (&stack);
  *line = stack;
  return TRUE;
}

void
thr_folded_frames_split (ThrFoldedFrames *self, ThrText stack)
{
  gsize n_open = 0;
  gsize length = 0;

  if (stack.length >= self->capacity)
    {
      self->capacity = stack.length + 1;
      self->ends = g_renew (guint32, self->ends, self->capacity);
      self->brackets = g_renew (guint32, self->brackets, self->capacity);
    }

  /* Only its "]" shows that a "[" encloses anything, and takes back the separators since. */
  for (gsize i = 0; i < stack.length; i++)
    if (stack.data[i] == ';')
      self->ends[length++] = i;
    else if (stack.data[i] == '[')
      self->brackets[n_open++] = length;
    else if (stack.data[i] == ']' && n_open > 0)
      length = self->brackets[--n_open];

  self->ends[length] = stack.length;
  self->length = length + 1;
}

void
thr_folded_frames_clear (ThrFoldedFrames *self)
{
  g_free (self->ends);
  g_free (self->brackets);
}
