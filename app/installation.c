/* Works out from the executable's own path which of the three layouts applies. */

#include "app/installation.h"

#include "app/directories.h"
#include "core/import/ctf/transcript.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <sys/stat.h>

typedef struct
{
  const char *installed; /* absolute */
  const char *moved;     /* from the folder of the programs, or from that of the helper */
  const char *built;     /* from the build directory */
} Location;

static gboolean
is_same_directory (const char *path, const char *other_path)
{
  struct stat status, other;

  return stat (path, &status) == 0 && stat (other_path, &other) == 0 && status.st_dev == other.st_dev
         && status.st_ino == other.st_ino;
}

/* Every program and test is two levels below it. NULL if @directory is in none. */
static char *
find_build_directory (const char *directory)
{
  g_autofree char *marker = g_canonicalize_filename ("../../meson-info", directory);

  return g_file_test (marker, G_FILE_TEST_IS_DIR) ? g_path_get_dirname (marker) : NULL;
}

static char *
find (const Location *location)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *directory = program != NULL ? g_path_get_dirname (program) : NULL;
  g_autofree char *build = NULL;
  g_autofree char *moved = NULL;

  /* An installed program, which may be root's, trusts nothing that lies around its prefix. */
  if (directory == NULL || is_same_directory (directory, BINDIR) || is_same_directory (directory, LIBEXECDIR))
    return g_strdup (location->installed);

  build = find_build_directory (directory);
  if (build != NULL)
    return g_build_filename (build, location->built, NULL);

  moved = g_canonicalize_filename (location->moved, directory);
  return g_strdup (g_file_test (moved, G_FILE_TEST_EXISTS) ? moved : location->installed);
}

void
thr_installation_set_up_locale (void)
{
  g_autofree char *directory = find (&(Location){ LOCALEDIR, "../share/locale", "po" });

  setlocale (LC_ALL, "");

  /* Times always have a decimal point, as options and other tools take them. Beside a count
   * that is grouped with points, 25.964 ms would be read as 26 seconds. */
  if (!g_str_equal (localeconv ()->decimal_point, "."))
    setlocale (LC_NUMERIC, "C");

  bindtextdomain (GETTEXT_PACKAGE, directory);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}

/* The C library does the grouping, by a locale of our own, which it finds only through LOCPATH. */
void
thr_installation_group_digits (void)
{
  g_autofree char *directory = find (&(Location){ PKGDATADIR, "../share/thresher", "data" });
  g_autofree char *users_path = g_strdup (g_getenv ("LOCPATH"));

  if (localeconv ()->thousands_sep[0] != '\0')
    return;

  g_setenv ("LOCPATH", directory, TRUE);
  setlocale (LC_NUMERIC, "numbers");
  if (users_path != NULL)
    g_setenv ("LOCPATH", users_path, TRUE);
  else
    g_unsetenv ("LOCPATH");
}

#define CTF_READER "/thresher-read-ctf"

void
thr_installation_set_up_ctf (void)
{
  g_autofree char *reader =
      find (&(Location){ LIBEXECDIR CTF_READER, "../libexec" CTF_READER, "app/ctf" CTF_READER });

  g_setenv (THR_CTF_READER_VARIABLE, reader, TRUE);
}

char *
thr_installation_find_manual (void)
{
  return find (&(Location){ DOCDIR "/manual.html", "../share/doc/thresher/manual.html", "docs/manual.html" });
}

char *
thr_installation_find_sample (void)
{
  return find (&(Location){ PKGDATADIR "/sample.dat", "../share/thresher/sample.dat", "data/sample.dat" });
}

char *
thr_installation_find_schemas (void)
{
  return find (&(Location){ SCHEMADIR, "../share/glib-2.0/schemas", "data" });
}
