/* Reads Thresher's own workspaces and sets of rules. */

#include "core/base/error.h"
#include "core/workspace/format.h"
#include "core/workspace/trace-files.h"

#include <glib/gi18n.h>

#define MAX_LANE_HEIGHT 1000000
#define MAX_COLUMN_WIDTH 1000000

const char *const thr_saved_kind_names[] = {
  [THR_RULE_TASK] = "task",
  [THR_RULE_EVENT] = "event",
  [THR_RULE_CPU] = "cpu",
  [THR_RULE_BUFFER] = "buffer",
  [THR_RULE_TIME] = "time",
  [THR_RULE_EXPRESSION] = "expression",
  NULL,
};
const char *const thr_saved_action_names[] = {
  [THR_RULE_SHOW] = "show",
  [THR_RULE_HIDE] = "hide",
  [THR_RULE_INVOLVING] = "involving",
  NULL,
};

const char *const thr_saved_marker_names[] = { "a", "b", NULL };

static int
find_word (const char *const *words, const char *word)
{
  for (int i = 0; words[i] != NULL; i++)
    if (g_str_equal (words[i], word))
      return i;
  return -1;
}

static const char *
keep_string (ThrWorkspace *self, const ThrJsonItem *item, const char *key)
{
  return thr_workspace_keep (self, thr_json_item_string (item, key));
}

static const char *
keep_required_string (ThrWorkspace *self, const ThrJsonItem *item, const char *key)
{
  return thr_workspace_keep (self, thr_json_item_required_string (item, key));
}

static guint
read_source (const ThrJsonItem *item, guint fallback)
{
  return (guint) thr_json_item_int (item, "source", 0, G_MAXUINT16, fallback);
}

/* An end that is missing stays as it is. */
static void
read_range (const ThrJsonItem *item, ThrTime *from, ThrTime *to)
{
  *from = thr_json_item_time (item, "from", -THR_TIME_MAX, *from);
  *to = thr_json_item_time (item, "to", -THR_TIME_MAX, *to);
  if (*from > *to)
    thr_json_item_fail (item, NULL, _ ("The range ends before it starts"));
}

/* Saved work is often passed on with its trace, and without their folders. */
char *
thr_workspace_find_trace (ThrWorkspace *self, const char *saved)
{
  g_autofree char *path = thr_path_resolve (saved, self->path);
  g_autofree char *name = g_path_get_basename (saved);
  g_autofree char *beside = thr_path_resolve (name, self->path);

  if (g_file_test (path, G_FILE_TEST_EXISTS) || !g_file_test (beside, G_FILE_TEST_IS_REGULAR))
    return g_steal_pointer (&path);

  thr_workspace_warn (self, self->left_out, _ ("Its trace %s is missing, so %s was used"), path, beside);
  return g_steal_pointer (&beside);
}

static void
read_file (const ThrJsonItem *item, gpointer data)
{
  ThrWorkspace *self = data;
  const char *name = thr_json_item_required_string (item, "path");
  g_autofree char *bytes =
      thr_json_item_boolean (item, "escaped") ? g_uri_unescape_string (name, NULL) : g_strdup (name);
  g_autofree char *path = bytes != NULL ? thr_workspace_find_trace (self, bytes) : NULL;
  ThrSavedFile file = { thr_workspace_keep (self, path),
                        thr_json_item_time (item, "offset", -THR_TIME_MAX, 0),
                        keep_string (self, item, "fingerprint") };

  if (bytes == NULL || bytes[0] == '\0')
    thr_json_item_fail (item, "path", _ ("It is not a file name"));
  g_array_append_val (self->files, file);
}

static void
read_mask_bit (const ThrJsonItem *item, gpointer mask)
{
  int bit = find_word (thr_visible_bit_names, thr_json_item_required_string (item, NULL));

  if (bit >= 0)
    *(guint8 *) mask |= 1u << bit;
  else
    thr_json_item_fail (item, NULL, _ ("It must be text, graph or event"));
}

/* Into the last rule. */
static void
read_name (const ThrJsonItem *item, gpointer data)
{
  ThrWorkspace *self = data;
  ThrSavedRule *rule = &g_array_index (self->rules, ThrSavedRule, self->rules->len - 1);
  ThrRuleName name = { read_source (item, THR_ANY_SOURCE), THR_NO_NUMBER };

  if (rule->kind == THR_RULE_CPU)
    {
      thr_json_item_require (item, "cpu");
      name.number = (gint32) thr_json_item_int (item, "cpu", 0, G_MAXINT32, 0);
    }
  else if (rule->kind == THR_RULE_TASK)
    name.number = (gint32) thr_json_item_int (item, "pid", THR_NO_NUMBER + 1, G_MAXINT32, THR_NO_NUMBER);
  else if (rule->kind == THR_RULE_EVENT)
    name.system = keep_string (self, item, "system");

  if (name.number == THR_NO_NUMBER)
    thr_json_item_require (item, "name");
  if (rule->kind != THR_RULE_CPU)
    name.name = keep_string (self, item, "name");
  g_array_append_val (rule->names, name);
}

