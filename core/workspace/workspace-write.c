/* Writes a workspace or a set of rules, indented so that people can edit and compare them. */

#include "core/workspace/format.h"
#include "core/workspace/trace-files.h"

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
      if (rule->kind == THR_RULE_CPU || (rule->kind == THR_RULE_TASK && name->number != THR_NO_NUMBER))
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
  for (guint i = 0; i < THR_N_SAVED_MARKERS; i++)
    add_time (json, thr_saved_marker_names[i], self->markers[i]);
  json_builder_end_object (json);
}

static void
add_bookmarks (JsonBuilder *json, const ThrWorkspace *self)
{
  begin_array (json, "bookmarks");
  for (guint i = 0; i < self->bookmarks->len; i++)
    {
      const ThrSavedBookmark *bookmark = &g_array_index (self->bookmarks, ThrSavedBookmark, i);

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
      const ThrSavedWidth *width = &g_array_index (widths, ThrSavedWidth, i);

      begin_object (json, NULL);
      add_string (json, "column", width->column);
      add_int (json, "characters", width->n_characters);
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
  else if (part == THR_PART_MARKERS)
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
