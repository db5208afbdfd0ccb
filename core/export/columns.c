/* Measures text as a terminal does, and pads it. */

#include "core/export/columns.h"

#include "core/base/text.h"

guint
thr_columns_measure (const char *text)
{
  guint width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar character = g_utf8_get_char (text);

      width += character < 0x80                    ? 1
               : g_unichar_iszerowidth (character) ? 0
                                                   : 1 + g_unichar_iswide (character);
    }
  return width;
}

static void
append_padding (GString *string, const char *text, guint width)
{
  guint used = thr_columns_measure (text);

  if (used < width)
    memset (thr_string_extend (string, width - used), ' ', width - used);
}

void
thr_columns_append_left (GString *string, const char *text, guint width)
{
  append_padding (g_string_append (string, text), text, width);
}

void
thr_columns_append_right (GString *string, const char *text, guint width)
{
  append_padding (string, text, width);
  g_string_append (string, text);
}
