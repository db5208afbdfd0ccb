/* Writes and reads the marks around links. */

#include "core/query/latency/phrase.h"

/* A link is OPEN number SEPARATOR text CLOSE. */
#define OPEN "\001"
#define SEPARATOR "\002"
#define CLOSE "\003"

char *
thr_phrase_new_link (const char *text, guint link)
{
  return g_strdup_printf (OPEN "%u" SEPARATOR "%s" CLOSE, link, text);
}

gboolean
thr_phrase_next (const char **phrase, ThrText *piece, guint *link)
{
  const char *start = *phrase;
  char *separator;

  if (*start == '\0')
    return FALSE;

  *link = THR_LINK_NONE;
  if (*start == *OPEN)
    {
      *link = g_ascii_strtoull (start + 1, &separator, 10);
      start = separator + (*separator == *SEPARATOR);
    }

  *piece = (ThrText){ start, strcspn (start, OPEN CLOSE) };
  *phrase = start + piece->length + (start[piece->length] == *CLOSE);
  return TRUE;
}

void
thr_phrase_append_plain (const char *phrase, GString *string)
{
  ThrText piece;
  guint link;

  while (thr_phrase_next (&phrase, &piece, &link))
    thr_string_append (string, piece);
}
