/* Finds the families by name, and gives the busiest different hues. */

#include "core/track/families.h"

#include "core/base/order.h"

#define MIN_STEM_LENGTH 3

/* Who is busiest is judged from this many instants on each of this many CPUs. */
#define N_INSTANTS 512
#define MAX_SAMPLED_CPUS 64

typedef struct
{
  guint32 family;
  guint32 n_instants, n_entries;
} Standing;

static ThrText
get_stem (const char *name)
{
  gsize length, n_letters;

  if (name[0] == '/' && strrchr (name, '/')[1] != '\0')
    name = strrchr (name, '/') + 1;
  length = n_letters = name[0] != '\0' ? 1 + strcspn (name + 1, "/:") : 0;
  while (n_letters > 0 && strchr ("0123456789-_#. ", name[n_letters - 1]) != NULL)
    n_letters--;
  return (ThrText){ name, n_letters >= MIN_STEM_LENGTH ? n_letters : length };
}

static void
find_families (ThrTrace *trace)
{
  const char *last_name = NULL;
  guint32 family = 0;

  for (ThrTask *task = trace->tasks; task < trace->tasks + trace->n_tasks; task++)
    {
      const char *name = thr_task_get_process_name (task);

      if (name != last_name)
        family = thr_string_pool_intern (trace->family_names, get_stem (name));
      last_name = name;
      task->family = family;
    }
}

static void
sample_cpus (const ThrTrace *trace, Standing *standings)
{
  ThrTime step = (trace->end - trace->start) / N_INSTANTS;

  for (guint instant = 0; instant < N_INSTANTS; instant++)
    {
      ThrEntryId entry = thr_entries_find_time (&trace->entries, trace->start + step * instant + step / 2);

      for (guint cpu = 0; cpu < trace->n_cpus; cpu += 1 + (trace->n_cpus - 1) / MAX_SAMPLED_CPUS)
        {
          const ThrCpuRuns *runs = &trace->cpus[cpu].runs;
          guint32 n_started = thr_cpu_runs_count_before (runs, entry);
          ThrTaskId task = n_started > 0 ? thr_cpu_runs_get_task (runs, n_started - 1) : THR_TASK_NONE;

          if (task < trace->n_tasks && !thr_task_is_idle (&trace->tasks[task]))
            standings[trace->tasks[task].family].n_instants++;
        }
    }
}

static int
compare_standings (const void *a, const void *b)
{
  const Standing *first = a, *second = b;

  if (first->n_instants != second->n_instants)
    return THR_COMPARE (second->n_instants, first->n_instants);
  if (first->n_entries != second->n_entries)
    return THR_COMPARE (second->n_entries, first->n_entries);
  return THR_COMPARE (first->family, second->family);
}

/* A name has its own hue in every trace, unless a busier family has taken that. */
static guint8 *
choose_hues (const ThrTrace *trace, const Standing *standings, guint32 n_families)
{
  guint8 *hues = g_new (guint8, n_families);
  guint taken = 0;

  for (guint32 i = 0; i < n_families; i++)
    {
      guint hue =
          g_str_hash (thr_family_get_name (trace, standings[i].family)) * 2654435769u / 65536 % THR_N_HUES;

      while (i < THR_N_HUES && (taken & 1u << hue))
        hue = (hue + 1) % THR_N_HUES;
      taken |= 1u << hue;
      hues[standings[i].family] = hue;
    }
  return hues;
}

void
thr_families_assign (ThrTrace *trace)
{
  g_autofree Standing *standings = NULL;
  guint32 n_families;

  find_families (trace);
  n_families = thr_string_pool_count (trace->family_names);
  if (n_families == 0)
    return;

  standings = g_new0 (Standing, n_families);
  for (const ThrTask *task = trace->tasks; task < trace->tasks + trace->n_tasks; task++)
    {
      standings[task->family].family = task->family;
      standings[task->family].n_entries += thr_task_is_idle (task) ? 0 : task->n_entries;
    }
  sample_cpus (trace, standings);
  qsort (standings, n_families, sizeof *standings, compare_standings);

  trace->family_hues = choose_hues (trace, standings, n_families);
  for (ThrTask *task = trace->tasks; task < trace->tasks + trace->n_tasks; task++)
    task->tint = task->key > 0 ? (ThrTint){ trace->family_hues[task->family], task->pid % THR_N_SHADES }
                               : (ThrTint){ THR_HUE_GREY };
}
