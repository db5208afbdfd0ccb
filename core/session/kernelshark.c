/* The JSON that KernelShark saves: whole sessions, and filters alone. Its filters hold for
 * one file each and its markers are row numbers, so they are translated once the trace is loaded. */

#include "core/session/kernelshark.h"

#include "core/session/saved-rules.h"
#include "core/session/workspace-json.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* Reads KernelShark's sessions and filters, and notes what has no place in a workspace. */

#define MAX_PLOTS 8192

typedef struct
{
  ThrWorkspace *workspace;
  guint source;
  guint8 mask;
  ThrRuleKind kind;   /* of the plots being read */
  ThrSavedRule *rule; /* the one being read */
} Reader;

static const struct
{
  const char *key;
  ThrRuleKind kind;
  ThrRuleAction action;
} id_filters[] = {
  { "show task filter", THR_RULE_TASK, THR_RULE_SHOW },
  { "hide task filter", THR_RULE_TASK, THR_RULE_HIDE },
  { "show event filter", THR_RULE_EVENT, THR_RULE_SHOW },
  { "hide event filter", THR_RULE_EVENT, THR_RULE_HIDE },
  { "show cpu filter", THR_RULE_CPU, THR_RULE_SHOW },
  { "hide cpu filter", THR_RULE_CPU, THR_RULE_HIDE },
};

/* @text is "system/event", or the event alone. */
static void
add_event_name (Reader *self, const char *text)
{
  const char *slash = strchr (text, '/');
  g_autofree char *system = slash != NULL ? g_strndup (text, slash - text) : NULL;
  ThrRuleName name = { self->source, .system = thr_workspace_keep (self->workspace, system),
                       .name = thr_workspace_keep (self->workspace, slash != NULL ? slash + 1 : text) };

  g_array_append_val (self->rule->names, name);
}

static void
read_id (const ThrJsonItem *item, gpointer data)
{
  Reader *self = data;
  ThrRuleName name = { self->source };

  if (self->rule->kind == THR_RULE_EVENT)
    {
      add_event_name (self, thr_json_item_required_string (item, NULL));
      return;
    }
  name.number = (gint32) thr_json_item_int (item, NULL, G_MININT32, G_MAXINT32, 0);
  g_array_append_val (self->rule->names, name);
}

static void
read_condition (const ThrJsonItem *item, gpointer data)
{
  Reader *self = data;
  const char *event = thr_json_item_required_string (item, "name");
  const char *condition = thr_json_item_required_string (item, "condition");
  const char *constant = g_str_equal (condition, "TRUE")    ? "1"
                         : g_str_equal (condition, "FALSE") ? "0"
                                                            : NULL;
  g_autofree char *text = g_strconcat (event, ": ", constant != NULL ? constant : condition, NULL);

  self->rule = thr_workspace_add_rule (self->workspace->kernelshark->filters, THR_RULE_EXPRESSION,
                                       THR_RULE_SHOW, self->mask);
  self->rule->expression = thr_workspace_keep (self->workspace, text);
  add_event_name (self, event);
}

static void
read_filters (Reader *self, const ThrJsonItem *item)
{
  ThrWorkspace *filters = self->workspace->kernelshark->filters;

  /* Its bits are ours. */
  self->mask =
      (guint8) thr_json_item_int (item, "filter mask", 0, G_MAXUINT8, THR_VISIBLE_ALL) & THR_VISIBLE_ALL;
  for (guint i = 0; i < G_N_ELEMENTS (id_filters); i++)
    {
      self->rule = thr_workspace_add_rule (filters, id_filters[i].kind, id_filters[i].action, self->mask);
      thr_json_item_foreach (item, id_filters[i].key, G_MAXUINT, read_id, self);
      if (self->rule->names->len == 0)
        g_array_set_size (filters->rules, filters->rules->len - 1);
    }

  thr_json_item_foreach (item, "adv event filter", THR_MAX_SAVED_PARTS, read_condition, self);
  if (filters->rules->len > THR_MAX_SAVED_PARTS)
    thr_json_item_fail (item, NULL, _ ("There are too many filters"));
}

