/* Names, relative paths, offsets and fingerprints. */

#include "core/session/trace-files.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdlib.h>

#define SAMPLE_SIZE ((gsize) 64 << 10)

char *
thr_path_describe (const char *path)
{
  g_autofree char *base = g_path_get_basename (path);

  return thr_text_to_printable (thr_text_from_string (base));
}

char *
thr_paths_describe (const char *first, guint n_files)
{
  g_autofree char *name =
      g_str_equal (first, "-") ? g_strdup (_ ("Standard input")) : thr_path_describe (first);
  guint n_more = n_files - 1;

  if (n_more == 0)
    return g_steal_pointer (&name);
  return g_strdup_printf (ngettext ("%s and %u more file", "%s and %u more files", n_more), name, n_more);
}

char *
thr_path_suggest_name (const char *path, const char *suffix)
{
  g_autofree char *name = g_filename_display_basename (g_str_equal (path, "-") ? "trace" : path);
  char *dot = strrchr (name, '.');

  if (dot != NULL && dot != name)
    *dot = '\0';
  return g_strconcat (name, suffix, NULL);
}

/* Without symbolic links, so that ".." leads where it seems to. */
static char *
get_real_folder (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *real = realpath (folder, NULL);

  return g_canonicalize_filename (real != NULL ? real : folder, NULL);
}

/* A link to a workspace stands for the workspace where it really is. */
static char *
get_workspace_folder (const char *path)
{
  g_autofree char *real = realpath (path, NULL);

  return get_real_folder (real != NULL ? real : path);
}

static GStrv
split_folder (const char *folder)
{
  return g_strsplit (g_path_skip_root (folder), "/", 0);
}

char *
thr_path_make_relative (const char *path, const char *workspace_path)
{
  g_autofree char *from_folder = get_workspace_folder (workspace_path);
  g_autofree char *to_folder = get_real_folder (path);
  g_autofree char *name = g_path_get_basename (path);
  g_auto (GStrv) from = split_folder (from_folder);
  g_auto (GStrv) to = split_folder (to_folder);
  GString *way = g_string_new (NULL);
  guint n_shared = 0;

  while (from[n_shared] != NULL && g_strcmp0 (from[n_shared], to[n_shared]) == 0)
    n_shared++;
  for (guint i = n_shared; from[i] != NULL; i++)
    g_string_append (way, "../");
  for (guint i = n_shared; to[i] != NULL; i++)
    g_string_append_printf (way, "%s/", to[i]);
  return g_string_free (g_string_append (way, name), FALSE);
}

char *
thr_path_resolve (const char *path, const char *workspace_path)
{
  g_autofree char *folder = get_workspace_folder (workspace_path);

  return g_canonicalize_filename (path, folder);
}

char *
thr_path_make_real (const char *path)
{
  g_autofree char *folder = get_real_folder (path);
  g_autofree char *name = g_path_get_basename (path);

  return g_build_filename (folder, name, NULL);
}

gboolean
thr_path_can_be_read_twice (const char *path)
{
  GStatBuf status;

  return !g_str_equal (path, "-") && g_stat (path, &status) == 0 && S_ISREG (status.st_mode)
         && status.st_size > 0;
}

gboolean
thr_path_is_same_file (const char *a, const char *b)
{
  GStatBuf first, second;

  return g_stat (a, &first) == 0 && g_stat (b, &second) == 0 && first.st_dev == second.st_dev
         && first.st_ino == second.st_ino;
}

gboolean
thr_time_parse_offset (const char *text, ThrTime *offset, ThrTimeUnit *unit)
{
  g_autofree char *trimmed = g_strstrip (g_strdup (text));
  const char *size = trimmed + (trimmed[0] == '-' || trimmed[0] == '+');

  *unit = thr_time_parse_ticks (size, offset) ? THR_UNIT_TICKS : THR_UNIT_NANOSECONDS;
  if (*unit != THR_UNIT_TICKS && !thr_time_parse_seconds (thr_text_from_string (size), offset)
      && !thr_time_parse_duration (size, offset))
    return FALSE;
  if (*offset < 0 || *offset > THR_TIME_MAX)
    return FALSE;

  if (trimmed[0] == '-')
    *offset = -*offset;
  return TRUE;
}

/* Of the first @size bytes. */
static char *
make_fingerprint (const ThrInput *input, guint64 size)
{
  gsize sample_size = MIN (size, SAMPLE_SIZE);
  g_autofree guchar *sample = g_malloc (2 * SAMPLE_SIZE);
  gsize length = thr_input_read (input, 0, sample, sample_size);
  g_autofree char *sum = NULL;

  length += thr_input_read (input, size - sample_size, sample + length, sample_size);
  sum = g_compute_checksum_for_data (G_CHECKSUM_SHA256, sample, length);
  return g_strdup_printf ("%" G_GUINT64_FORMAT ":%s", size, sum);
}

char *
thr_input_make_fingerprint (const ThrInput *input)
{
  return make_fingerprint (input, thr_input_get_size (input));
}

gboolean
thr_input_continues (const ThrInput *input, const char *fingerprint)
{
  guint64 size = g_ascii_strtoull (fingerprint, NULL, 10);
  g_autofree char *own = size <= thr_input_get_size (input) ? make_fingerprint (input, size) : NULL;

  return g_strcmp0 (own, fingerprint) == 0;
}
