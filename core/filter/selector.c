/* Splits a list of names and numbers, and matches each part against a trace. */

#include "core/filter/selector.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <glib/gi18n.h>

/* One of the comma-separated parts of a selector. */
typedef struct
{
  const char *pattern;
  gboolean is_range;
  guint64 first, last;
} Part;

gboolean
thr_selector_parse_range (ThrText text, guint64 *first, guint64 *last)
{
  ThrText end = text;
  ThrText start = thr_text_split (&end, '-');

  return thr_text_to_unsigned (thr_text_trim (start), first)
         && thr_text_to_unsigned (thr_text_trim (start.length < text.length ? end : start), last)
         && *first <= *last;
}

static Part
parse_part (const char *text)
{
  Part part = { .pattern = text };

  part.is_range = thr_selector_parse_range (thr_text_from_string (text), &part.first, &part.last);
  return part;
}

/* A task's name may hold commas, spaces and dashes, so it is never split. */
static gboolean
is_task_name (ThrRuleKind kind, const char *text)
{
  return thr_rule_kind_get_base (kind) == THR_RULE_TASK && text[strspn (text, "0123456789, ")] != '\0';
}

static GStrv
split (ThrRuleKind kind, const char *text)
{
  gboolean is_name = is_task_name (kind, text);
  GStrv parts = g_strsplit (text, ",", is_name ? 1 : 0);

  for (guint i = 0; !is_name && parts[i] != NULL; i++)
    g_strstrip (parts[i]);
  return parts;
}

gboolean
thr_selector_check (ThrRuleKind kind, const char *text, GError **error)
{
  g_auto (GStrv) parts = split (kind, text);

  if (parts[0] == NULL || g_strv_contains ((const char *const *) parts, ""))
    return thr_fail (error, THR_ERROR_USAGE, _ ("“%s” has an empty name in it"), text);

  for (guint i = 0; kind == THR_RULE_CPU && parts[i] != NULL; i++)
    if (!parse_part (parts[i]).is_range)
      return thr_fail (error, THR_ERROR_USAGE, _ ("“%s” is not a list of CPUs such as 1,4-7"), text);
  return TRUE;
}

static gboolean
is_in_range (const Part *part, gint64 number)
{
  return number >= 0 && (guint64) number >= part->first && (guint64) number <= part->last;
}

/* A process also answers to each name that its main thread had. */
static gboolean
process_matches (const ThrTask *thread, const char *pattern, const ThrTrace *trace)
{
  const ThrProcess *process = thread->process;

  if (process == NULL)
    return thr_task_matches (thread, pattern);
  return (process->name != NULL
          && (g_str_equal (pattern, process->name) || thr_glob_matches (pattern, process->name)))
         || (process->main_thread != THR_TASK_NONE
             && thr_task_matches (&trace->tasks[process->main_thread], pattern));
}

static gboolean
matches (ThrRuleKind kind, const Part *part, const ThrTrace *trace, guint32 id)
{
  switch (kind)
    {
    case THR_RULE_TASK:
      return part->is_range ? is_in_range (part, trace->tasks[id].pid)
                            : thr_task_matches (&trace->tasks[id], part->pattern);
    case THR_RULE_PROCESS:
      return part->is_range ? is_in_range (part, thr_task_get_process_pid (&trace->tasks[id]))
                            : process_matches (&trace->tasks[id], part->pattern, trace);
    case THR_RULE_EVENT:
      return thr_event_type_matches (thr_trace_get_type (trace, id), part->pattern);
    case THR_RULE_CPU:
      return is_in_range (part, trace->cpus[id].number);
    default:
      return thr_glob_matches (part->pattern,
                               trace->buffers[id].name[0] != '\0' ? trace->buffers[id].name : "top");
    }
}

static char *
format_no_match (ThrRuleKind kind, const char *pattern)
{
  g_autofree char *printable = thr_text_to_printable (thr_text_from_string (pattern));

  switch (kind)
    {
    case THR_RULE_TASK:
      return g_strdup_printf (_ ("No task matches “%s”"), printable);
    case THR_RULE_PROCESS:
      return g_strdup_printf (_ ("No process matches “%s”"), printable);
    case THR_RULE_EVENT:
      return g_strdup_printf (_ ("No event matches “%s”"), printable);
    case THR_RULE_CPU:
      return g_strdup_printf (_ ("No CPU matches “%s”"), printable);
    default:
      return g_strdup_printf (_ ("No buffer matches “%s”"), printable);
    }
}

void
thr_selector_resolve (ThrRuleKind kind,
                      const char *text,
                      const ThrTrace *trace,
                      GArray *ids,
                      GPtrArray *warnings)
{
  g_auto (GStrv) parts = split (kind, text);
  guint n_ids = thr_rule_kind_count_ids (kind, trace);

  for (guint i = 0; parts[i] != NULL; i++)
    {
      Part part = parse_part (parts[i]);
      guint n_before = ids->len;

      part.is_range &= !is_task_name (kind, text);
      for (guint32 id = 0; id < n_ids; id++)
        if (matches (kind, &part, trace, id))
          g_array_append_val (ids, id);

      if (ids->len == n_before)
        g_ptr_array_add (warnings, format_no_match (kind, parts[i]));
    }
}