static void
read_plot (const ThrJsonItem *item, gpointer data)
{
  Reader *self = data;
  gint64 id = thr_json_item_int (item, NULL, G_MININT32, G_MAXINT32, 0);

  thr_lane_choice_add_range (self->workspace->extra_lanes, self->kind, self->source, id, id);
}

static void
read_plots (Reader *self, const ThrJsonItem *item)
{
  self->kind = THR_RULE_CPU;
  thr_json_item_foreach (item, "CPUPlots", MAX_PLOTS, read_plot, self);
  self->kind = THR_RULE_TASK;
  thr_json_item_foreach (item, "TaskPlots", MAX_PLOTS, read_plot, self);
}

static void
read_data (Reader *self, const ThrJsonItem *data)
{
  ThrWorkspace *workspace = self->workspace;
  g_autofree char *path = thr_workspace_find_trace (workspace, thr_json_item_required_string (data, "file"));
  gint64 modified = thr_json_item_int (data, "time", G_MININT64, G_MAXINT64, 0);
  ThrSavedFile file = { thr_workspace_keep (workspace, path) };
  GStatBuf status;

  if (modified != 0 && g_stat (path, &status) == 0 && status.st_mtime != modified)
    thr_workspace_warn (
        workspace, workspace->left_out,
        _ ("Its trace %s has another date now. If it is a new recording, pids and markers may not fit"),
        path);

  self->source = workspace->files->len;
  g_array_append_val (workspace->files, file);
}

static void
read_offset (const ThrJsonItem *item, gpointer data)
{
  Reader *self = data;

  if (item->index == 0)
    g_array_index (self->workspace->files, ThrSavedFile, self->source).time_offset =
        thr_json_item_int (item, NULL, -THR_TIME_MAX, THR_TIME_MAX, 0);
}

/* Each buffer instance is a stream there, and follows the top buffer of its file. */
static void
read_stream (const ThrJsonItem *item, gpointer data)
{
  Reader *self = data;
  ThrJsonItem file = thr_json_item_get (item, "data");
  ThrJsonItem filters = thr_json_item_get (item, "filters");
  const char *name = thr_json_item_string (&file, "name");

  if (name != NULL && name[0] != '\0' && !g_str_equal (name, "top buffer") && !g_str_equal (name, "unnamed")
      && item->index > 0)
    thr_workspace_warn (
        self->workspace, self->workspace->left_out,
        _ ("Any filters and offset of buffer “%s” were left out: those of its file hold for it too"), name);
  else
    {
      read_data (self, &file);
      read_filters (self, &filters);
      thr_json_item_foreach (item, "calib. array", G_MAXUINT, read_offset, self);
    }
  read_plots (self, item);
}

static void
read_range_end (const ThrJsonItem *item, gpointer data)
{
  ThrWorkspace *workspace = data;

  *(item->index == 0 ? &workspace->from : &workspace->to) =
      thr_json_item_int (item, NULL, -THR_TIME_MAX, THR_TIME_MAX, 0);
}

static void
read_view (ThrWorkspace *workspace, const ThrJsonItem *root)
{
  static const char *const marker_keys[THR_N_TIME_MARKERS] = { "markA", "markB" };
  ThrJsonItem model = thr_json_item_get (root, "Model");
  ThrJsonItem markers = thr_json_item_get (root, "Markers");

  thr_json_item_foreach (&model, "range", 2, read_range_end, workspace);
  if (workspace->from >= workspace->to)
    workspace->from = workspace->to = THR_NOT_SET;

  for (guint i = 0; i < THR_N_TIME_MARKERS; i++)
    {
      ThrJsonItem marker = thr_json_item_get (&markers, marker_keys[i]);

      if (thr_json_item_boolean (&marker, "isSet"))
        workspace->kernelshark->marker_rows[i] =
            thr_json_item_int (&marker, "row", 0, G_MAXINT64, THR_KERNELSHARK_NO_ROW);
    }
}