static void
read_rule_names (ThrWorkspace *self, const ThrJsonItem *item, ThrSavedRule *rule)
{
  int action = find_word (thr_saved_action_names, thr_json_item_required_string (item, "action"));

  if (action < 0 || (action == THR_RULE_INVOLVING && rule->kind != THR_RULE_TASK))
    thr_json_item_fail (item, "action", _ ("It must be show, hide or, for tasks, involving"));
  else
    rule->action = action;

  thr_json_item_require (item, "names");
  thr_json_item_foreach (item, "names", G_MAXUINT, read_name, self);
}

static void
read_rule (const ThrJsonItem *item, gpointer data)
{
  ThrWorkspace *self = data;
  const char *kind_name = thr_json_item_required_string (item, "kind");
  int kind = find_word (thr_saved_kind_names, kind_name);
  ThrSavedRule *rule;

  if (kind < 0)
    {
      thr_workspace_warn (self, self->left_out, _ ("A rule of the unknown kind “%s” was left out"),
                          kind_name);
      self->has_unknown_rules = TRUE;
      return;
    }

  rule = thr_workspace_add_rule (self, kind, THR_RULE_SHOW,
                                 thr_json_item_get (item, "mask").node == NULL ? THR_VISIBLE_ALL : 0);
  thr_json_item_foreach (item, "mask", G_MAXUINT, read_mask_bit, &rule->mask);

  if (kind == THR_RULE_TIME)
    read_range (item, &rule->from, &rule->to);
  else if (kind == THR_RULE_EXPRESSION)
    rule->expression = keep_required_string (self, item, "expression");
  else
    read_rule_names (self, item, rule);
}

static void
read_lane (const ThrJsonItem *item, gpointer data)
{
  ThrWorkspace *self = data;
  ThrSavedLane lane = { keep_required_string (self, item, "key"),
                        (int) thr_json_item_int (item, "height", 0, MAX_LANE_HEIGHT, 0),
                        thr_json_item_boolean (item, "pinned"), thr_json_item_boolean (item, "collapsed") };

  g_array_append_val (self->lanes, lane);
}

static void
read_plot (const ThrJsonItem *item, gpointer data)
{
  ThrWorkspace *self = data;
  ThrSavedPlot plot = { read_source (item, 0), keep_required_string (self, item, "event"),
                        keep_required_string (self, item, "field"), keep_string (self, item, "split_by") };

  g_array_append_val (self->plots, plot);
}

/* Its strings are borrowed. */
static ThrPairSide
read_pair_side (const ThrJsonItem *pair, const char *key)
{
  ThrJsonItem item = thr_json_item_get (pair, key);

  return (ThrPairSide){ read_source (&item, 0), (char *) thr_json_item_required_string (&item, "event"),
                        (char *) thr_json_item_string (&item, "field"),
                        (char *) thr_json_item_string (&item, "condition") };
}

static void
read_pair (const ThrJsonItem *item, gpointer data)
{
  ThrWorkspace *self = data;
  ThrPairSpec pair = { read_pair_side (item, "start"), read_pair_side (item, "end") };

  g_ptr_array_add (self->pairs, thr_pair_spec_copy (&pair));
}

static void
read_graph (ThrWorkspace *self, const ThrJsonItem *root)
{
  ThrJsonItem graph = thr_json_item_get (root, "graph");

  self->has_lanes = graph.node != NULL;
  thr_json_item_foreach (&graph, "lanes", G_MAXUINT, read_lane, self);
  thr_json_item_foreach (&graph, "plots", THR_MAX_SAVED_PARTS, read_plot, self);
  thr_json_item_foreach (&graph, "pairs", THR_MAX_SAVED_PARTS, read_pair, self);
}

static void
read_bookmark (const ThrJsonItem *item, gpointer data)
{
  ThrWorkspace *self = data;
  ThrSavedBookmark bookmark = { thr_json_item_time (item, "time", 0, 0), keep_string (self, item, "name"),
                                keep_string (self, item, "note"),
                                (guint) thr_json_item_int (item, "file", 0, THR_MAX_SAVED_PARTS - 1, 0) };

  thr_json_item_require (item, "time");
  g_array_append_val (self->bookmarks, bookmark);
}

static int
compare_bookmarks (gconstpointer a, gconstpointer b)
{
  ThrTime first = ((const ThrSavedBookmark *) a)->time, second = ((const ThrSavedBookmark *) b)->time;

  return (first > second) - (first < second);
}

