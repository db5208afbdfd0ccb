/* Finds and names the sources of stacks. */

#include "core/analysis/flame/origin.h"

#include "core/base/hash.h"
#include "core/model/trace.h"

#include <glib/gi18n.h>

static void
source_free (gpointer data)
{
  ThrFlameOrigin *self = data;

  g_free (self->name);
  g_free (self->label);
  g_clear_pointer (&self->types, g_ptr_array_unref);
  g_free (self);
}

ThrStackEventKind
thr_event_type_get_stack_kind (const ThrEventType *type)
{
  if (type->is_sample || type->recorded_as != type)
    return THR_STACK_EVENT_NONE;
  if (g_str_equal (type->name, "kernel_stack"))
    return THR_STACK_EVENT_KERNEL;
  return g_str_equal (type->name, "user_stack") ? THR_STACK_EVENT_USER : THR_STACK_EVENT_NONE;
}

typedef struct
{
  GPtrArray *sources;
  GHashTable *name_counts;
  ThrTimeUnit time_unit;
} List;

/* Takes @label. Files and PMUs repeat names, so the second "cycles" is "cycles#2". */
static ThrFlameOrigin *
add (List *list, ThrFlameOriginKind kind, const char *name, char *label)
{
  ThrFlameOrigin *source = g_new0 (ThrFlameOrigin, 1);
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (list->name_counts, name)) + 1;

  g_hash_table_insert (list->name_counts, g_strdup (name), GUINT_TO_POINTER (count));
  source->kind = kind;
  source->name = count > 1 ? g_strdup_printf ("%s#%u", name, count) : g_strdup (name);
  source->label = label;
  source->is_time = kind >= THR_FLAME_BLOCKED && list->time_unit == THR_UNIT_NANOSECONDS;
  g_ptr_array_add (list->sources, source);
  return source;
}

static void
add_folded_files (List *list, const ThrTrace *trace)
{
  for (guint i = 0; i < trace->sources->len; i++)
    {
      const ThrSource *file = g_ptr_array_index (trace->sources, i);

      if (file->stacks != NULL)
        add (list, THR_FLAME_FOLDED, "folded", thr_source_format_name (file, trace))->file = file;
    }
}

static char *
label_samples (const ThrTrace *trace, const ThrEventType *type, gboolean names_system)
{
  g_autofree char *file = thr_source_format_name (type->source, trace);
  g_autofree char *event = names_system ? thr_event_type_format_name (type) : g_strdup (type->name);

  if (trace->sources->len > 1)
    /* Translators: an event such as cycles, then a file. */
    return g_strdup_printf (_ ("Samples of %s in %s"), event, file);
  return g_strdup_printf (_ ("Samples of %s"), event);
}

static gboolean
has_period (const ThrEventType *type)
{
  return thr_event_type_find_field (type, "period") != NULL;
}

static gboolean
is_counter (const ThrEventType *type)
{
  return has_period (type) || g_strcmp0 (type->system, "perf") == 0;
}

/* A processor with several kinds of core has a PMU for each, and perf records an event once on each. */
static gboolean
is_of_a_kind_of_core (const ThrEventType *type)
{
  static const char *const prefixes[] = { "cpu_", "armv7_", "armv8_", "armv9_", "apple_" };

  for (gsize i = 0; type->system != NULL && i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (type->system, prefixes[i]))
      return TRUE;
  return FALSE;
}

/* Returns arrays of ThrEventType, each of one event of one file. */
static GPtrArray *
group_samples (const ThrTrace *trace, gboolean of_counters)
{
  g_autoptr (GHashTable) by_event = g_hash_table_new_full (thr_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *groups = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);

  for (guint id = 0; id < trace->types->len; id++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, id);
      g_autofree char *key = NULL;

      if (!type->is_sample || type->n_entries == 0 || is_counter (type) != of_counters)
        continue;

      key = is_of_a_kind_of_core (type) ? g_strdup_printf ("%u/%s", type->source->index, type->name)
                                        : g_strdup_printf ("%u", id);
      if (!g_hash_table_contains (by_event, key))
        {
          g_ptr_array_add (groups, g_ptr_array_new ());
          g_hash_table_insert (by_event, g_strdup (key), g_ptr_array_index (groups, groups->len - 1));
        }
      g_ptr_array_add (g_hash_table_lookup (by_event, key), (gpointer) type);
    }
  return groups;
}