static void
note_presence (const ThrJsonItem *item, gpointer is_present)
{
  *(gboolean *) is_present = TRUE;
}

static void
note_what_is_left_out (ThrWorkspace *workspace, const ThrJsonItem *root)
{
  ThrJsonItem plugins = thr_json_item_get (root, "User Plugins");
  gboolean has_combos = FALSE, has_plugins = FALSE;

  thr_json_item_foreach (root, "ComboPlots", G_MAXUINT, note_presence, &has_combos);
  thr_json_item_foreach (&plugins, "obj. files", G_MAXUINT, note_presence, &has_plugins);
  if (has_combos)
    thr_workspace_warn (workspace, workspace->left_out, _ ("KernelShark’s KVM combo plots were left out"));
  if (has_plugins)
    thr_workspace_warn (workspace, workspace->left_out, _ ("KernelShark’s plugins were left out"));
}

static void
read_session (Reader *self, const ThrJsonItem *root)
{
  self->workspace->has_lanes = TRUE;
  thr_json_item_foreach (root, "data streams", THR_MAX_SAVED_PARTS, read_stream, self);
  if (self->workspace->files->len == 0)
    thr_json_item_fail (root, "data streams", _ ("It must name a trace, as it does from KernelShark 2.0 on"));

  read_view (self->workspace, root);
  note_what_is_left_out (self->workspace, root);
}

void
thr_kernelshark_read_json (ThrWorkspace *self, const ThrJsonItem *root)
{
  const char *type = thr_json_item_required_string (root, "type");
  Reader reader = { self };

  self->kernelshark = g_new (ThrKernelSharkSetup, 1);
  *self->kernelshark =
      (ThrKernelSharkSetup){ thr_workspace_new (), { THR_KERNELSHARK_NO_ROW, THR_KERNELSHARK_NO_ROW } };

  if (g_str_equal (type, THR_KERNELSHARK_PREFIX "session"))
    read_session (&reader, root);
  else if (g_str_equal (type, THR_KERNELSHARK_PREFIX "filter"))
    read_filters (&reader, root);
  else
    thr_json_item_fail (root, "type", _ ("It must be that of a KernelShark session or filter"));
}

/* Translates KernelShark's filters and markers for a loaded trace. */

typedef struct
{
  const ThrWorkspace *workspace;
  const ThrTrace *trace;
  GPtrArray *rules, *warnings;
} Translator;

static guint
get_source (const ThrSavedRule *filter)
{
  return g_array_index (filter->names, ThrRuleName, 0).source;
}

/* KernelShark knows every marker as ftrace/print. */
static ThrRule *
add_marker_types (const ThrRule *named, const ThrTrace *trace)
{
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 id = 0; id < trace->types->len; id++)
    if (thr_rule_has_id (named, id)
        || thr_rule_has_id (named, thr_trace_get_type (trace, id)->recorded_as->id))
      g_array_append_val (ids, id);
  return thr_rule_new_like (named, ids);
}

static ThrRule *
resolve (Translator *self, const ThrSavedRule *filter)
{
  g_autoptr (ThrRule) named =
      thr_workspace_resolve_names (self->workspace, filter, self->trace, self->warnings);

  return filter->kind == THR_RULE_EVENT ? add_marker_types (named, self->trace) : g_steal_pointer (&named);
}

/* Hides what @shown does not name, in @source alone. */
static ThrRule *
hide_the_rest (const ThrRule *shown, guint source, const ThrTrace *trace)
{
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 id = 0; id < thr_rule_kind_count_ids (shown->kind, trace); id++)
    if (!thr_rule_has_id (shown, id) && thr_rule_name_from_id (shown->kind, id, trace).source == source)
      g_array_append_val (ids, id);
  return thr_rule_new (shown->kind, THR_RULE_HIDE, shown->mask, (gconstpointer) ids->data, ids->len);
}

