/* Reads what is left from /proc and the control groups. */

#include "core/base/memory.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <glib/gi18n.h>
#include <malloc.h>
#include <sys/resource.h>

/* Left for the window, and for everything else on the machine. */
#define RESERVE ((guint64) 64 << 20)

/* A thread's stack counts in full against `ulimit`, and it needs room to work in too. */
#define BYTES_PER_THREAD ((guint64) 64 << 20)

#define TOO_SMALL_TO_CHECK ((guint64) 4 << 20)
#define METER_STEP ((guint64) 8 << 20)

/* The rest of the first line that starts with @key in a file, or NULL. A number may
 * stand before a key that starts with a colon. */
static char *
read_line (const char *folder, const char *name, const char *key)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *contents = NULL;
  ThrText prefix = thr_text_from_string (key);
  ThrText rest;

  if (!g_file_get_contents (path, &contents, &rest.length, NULL))
    return NULL;

  for (rest.data = contents; rest.length > 0;)
    {
      ThrText line = thr_text_split (&rest, '\n');

      while (key[0] == ':' && line.length > 0 && g_ascii_isdigit (line.data[0]))
        line = thr_text_skip (line, 1);
      if (thr_text_has_prefix (line, prefix))
        return g_strstrip (g_strndup (line.data + prefix.length, line.length - prefix.length));
    }
  return NULL;
}

static gboolean
read_number (const char *folder, const char *name, const char *key, guint64 *number)
{
  g_autofree char *line = read_line (folder, name, key);

  if (line == NULL || !g_ascii_isdigit (line[0]))
    return FALSE;

  *number = g_ascii_strtoull (line, NULL, 10);
  return TRUE;
}

/* Where each version of control groups keeps things. */
typedef struct
{
  const char *controller; /* as /proc/self/cgroup names it, between colons */
  const char *mount;
  const char *limit_file;
  const char *anonymous_key;
} Hierarchy;

static const Hierarchy hierarchies[] = {
  { "::", "sys/fs/cgroup", "memory.max", "anon " },
  { ":memory:", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss " },
};

static guint64
get_available_in_group (const char *root, const Hierarchy *hierarchy, const char *group)
{
  g_autofree char *folder = g_build_filename (root, hierarchy->mount, group, NULL);
  guint64 limit;
  guint64 used;

  /* Only anonymous memory counts as used: the page cache gives way. */
  if (!read_number (folder, hierarchy->limit_file, "", &limit)
      || !read_number (folder, "memory.stat", hierarchy->anonymous_key, &used))
    return G_MAXUINT64;
  return limit - MIN (used, limit);
}

/* Any group from ours up to the root may set the limit. */
static guint64
get_available_in_hierarchy (const char *root, const Hierarchy *hierarchy)
{
  g_autofree char *group = read_line (root, "proc/self/cgroup", hierarchy->controller);
  guint64 available = G_MAXUINT64;

  for (char *end = group != NULL ? strchr (group, '\0') : NULL; end != NULL; end = strrchr (group, '/'))
    {
      guint64 in_group;

      *end = '\0';
      in_group = get_available_in_group (root, hierarchy, group);
      available = MIN (available, in_group);
    }
  return available;
}

/* What `ulimit -v` or `ulimit -d` leaves. */
static guint64
get_available_under_limit (const char *root, const char *limit_key, const char *used_key)
{
  guint64 limit;
  guint64 kibibytes;

  if (!read_number (root, "proc/self/limits", limit_key, &limit)
      || !read_number (root, "proc/self/status", used_key, &kibibytes))
    return G_MAXUINT64;
  return limit - MIN (kibibytes * 1024, limit);
}

guint64
thr_memory_get_available_at (const char *root)
{
  guint64 addresses = get_available_under_limit (root, "Max address space", "VmSize:");
  guint64 data = get_available_under_limit (root, "Max data size", "VmData:");
  guint64 available = MIN (addresses, data);
  guint64 kibibytes;

  if (read_number (root, "proc/meminfo", "MemAvailable:", &kibibytes))
    available = MIN (available, kibibytes * 1024);

  for (gsize i = 0; i < G_N_ELEMENTS (hierarchies); i++)
    {
      guint64 in_hierarchy = get_available_in_hierarchy (root, &hierarchies[i]);

      available = MIN (available, in_hierarchy);
    }
  return available;
}

guint64
thr_memory_get_available (void)
{
  return thr_memory_get_available_at ("/");
}

static gboolean
has_limit (int resource)
{
  struct rlimit limit;

  return getrlimit (resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

void
thr_memory_set_up (void)
{
  /* glibc reserves 64 MiB of addresses for each thread's heap, and a thread that cannot get them
   * maps a page for every allocation. No estimate would hold. */
#ifdef M_ARENA_MAX
  if (has_limit (RLIMIT_AS))
    mallopt (M_ARENA_MAX, 1);
#endif
}

void
thr_memory_give_back (void)
{
#ifdef __GLIBC__
  malloc_trim (0);
#endif
}

guint
thr_memory_count_threads (void)
{
  guint64 n_threads;

  if (!has_limit (RLIMIT_AS) && !has_limit (RLIMIT_DATA))
    return G_MAXUINT;

  n_threads = thr_memory_get_available () / BYTES_PER_THREAD;
  return CLAMP (n_threads, 1, G_MAXUINT);
}

gboolean
thr_memory_can_spare (guint64 size)
{
  guint64 kibibytes = 0;

  read_number ("/", "proc/self/status", "RssAnon:", &kibibytes);
  return thr_memory_get_available () >= 2 * size + kibibytes * 1024 + RESERVE;
}

static gboolean
check_against (guint64 size, guint64 available, GError **error)
{
  g_autofree char *needed_text = NULL;
  g_autofree char *available_text = NULL;

  available -= MIN (available, RESERVE);
  if (size <= available)
    return TRUE;

  needed_text = g_format_size (size);
  available_text = g_format_size (available);
  return thr_fail (error, THR_ERROR_NO_MEMORY,
                   /* Translators: "it" is a trace, and each %s is a size such as "1.5 GB". */
                   _ ("It needs about %s more memory, and only %s is free"), needed_text, available_text);
}

gboolean
thr_memory_check (guint64 size, GError **error)
{
  return size < TOO_SMALL_TO_CHECK || check_against (size, thr_memory_get_available (), error);
}

gboolean
thr_memory_meter_add (ThrMemoryMeter *self, guint64 size, GError **error)
{
  guint64 available;
  guint64 taken;
  guint64 needed;

  if (G_LIKELY (atomic_fetch_add (&self->unchecked, size) + size < METER_STEP))
    return TRUE;

  g_bit_lock (&self->lock, 0);
  available = thr_memory_get_available ();
  self->most_available = MAX (self->most_available, available);
  self->total += atomic_exchange (&self->unchecked, 0);

  /* Guesses that were too generous, and what has been freed since, are forgotten here. */
  taken = self->most_available - available;
  self->total = MIN (self->total, taken + size + METER_STEP);
  needed = self->total;
  g_bit_unlock (&self->lock, 0);

  return check_against (needed, available, error);
}