/* Takes @types. */
static void
add_group (List *list, const ThrTrace *trace, const char *name, GPtrArray *types)
{
  const ThrEventType *type = g_ptr_array_index (types, 0);
  gboolean names_system = types->len == 1 && g_strcmp0 (type->system, "perf") != 0;
  ThrFlameOrigin *source = add (list, THR_FLAME_SAMPLES, name, label_samples (trace, type, names_system));

  source->types = types;
  source->is_time =
      has_period (type) && (g_str_equal (type->name, "cpu-clock") || g_str_equal (type->name, "task-clock"));
}

static void
add_samples (List *list, const ThrTrace *trace, gboolean of_counters)
{
  g_autoptr (GPtrArray) groups = group_samples (trace, of_counters);

  for (guint i = 0; i < groups->len; i++)
    {
      GPtrArray *group = g_ptr_array_index (groups, i);

      add_group (list, trace, ((const ThrEventType *) g_ptr_array_index (group, 0))->name,
                 g_ptr_array_ref (group));
      for (guint k = 0; group->len > 1 && k < group->len; k++)
        {
          g_autofree char *name = thr_event_type_format_name (g_ptr_array_index (group, k));
          GPtrArray *one_kind = g_ptr_array_new ();

          g_ptr_array_add (one_kind, g_ptr_array_index (group, k));
          add_group (list, trace, name, one_kind);
        }
    }
}

static void
add_stack_events (List *list, const ThrTrace *trace, gboolean has_states)
{
  gboolean has_stacks = FALSE, has_switches = FALSE, has_sampled_switches = FALSE;

  for (guint id = 0; id < trace->types->len; id++)
    {
      const ThrEventType *type = thr_trace_get_type (trace, id);

      if (type->n_entries == 0)
        continue;
      has_stacks |= thr_event_type_get_stack_kind (type) != THR_STACK_EVENT_NONE;
      has_switches |= type->role == THR_ROLE_SWITCH;
      has_sampled_switches |= type->role == THR_ROLE_SWITCH && type->is_sample;
    }

  if (has_stacks)
    add (list, THR_FLAME_STACKS, "stacks", g_strdup (_ ("Stack events")));
  if (has_states && ((has_stacks && has_switches) || has_sampled_switches))
    add (list, THR_FLAME_BLOCKED, "blocked", g_strdup (_ ("Time blocked")));
}

static gboolean
has_slices (const ThrTracks *tracks, const ThrTrackClass *class)
{
  return tracks != NULL && g_ptr_array_find (tracks->classes, class, NULL);
}

GPtrArray *
thr_flame_list_origins (const ThrTrace *trace, const ThrTracks *tracks)
{
  g_autoptr (GHashTable) name_counts = g_hash_table_new_full (thr_str_hash, g_str_equal, g_free, NULL);
  List list = { g_ptr_array_new_with_free_func (source_free), name_counts, trace->time_unit };

  add_folded_files (&list, trace);
  add_samples (&list, trace, TRUE);
  add_samples (&list, trace, FALSE);
  add_stack_events (&list, trace, tracks != NULL && tracks->states != NULL);
  if (has_slices (tracks, &thr_function_track))
    add (&list, THR_FLAME_FUNCTIONS, "functions", g_strdup (_ ("Function calls")));
  if (has_slices (tracks, &thr_marker_track) || has_slices (tracks, &thr_app_track))
    add (&list, THR_FLAME_MARKERS, "markers",
         g_strdup (has_slices (tracks, &thr_app_track) ? _ ("Slices") : _ ("Marker slices")));
  return list.sources;
}

const ThrFlameOrigin *
thr_flame_find_origin (const GPtrArray *sources, const char *name)
{
  for (guint i = 0; i < sources->len; i++)
    {
      const ThrFlameOrigin *source = g_ptr_array_index (sources, i);

      if (name == NULL || g_str_equal (name, source->name)
          || (source->kind == THR_FLAME_SAMPLES && g_str_equal (name, "samples")))
        return source;
    }
  return NULL;
}
