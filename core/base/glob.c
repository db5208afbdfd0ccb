/* Calls fnmatch() in a locale of our own. */

#include "core/base/glob.h"

#include <fnmatch.h>
#include <locale.h>

static locale_t
get_locale (void)
{
  static gsize is_set;
  static locale_t locale;

  if (g_once_init_enter (&is_set))
    {
      locale = newlocale (LC_CTYPE_MASK, "C.UTF-8", (locale_t) 0);
      if (locale == (locale_t) 0)
        locale = newlocale (LC_CTYPE_MASK, "C", (locale_t) 0);
      g_once_init_leave (&is_set, TRUE);
    }
  return locale;
}

gboolean
thr_glob_matches (const char *pattern, const char *text)
{
  locale_t previous = uselocale (get_locale ());
  gboolean matches = fnmatch (pattern, text, 0) == 0;

  uselocale (previous);
  return matches;
}
