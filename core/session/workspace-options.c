/* Parses --rules and --offset. */

#include "core/session/workspace-options.h"

#include "core/base/error.h"
#include "core/session/trace-files.h"
#include "core/session/workspace-file.h"

#include <glib/gi18n.h>

typedef struct
{
  ThrTime amount;
  ThrTimeUnit unit;
} Offset;

struct _ThrWorkspaceOptions
{
  GStrv rule_paths, offset_texts;
  GPtrArray *rule_sets; /* ThrWorkspace */
  GArray *offsets;      /* Offset, from the second file on */
};

ThrWorkspaceOptions *
thr_workspace_options_new (void)
{
  ThrWorkspaceOptions *self = g_new0 (ThrWorkspaceOptions, 1);

  self->rule_sets = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_workspace_free);
  self->offsets = g_array_new (FALSE, FALSE, sizeof (Offset));
  return self;
}

void
thr_workspace_options_free (ThrWorkspaceOptions *self)
{
  g_strfreev (self->rule_paths);
  g_strfreev (self->offset_texts);
  g_ptr_array_unref (self->rule_sets);
  g_array_unref (self->offsets);
  g_free (self);
}

void
thr_workspace_options_add_entries (ThrWorkspaceOptions *self, GOptionContext *context, gboolean with_rules)
{
  const GOptionEntry entries[] = {
    { "rules", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->rule_paths,
      N_ ("Use the rules that Thresher or KernelShark saved in this file"), N_ ("FILE") },
    { "offset", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->offset_texts,
      N_ ("Move the second file in time; repeat it for later ones"), N_ ("SECONDS") },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, with_rules ? entries : entries + 1, GETTEXT_PACKAGE);
}

static gboolean
parse_offsets (ThrWorkspaceOptions *self, guint n_files, GError **error)
{
  for (GStrv text = self->offset_texts; text != NULL && *text != NULL; text++)
    {
      Offset offset;

      if (!thr_time_parse_offset (*text, &offset.amount, &offset.unit))
        return thr_fail (error, THR_ERROR_USAGE, _ ("%s takes seconds such as 11.25, not “%s”"), "--offset",
                         *text);
      g_array_append_val (self->offsets, offset);
    }

  if (self->offsets->len > 0 && self->offsets->len >= n_files)
    return thr_fail (error, THR_ERROR_USAGE,
                     _ ("Each --offset needs a further file to move: the first is for the second file"));
  return TRUE;
}

gboolean
thr_workspace_options_finish (ThrWorkspaceOptions *self, guint n_files, GError **error)
{
  if (!parse_offsets (self, n_files, error))
    return FALSE;

  for (GStrv path = self->rule_paths; path != NULL && *path != NULL; path++)
    {
      ThrWorkspace *rules = thr_workspace_read_rules (*path, error);

      if (rules == NULL)
        return FALSE;
      g_ptr_array_add (self->rule_sets, rules);
    }
  return TRUE;
}

void
thr_workspace_options_add_inputs (const ThrWorkspaceOptions *self, ThrInputSet *inputs)
{
  for (GStrv path = self->rule_paths; path != NULL && *path != NULL; path++)
    thr_input_set_add_path (inputs, *path);
}

gboolean
thr_workspace_options_has_offsets (const ThrWorkspaceOptions *self)
{
  return self->offsets->len > 0;
}

ThrTime
thr_workspace_options_get_offset (const ThrWorkspaceOptions *self, guint index)
{
  return index > 0 && index <= self->offsets->len ? g_array_index (self->offsets, Offset, index - 1).amount
                                                  : 0;
}

ThrFilter *
thr_workspace_options_resolve (ThrWorkspaceOptions *self,
                               const ThrTrace *trace,
                               ThrFilter *more,
                               GPtrArray *warnings,
                               GError **error)
{
  ThrFilter *filter;

  for (guint i = 0; i < self->offsets->len && i + 1 < trace->sources->len; i++)
    {
      Offset offset = g_array_index (self->offsets, Offset, i);

      if (offset.amount != 0
          && !thr_time_check_unit ("--offset", offset.unit,
                                   thr_source_get_time_unit (trace->sources->pdata[i + 1]), error))
        return NULL;
    }

  filter = thr_filter_ref (more);
  for (guint i = self->rule_sets->len; i-- > 0;)
    {
      g_autoptr (ThrFilter) later = filter;

      filter = thr_workspace_apply (g_ptr_array_index (self->rule_sets, i), trace, later, warnings);
    }
  return filter;
}
