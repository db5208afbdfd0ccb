/* Reads and writes workspaces and sets of rules, indented so that people can edit and compare them. */

#include "core/session/workspace-json.h"

#include "core/base/error.h"
#include "core/session/trace-files.h"

#include <glib/gi18n.h>
#include <math.h>

/* Reads Thresher's own workspaces and sets of rules. */

#define MAX_LANE_HEIGHT 1000000
#define MAX_COLUMN_WIDTH 1000000

const char *const thr_saved_kind_names[] = {
  [THR_RULE_TASK] = "task",
  [THR_RULE_EVENT] = "event",
  [THR_RULE_CPU] = "cpu",
  [THR_RULE_BUFFER] = "buffer",
  [THR_RULE_PROCESS] = "process",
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

const char *const thr_saved_time_marker_names[] = { "a", "b", NULL };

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
  else if (thr_rule_kind_get_base (rule->kind) == THR_RULE_TASK)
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

  rule->keeps_ticks = rule->kind == THR_RULE_EVENT && thr_json_item_boolean (item, "keeps_ticks");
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
  ThrBookmark bookmark = { thr_json_item_time (item, "time", 0, 0), keep_string (self, item, "name"),
                           keep_string (self, item, "note"),
                           (guint) thr_json_item_int (item, "file", 0, THR_MAX_SAVED_PARTS - 1, 0) };

  thr_json_item_require (item, "time");
  g_array_append_val (self->bookmarks, bookmark);
}

static int
compare_bookmarks (gconstpointer a, gconstpointer b)
{
  ThrTime first = ((const ThrBookmark *) a)->time, second = ((const ThrBookmark *) b)->time;

  return (first > second) - (first < second);
}