static gboolean
has_show_rule (const GPtrArray *rules, ThrRuleKind kind)
{
  for (guint i = 0; i < rules->len; i++)
    {
      const ThrRule *rule = g_ptr_array_index (rules, i);

      if (rule->kind == kind && rule->action == THR_RULE_SHOW)
        return TRUE;
    }
  return FALSE;
}

/* Our show rules reach into every file and add to each other; KernelShark's do neither. */
static void
add_id_filter (Translator *self, const ThrSavedRule *filter)
{
  g_autoptr (ThrRule) named = resolve (self, filter);
  gboolean must_invert = filter->action == THR_RULE_SHOW
                         && (self->trace->sources->len > 1 || has_show_rule (self->rules, filter->kind));
  g_autoptr (ThrRule) rule =
      must_invert ? hide_the_rest (named, get_source (filter), self->trace) : thr_rule_ref (named);

  if (rule->n_ids > 0 || rule->absent != NULL || rule->action == THR_RULE_SHOW)
    g_ptr_array_add (self->rules, g_steal_pointer (&rule));
}

/* KernelShark also hides every type of @source that none of its expressions names. */
static void
add_expressions (Translator *self, guint source)
{
  const GArray *filters = self->workspace->kernelshark->filters->rules;
  g_autoptr (GArray) events = g_array_new (FALSE, FALSE, sizeof (ThrRuleName));
  ThrSavedRule shown = { THR_RULE_EVENT, THR_RULE_SHOW, .names = events };

  for (guint i = 0; i < filters->len; i++)
    {
      const ThrSavedRule *filter = &g_array_index (filters, ThrSavedRule, i);

      if (filter->kind != THR_RULE_EXPRESSION || get_source (filter) != source)
        continue;
      g_ptr_array_add (self->rules,
                       thr_workspace_resolve_expression (self->workspace, filter->expression, filter->mask,
                                                         self->trace, self->warnings));
      g_array_append_vals (events, filter->names->data, 1);
      shown.mask = filter->mask;
    }
  if (events->len == 0)
    return;

  add_id_filter (self, &shown);
  if (self->trace->sources->len > 1)
    thr_workspace_warn (self->workspace, self->warnings,
                        _ ("The expressions of file %u now hold for all files"), source + 1);
}

/* KernelShark has a row of its own for each loss of events. */
static ThrTime
find_row_time (const ThrTrace *trace, gint64 row)
{
  for (guint i = 0; i < trace->gaps->len; i++)
    if (row > thr_entries_find_time (&trace->entries, g_array_index (trace->gaps, ThrGap, i).end))
      row--;
  return row >= 0 && row < trace->entries.length ? thr_trace_get_entry_time (trace, row) : THR_NOT_SET;
}

void
thr_kernelshark_apply (ThrWorkspace *self, const ThrTrace *trace, GPtrArray *rules, GPtrArray *warnings)
{
  const GArray *filters = self->kernelshark->filters->rules;
  Translator translator = { self, trace, rules, warnings };
  guint n_beyond = 0;

  for (guint i = 0; i < filters->len; i++)
    {
      const ThrSavedRule *filter = &g_array_index (filters, ThrSavedRule, i);

      if (get_source (filter) >= trace->sources->len)
        n_beyond++;
      else if (filter->kind != THR_RULE_EXPRESSION)
        add_id_filter (&translator, filter);
    }
  for (guint source = 0; source < trace->sources->len; source++)
    add_expressions (&translator, source);
  if (n_beyond > 0)
    thr_workspace_warn (self, warnings, _ ("The filters of files that are not open were left out"));

  for (guint i = 0; i < THR_N_TIME_MARKERS; i++)
    self->markers[i] = find_row_time (trace, self->kernelshark->marker_rows[i]);
}