/* Of several at one time, the last counts. */
static void
read_bookmarks (ThrWorkspace *self, const ThrJsonItem *root)
{
  ThrSavedBookmark *bookmarks;
  guint n_kept = 0;

  thr_json_item_foreach (root, "bookmarks", G_MAXUINT16, read_bookmark, self);
  g_array_sort (self->bookmarks, compare_bookmarks);

  bookmarks = (gpointer) self->bookmarks->data;
  for (guint i = 0; i < self->bookmarks->len; i++)
    if (i + 1 == self->bookmarks->len || bookmarks[i + 1].time != bookmarks[i].time)
      bookmarks[n_kept++] = bookmarks[i];
  g_array_set_size (self->bookmarks, n_kept);
}

static ThrSavedEntry
read_entry (const ThrJsonItem *view, const char *key)
{
  ThrJsonItem item = thr_json_item_get (view, key);

  return (ThrSavedEntry){ thr_json_item_time (&item, "time", 0, THR_NOT_SET),
                          (guint32) thr_json_item_int (&item, "rank", 0, G_MAXUINT32, 0) };
}

static ThrSavedPoint
read_point (ThrWorkspace *self, const ThrJsonItem *view, const char *key)
{
  ThrJsonItem item = thr_json_item_get (view, key);

  if (item.node == NULL)
    return (ThrSavedPoint){ NULL };

  thr_json_item_require (&item, "time");
  return (ThrSavedPoint){ keep_required_string (self, &item, "lane"),
                          thr_json_item_time (&item, "time", 0, 0),
                          (int) thr_json_item_int (&item, "y", 0, MAX_LANE_HEIGHT, 0) };
}

static void
read_column (const ThrJsonItem *item, gpointer data)
{
  ThrWorkspace *self = data;

  g_ptr_array_add (self->columns, (gpointer) keep_required_string (self, item, NULL));
}

static void
read_width (const ThrJsonItem *item, gpointer data)
{
  ThrWorkspace *self = data;
  ThrSavedWidth width = { keep_required_string (self, item, "column"),
                          (int) thr_json_item_int (item, "characters", 0, MAX_COLUMN_WIDTH, 0) };

  thr_json_item_require (item, "characters");
  g_array_append_val (self->column_widths, width);
}

static void
read_view (ThrWorkspace *self, const ThrJsonItem *root)
{
  ThrJsonItem view = thr_json_item_get (root, "view");
  ThrJsonItem range = thr_json_item_get (&view, "range");

  if (range.node != NULL)
    {
      self->from = 0;
      self->to = THR_TIME_MAX;
      read_range (&range, &self->from, &self->to);
    }
  self->selected = read_entry (&view, "selected");
  self->top_row = read_entry (&view, "top_row");
  self->explained = read_entry (&view, "explained");
  self->selected_bar = read_point (self, &view, "selected_bar");
  self->top_lane = keep_string (self, &view, "top_lane");
  self->tab = keep_string (self, &view, "tab");
  self->time_mode = keep_string (self, &view, "times");
  thr_json_item_foreach (&view, "columns", THR_MAX_SAVED_PARTS, read_column, self);
  thr_json_item_foreach (&view, "widths", THR_MAX_SAVED_PARTS, read_width, self);
}

static void
read_all_but_rules (ThrWorkspace *self, const ThrJsonItem *root)
{
  ThrJsonItem load = thr_json_item_get (root, "load");
  ThrJsonItem markers = thr_json_item_get (root, "markers");

  thr_json_item_foreach (root, "files", THR_MAX_SAVED_PARTS, read_file, self);
  if (self->files->len == 0)
    thr_json_item_fail (root, "files", _ ("It must name a trace"));
  read_range (&load, &self->load_from, &self->load_to);

  read_graph (self, root);
  for (guint i = 0; i < THR_N_SAVED_MARKERS; i++)
    self->markers[i] = thr_json_item_time (&markers, thr_saved_marker_names[i], -THR_TIME_MAX, THR_NOT_SET);
  read_bookmarks (self, root);
  read_view (self, root);
}

void
thr_workspace_read_json (ThrWorkspace *self, const ThrJsonItem *root)
{
  const char *format = thr_json_item_required_string (root, "format");
  gint64 version = thr_json_item_int (root, "version", 1, G_MAXINT64, 1);

  if (!g_str_equal (format, THR_WORKSPACE_FORMAT) && !g_str_equal (format, THR_RULES_FORMAT))
    thr_json_item_fail (root, "format", _ ("It must be thresher-workspace or thresher-rules"));
  thr_json_item_require (root, "version");
  if (*root->error == NULL && version > THR_WORKSPACE_VERSION)
    g_set_error (root->error, THR_ERROR, THR_ERROR_UNSUPPORTED,
                 _ ("It was saved by a newer Thresher: it has version %lld, and this one reads up to %d"),
                 (long long) version, THR_WORKSPACE_VERSION);

  thr_json_item_foreach (root, "rules", THR_MAX_SAVED_PARTS, read_rule, self);
  if (g_str_equal (format, THR_WORKSPACE_FORMAT))
    read_all_but_rules (self, root);
}