/* Of several at one time, the last counts. */
static void
read_bookmarks (ThrWorkspace *self, const ThrJsonItem *root)
{
  ThrBookmark *bookmarks;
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
  ThrColumnWidth width = { keep_required_string (self, item, "column"),
                           (double) thr_json_item_int (item, "characters", 0, MAX_COLUMN_WIDTH, 0) };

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
  for (guint i = 0; i < THR_N_TIME_MARKERS; i++)
    self->markers[i] =
        thr_json_item_time (&markers, thr_saved_time_marker_names[i], -THR_TIME_MAX, THR_NOT_SET);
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

/* @key is NULL inside an array. */
static JsonBuilder *
member (JsonBuilder *json, const char *key)
{
  return key != NULL ? json_builder_set_member_name (json, key) : json;
}

static void
begin_object (JsonBuilder *json, const char *key)
{
  json_builder_begin_object (member (json, key));
}

static void
begin_array (JsonBuilder *json, const char *key)
{
  json_builder_begin_array (member (json, key));
}

static void
add_int (JsonBuilder *json, const char *key, gint64 value)
{
  json_builder_add_int_value (member (json, key), value);
}

/* These three leave out what the reader takes for granted. */

static void
add_flag (JsonBuilder *json, const char *key, gboolean value)
{
  if (value)
    json_builder_add_boolean_value (member (json, key), TRUE);
}

static void
add_string (JsonBuilder *json, const char *key, const char *string)
{
  g_autofree char *valid = string != NULL ? g_utf8_make_valid (string, -1) : NULL;

  if (valid != NULL)
    json_builder_add_string_value (member (json, key), valid);
}

/* As a string, since many tools round a JSON number to 53 bits. */
static void
add_time (JsonBuilder *json, const char *key, ThrTime time)
{
  g_autofree char *seconds =
      thr_time_format (THR_UNIT_NANOSECONDS, CLAMP (time, -THR_TIME_MAX, THR_TIME_MAX));

  if (time != G_MININT64 && time != G_MAXINT64)
    add_string (json, key, seconds);
}

static void
add_range (JsonBuilder *json, const char *key, ThrTime from, ThrTime to)
{
  begin_object (json, key);
  add_time (json, "from", from);
  add_time (json, "to", to);
  json_builder_end_object (json);
}

static void
add_file (JsonBuilder *json, const ThrSavedFile *file, const char *workspace_path)
{
  g_autofree char *path = thr_path_make_relative (file->path, workspace_path);
  g_autofree char *escaped = g_utf8_validate (path, -1, NULL) ? NULL : g_uri_escape_string (path, "/", FALSE);

  begin_object (json, NULL);
  add_string (json, "path", escaped != NULL ? escaped : path);
  add_flag (json, "escaped", escaped != NULL);
  add_time (json, "offset", file->time_offset);
  add_string (json, "fingerprint", file->fingerprint);
  json_builder_end_object (json);
}

static void
add_names (JsonBuilder *json, const ThrSavedRule *rule, gboolean with_sources)
{
  begin_array (json, "names");
  for (guint i = 0; i < rule->names->len; i++)
    {
      const ThrRuleName *name = &g_array_index (rule->names, ThrRuleName, i);

      begin_object (json, NULL);
      if (with_sources && name->source != THR_ANY_SOURCE)
        add_int (json, "source", name->source);
      if (rule->kind == THR_RULE_CPU
          || (thr_rule_kind_get_base (rule->kind) == THR_RULE_TASK && name->number != THR_NO_NUMBER))
        add_int (json, rule->kind == THR_RULE_CPU ? "cpu" : "pid", name->number);
      add_string (json, "system", name->system);
      add_string (json, "name", name->name);
      json_builder_end_object (json);
    }
  json_builder_end_array (json);
}

static void
add_rule (JsonBuilder *json, const ThrSavedRule *rule, gboolean with_sources)
{
  begin_object (json, NULL);
  add_string (json, "kind", thr_saved_kind_names[rule->kind]);

  if (rule->kind == THR_RULE_TIME)
    {
      add_time (json, "from", rule->from);
      add_time (json, "to", rule->to);
    }
  else if (rule->kind == THR_RULE_EXPRESSION)
    add_string (json, "expression", rule->expression);
  else
    {
      add_string (json, "action", thr_saved_action_names[rule->action]);
      add_names (json, rule, with_sources);
      add_flag (json, "keeps_ticks", rule->keeps_ticks);
    }

  begin_array (json, "mask");
  for (guint bit = 0; thr_visible_bit_names[bit] != NULL; bit++)
    if (rule->mask & 1u << bit)
      add_string (json, NULL, thr_visible_bit_names[bit]);
  json_builder_end_array (json);
  json_builder_end_object (json);
}

static void
add_lane (JsonBuilder *json, const ThrSavedLane *lane)
{
  begin_object (json, NULL);
  add_string (json, "key", lane->key);
  if (lane->height > 0)
    add_int (json, "height", lane->height);
  add_flag (json, "pinned", lane->pinned);
  add_flag (json, "collapsed", lane->collapsed);
  json_builder_end_object (json);
}

static void
add_plot (JsonBuilder *json, const ThrSavedPlot *plot)
{
  begin_object (json, NULL);
  add_int (json, "source", plot->source);
  add_string (json, "event", plot->event);
  add_string (json, "field", plot->field);
  add_string (json, "split_by", plot->split_field);
  json_builder_end_object (json);
}

static void
add_pair_side (JsonBuilder *json, const char *key, const ThrPairSide *side)
{
  begin_object (json, key);
  add_int (json, "source", side->source);
  add_string (json, "event", side->event);
  add_string (json, "field", side->field);
  add_string (json, "condition", side->condition);
  json_builder_end_object (json);
}

static void
add_graph (JsonBuilder *json, const ThrWorkspace *self)
{
  begin_object (json, "graph");
  begin_array (json, "lanes");
  for (guint i = 0; i < self->lanes->len; i++)
    add_lane (json, &g_array_index (self->lanes, ThrSavedLane, i));
  json_builder_end_array (json);

  begin_array (json, "plots");
  for (guint i = 0; i < self->plots->len; i++)
    add_plot (json, &g_array_index (self->plots, ThrSavedPlot, i));
  json_builder_end_array (json);

  begin_array (json, "pairs");
  for (guint i = 0; i < self->pairs->len; i++)
    {
      const ThrPairSpec *pair = g_ptr_array_index (self->pairs, i);

      begin_object (json, NULL);
      add_pair_side (json, "start", &pair->start);
      add_pair_side (json, "end", &pair->end);
      json_builder_end_object (json);
    }
  json_builder_end_array (json);
  json_builder_end_object (json);
}

static void
add_markers (JsonBuilder *json, const ThrWorkspace *self)
{
  begin_object (json, "markers");
  for (guint i = 0; i < THR_N_TIME_MARKERS; i++)
    add_time (json, thr_saved_time_marker_names[i], self->markers[i]);
  json_builder_end_object (json);
}

static void
add_bookmarks (JsonBuilder *json, const ThrWorkspace *self)
{
  begin_array (json, "bookmarks");
  for (guint i = 0; i < self->bookmarks->len; i++)
    {
      const ThrBookmark *bookmark = &g_array_index (self->bookmarks, ThrBookmark, i);

      begin_object (json, NULL);
      add_time (json, "time", bookmark->time);
      add_string (json, "name", bookmark->name);
      add_string (json, "note", bookmark->note);
      if (bookmark->file > 0)
        add_int (json, "file", bookmark->file);
      json_builder_end_object (json);
    }
  json_builder_end_array (json);
}

static void
add_entry (JsonBuilder *json, const char *key, ThrSavedEntry entry)
{
  if (entry.time == THR_NOT_SET)
    return;

  begin_object (json, key);
  add_time (json, "time", entry.time);
  add_int (json, "rank", entry.rank);
  json_builder_end_object (json);
}

static void
add_point (JsonBuilder *json, const char *key, const ThrSavedPoint *point)
{
  if (point->lane == NULL)
    return;

  begin_object (json, key);
  add_string (json, "lane", point->lane);
  add_time (json, "time", MAX (point->time, 0));
  add_int (json, "y", MAX (point->y, 0));
  json_builder_end_object (json);
}

static void
add_widths (JsonBuilder *json, const GArray *widths)
{
  begin_array (json, "widths");
  for (guint i = 0; i < widths->len; i++)
    {
      const ThrColumnWidth *width = &g_array_index (widths, ThrColumnWidth, i);

      begin_object (json, NULL);
      add_string (json, "column", width->column);
      add_int (json, "characters", lround (width->n_chars));
      json_builder_end_object (json);
    }
  json_builder_end_array (json);
}

static void
add_view (JsonBuilder *json, const ThrWorkspace *self)
{
  begin_object (json, "view");
  if (self->from != THR_NOT_SET)
    add_range (json, "range", self->from, self->to);
  add_entry (json, "selected", self->selected);
  add_entry (json, "top_row", self->top_row);
  add_entry (json, "explained", self->explained);
  add_point (json, "selected_bar", &self->selected_bar);
  add_string (json, "top_lane", self->top_lane);
  add_string (json, "tab", self->tab);
  add_string (json, "times", self->time_mode);

  begin_array (json, "columns");
  for (guint i = 0; i < self->columns->len; i++)
    add_string (json, NULL, g_ptr_array_index (self->columns, i));
  json_builder_end_array (json);
  if (self->column_widths->len > 0)
    add_widths (json, self->column_widths);
  json_builder_end_object (json);
}

static void
add_files (JsonBuilder *json, const ThrWorkspace *self, const char *path)
{
  begin_array (json, "files");
  for (guint i = 0; i < self->files->len; i++)
    add_file (json, &g_array_index (self->files, ThrSavedFile, i), path);
  json_builder_end_array (json);

  if (self->load_from != G_MININT64 || self->load_to != G_MAXINT64)
    add_range (json, "load", self->load_from, self->load_to);
}

static void
add_rules (JsonBuilder *json, const ThrWorkspace *self, gboolean with_sources)
{
  begin_array (json, "rules");
  for (guint i = 0; i < self->rules->len; i++)
    add_rule (json, &g_array_index (self->rules, ThrSavedRule, i), with_sources);
  json_builder_end_array (json);
}

/* Any but the files, which need a path. */
static void
add_part (JsonBuilder *json, const ThrWorkspace *self, ThrWorkspaceParts part)
{
  if (part == THR_PART_RULES)
    add_rules (json, self, TRUE);
  else if (part == THR_PART_LANES && self->has_lanes)
    add_graph (json, self);
  else if (part == THR_PART_TIME_MARKERS)
    add_markers (json, self);
  else if (part == THR_PART_BOOKMARKS)
    add_bookmarks (json, self);
  else if (part == THR_PART_VIEW)
    add_view (json, self);
}

static JsonBuilder *
begin_file (const char *format)
{
  JsonBuilder *json = json_builder_new ();

  begin_object (json, NULL);
  add_string (json, "format", format);
  add_int (json, "version", THR_WORKSPACE_VERSION);
  return json;
}

/* Takes @json. */
static char *
end_file (JsonBuilder *json)
{
  g_autoptr (JsonNode) root = json_builder_get_root (json_builder_end_object (json));
  g_autofree char *text = json_to_string (root, TRUE);

  g_object_unref (json);
  return g_strconcat (text, "\n", NULL);
}

char *
thr_workspace_write_mixed (const ThrWorkspace *self,
                           const ThrWorkspace *other,
                           ThrWorkspaceParts others_parts,
                           const char *path)
{
  JsonBuilder *json = begin_file (THR_WORKSPACE_FORMAT);

  add_files (json, self, path);
  for (guint part = 1; part < THR_ALL_PARTS; part <<= 1)
    add_part (json, others_parts & part ? other : self, part);
  return end_file (json);
}

char *
thr_workspace_write_json (const ThrWorkspace *self, const char *path)
{
  JsonBuilder *json;

  if (path != NULL)
    return thr_workspace_write_mixed (self, NULL, 0, path);

  json = begin_file (THR_RULES_FORMAT);
  add_rules (json, self, FALSE);
  return end_file (json);
}

static char *
write_part (const ThrWorkspace *self, ThrWorkspaceParts part)
{
  JsonBuilder *json = begin_file (THR_WORKSPACE_FORMAT);

  add_part (json, self, part);
  return end_file (json);
}

ThrWorkspaceParts
thr_workspace_compare (const ThrWorkspace *self, const ThrWorkspace *other, ThrWorkspaceParts parts)
{
  ThrWorkspaceParts different = 0;

  for (guint part = 1; part < THR_ALL_PARTS; part <<= 1)
    if (parts & part)
      {
        g_autofree char *own = write_part (self, part);
        g_autofree char *others = write_part (other, part);

        different |= g_str_equal (own, others) ? 0 : part;
      }
  return different;
}
