/* Holds saved work, and keeps it consistent as files come and go. */

#include "core/session/workspace.h"

#include "core/base/error.h"
#include "core/base/order.h"
#include "core/filter/selector.h"

#include <glib/gi18n.h>

/* Matches CPUs and tasks against a list of numbers and names. */

typedef struct
{
  ThrRuleKind kind;
  guint source;
  gint64 first, last;
  char *name; /* in place of the last three */
} Part;

struct _ThrLaneChoice
{
  GArray *parts;
};

static void
clear_part (gpointer part)
{
  g_free (((Part *) part)->name);
}

ThrLaneChoice *
thr_lane_choice_new (void)
{
  ThrLaneChoice *self = g_new (ThrLaneChoice, 1);

  self->parts = g_array_new (FALSE, FALSE, sizeof (Part));
  g_array_set_clear_func (self->parts, clear_part);
  return self;
}

void
thr_lane_choice_free (ThrLaneChoice *self)
{
  g_array_unref (self->parts);
  g_free (self);
}

void
thr_lane_choice_add_range (ThrLaneChoice *self, ThrRuleKind kind, guint source, gint64 first, gint64 last)
{
  Part part = { kind, source, first, last };

  g_array_append_val (self->parts, part);
}

void
thr_lane_choice_add_all_cpus (ThrLaneChoice *self, guint source)
{
  thr_lane_choice_add_range (self, THR_RULE_CPU, source, 0, G_MAXINT64);
}

gboolean
thr_lane_choice_add_list (ThrLaneChoice *self,
                          ThrRuleKind kind,
                          guint source,
                          const char *list,
                          GError **error)
{
  ThrText rest = thr_text_from_string (list);

  do
    {
      guint64 first, last;

      if (!thr_selector_parse_range (thr_text_split (&rest, ','), &first, &last) || last > G_MAXINT64)
        return thr_fail (error, THR_ERROR_USAGE, _ ("“%s” is not a list of numbers such as 1,4-7"), list);
      thr_lane_choice_add_range (self, kind, source, (gint64) first, (gint64) last);
    }
  while (rest.length > 0);
  return TRUE;
}

void
thr_lane_choice_add_names (ThrLaneChoice *self, const char *list)
{
  for (ThrText rest = thr_text_from_string (list); rest.length > 0;)
    {
      Part part = { THR_RULE_TASK,
                    .name = thr_text_to_printable (thr_text_trim (thr_text_split (&rest, ','))) };

      g_array_append_val (self->parts, part);
    }
}

static gboolean
part_has_number (const Part *part, const ThrSource *source, gint64 number)
{
  return part->source == source->index && number >= part->first && number <= part->last;
}

static gboolean
part_has_cpu (const Part *part, const ThrCpu *cpu)
{
  return part->kind == THR_RULE_CPU && part_has_number (part, cpu->source, cpu->number);
}

static gboolean
part_has_task (const Part *part, const ThrTask *task)
{
  if (part->name != NULL)
    return thr_task_matches (task, part->name);
  return part->kind == THR_RULE_TASK && part_has_number (part, task->source, task->pid);
}

gboolean
thr_lane_choice_has_cpu (const ThrLaneChoice *self, const ThrCpu *cpu)
{
  for (guint i = 0; i < self->parts->len; i++)
    if (part_has_cpu (&g_array_index (self->parts, Part, i), cpu))
      return TRUE;
  return FALSE;
}

gboolean
thr_lane_choice_has_task (const ThrLaneChoice *self, const ThrTask *task)
{
  for (guint i = 0; i < self->parts->len; i++)
    if (part_has_task (&g_array_index (self->parts, Part, i), task))
      return TRUE;
  return FALSE;
}

static gboolean
part_has_any (const Part *part, const ThrTrace *trace)
{
  for (guint id = 0; id < thr_rule_kind_count_ids (part->kind, trace); id++)
    if (part->kind == THR_RULE_CPU ? part_has_cpu (part, &trace->cpus[id])
                                   : part_has_task (part, &trace->tasks[id]))
      return TRUE;
  return FALSE;
}

static char *
describe_miss (const Part *part)
{
  g_autofree char *numbers = NULL;

  if (part->name != NULL)
    return g_strdup_printf (_ ("There is no task “%s” to show a lane for"), part->name);

  numbers = part->first == part->last
                ? g_strdup_printf ("%lld", (long long) part->first)
                : g_strdup_printf ("%lld-%lld", (long long) part->first, (long long) part->last);
  return part->kind == THR_RULE_CPU ? g_strdup_printf (_ ("There is no CPU %s to show a lane for"), numbers)
                                    : g_strdup_printf (_ ("There is no pid %s to show a lane for"), numbers);
}

void
thr_lane_choice_check (const ThrLaneChoice *self, const ThrTrace *trace, GPtrArray *warnings)
{
  for (guint i = 0; i < self->parts->len; i++)
    {
      const Part *part = &g_array_index (self->parts, Part, i);

      if (part->last != G_MAXINT64 && !part_has_any (part, trace))
        g_ptr_array_add (warnings, describe_miss (part));
    }
}

static void
clear_rule (gpointer rule)
{
  g_array_unref (((ThrSavedRule *) rule)->names);
}

ThrWorkspace *
thr_workspace_new (void)
{
  ThrWorkspace *self = g_new (ThrWorkspace, 1);

  *self = (ThrWorkspace){
    .files = g_array_new (FALSE, FALSE, sizeof (ThrSavedFile)),
    .load_from = G_MININT64,
    .load_to = G_MAXINT64,
    .rules = g_array_new (FALSE, FALSE, sizeof (ThrSavedRule)),
    .lanes = g_array_new (FALSE, FALSE, sizeof (ThrSavedLane)),
    .plots = g_array_new (FALSE, FALSE, sizeof (ThrSavedPlot)),
    .pairs = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_pair_spec_free),
    .extra_lanes = thr_lane_choice_new (),
    .markers = { THR_NOT_SET, THR_NOT_SET },
    .bookmarks = g_array_new (FALSE, FALSE, sizeof (ThrBookmark)),
    .from = THR_NOT_SET,
    .to = THR_NOT_SET,
    .selected.time = THR_NOT_SET,
    .top_row.time = THR_NOT_SET,
    .explained.time = THR_NOT_SET,
    .columns = g_ptr_array_new (),
    .column_widths = g_array_new (FALSE, FALSE, sizeof (ThrColumnWidth)),
    .left_out = g_ptr_array_new_with_free_func (g_free),
    .strings = g_string_chunk_new (1024),
  };
  g_array_set_clear_func (self->rules, clear_rule);
  return self;
}

void
thr_workspace_free (ThrWorkspace *self)
{
  g_array_unref (self->files);
  g_array_unref (self->rules);
  g_array_unref (self->lanes);
  g_array_unref (self->plots);
  g_ptr_array_unref (self->pairs);
  thr_lane_choice_free (self->extra_lanes);
  g_array_unref (self->bookmarks);
  g_ptr_array_unref (self->columns);
  g_array_unref (self->column_widths);
  g_free (self->path);
  g_free (self->checksum);
  if (self->kernelshark != NULL)
    thr_workspace_free (self->kernelshark->filters);
  g_free (self->kernelshark);
  g_ptr_array_unref (self->left_out);
  g_string_chunk_free (self->strings);
  g_free (self);
}

const char *
thr_workspace_keep (ThrWorkspace *self, const char *string)
{
  return string != NULL ? g_string_chunk_insert (self->strings, string) : NULL;
}

void
thr_workspace_set_origin (ThrWorkspace *self, const char *path, const char *checksum)
{
  g_autofree char *old_path = self->path;
  g_autofree char *old_checksum = self->checksum;

  self->path = g_strdup (path);
  self->checksum = g_strdup (checksum);
}

ThrSavedRule *
thr_workspace_add_rule (ThrWorkspace *self, ThrRuleKind kind, ThrRuleAction action, guint8 mask)
{
  ThrSavedRule rule = { kind,       action,
                        mask,       .names = g_array_new (FALSE, FALSE, sizeof (ThrRuleName)),
                        G_MININT64, G_MAXINT64 };

  g_array_append_val (self->rules, rule);
  return &g_array_index (self->rules, ThrSavedRule, self->rules->len - 1);
}

void
thr_workspace_warn (const ThrWorkspace *self, GPtrArray *messages, const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_ptr_array_add (messages, self->path != NULL ? thr_format_file_message (self->path, message)
                                                : thr_text_to_printable (thr_text_from_string (message)));
}

void
thr_workspace_choose_load_range (const ThrWorkspace *self, ThrTime *from, ThrTime *to)
{
  if (*from != G_MININT64 || *to != G_MAXINT64)
    return;

  *from = self->load_from;
  *to = self->load_to;
}

/* A source that is put in (+1), taken out (-1), or swapped (0) with another. */
typedef struct
{
  guint index;
  int step;
  guint other;
} Change;

/* Returns FALSE if @source is the one that goes. */
static gboolean
renumber (guint *source, Change change)
{
  if (change.step == 0 && (*source == change.index || *source == change.other))
    *source = change.index + change.other - *source;
  if (*source == THR_ANY_SOURCE || *source < change.index)
    return TRUE;
  if (*source == change.index && change.step < 0)
    return FALSE;

  *source += (guint) change.step;
  return TRUE;
}

/* A rule that loses its last name goes too: as a show rule it would hide everything. */
static gboolean
renumber_rule (ThrSavedRule *rule, Change change)
{
  ThrRuleName *names = (gpointer) rule->names->data;
  guint n_names = rule->names->len, n_kept = 0;

  for (guint i = 0; i < n_names; i++)
    if (renumber (&names[i].source, change))
      names[n_kept++] = names[i];
  g_array_set_size (rule->names, n_kept);
  return n_kept > 0 || n_names == 0;
}

static gboolean
renumber_lane (ThrWorkspace *self, const char **lane, Change change)
{
  ThrText rest = thr_text_from_string (*lane);
  g_autofree char *key = NULL;
  guint64 number;
  guint source;

  if (!thr_text_to_unsigned (thr_text_split (&rest, '/'), &number) || number >= THR_ANY_SOURCE)
    return TRUE;

  source = (guint) number;
  if (!renumber (&source, change))
    return FALSE;

  key = g_strdup_printf ("%u/%.*s", source, (int) rest.length, rest.data);
  *lane = thr_workspace_keep (self, key);
  return TRUE;
}

static void
renumber_all (ThrWorkspace *self, Change change)
{
  for (guint i = self->rules->len; i-- > 0;)
    if (!renumber_rule (&g_array_index (self->rules, ThrSavedRule, i), change))
      g_array_remove_index (self->rules, i);

  for (guint i = self->lanes->len; i-- > 0;)
    if (!renumber_lane (self, &g_array_index (self->lanes, ThrSavedLane, i).key, change))
      g_array_remove_index (self->lanes, i);

  if (self->top_lane != NULL && !renumber_lane (self, &self->top_lane, change))
    self->top_lane = NULL;
  if (self->selected_bar.lane != NULL && !renumber_lane (self, &self->selected_bar.lane, change))
    self->selected_bar.lane = NULL;
  for (guint i = self->plots->len; i-- > 0;)
    if (!renumber (&g_array_index (self->plots, ThrSavedPlot, i).source, change))
      g_array_remove_index (self->plots, i);

  for (guint i = self->pairs->len; i-- > 0;)
    {
      ThrPairSpec *pair = g_ptr_array_index (self->pairs, i);

      if (!renumber (&pair->start.source, change) || !renumber (&pair->end.source, change))
        g_ptr_array_remove_index (self->pairs, i);
    }

  /* A bookmark outlasts its file. */
  for (guint i = 0; i < self->bookmarks->len; i++)
    {
      guint *file = &g_array_index (self->bookmarks, ThrBookmark, i).file;

      if (!renumber (file, change))
        *file = 0;
    }
}

void
thr_workspace_add_lane (ThrWorkspace *self, ThrSavedLane lane)
{
  lane.key = thr_workspace_keep (self, lane.key);
  g_array_append_val (self->lanes, lane);
}

void
thr_workspace_add_plot (ThrWorkspace *self, ThrSavedPlot plot)
{
  plot.event = thr_workspace_keep (self, plot.event);
  plot.field = thr_workspace_keep (self, plot.field);
  plot.split_field = thr_workspace_keep (self, plot.split_field);
  g_array_append_val (self->plots, plot);
}

void
thr_workspace_add_lanes (ThrWorkspace *self, const ThrWorkspace *other)
{
  self->has_lanes |= other->has_lanes;
  for (guint i = 0; i < other->lanes->len; i++)
    thr_workspace_add_lane (self, g_array_index (other->lanes, ThrSavedLane, i));
  for (guint i = 0; i < other->plots->len; i++)
    thr_workspace_add_plot (self, g_array_index (other->plots, ThrSavedPlot, i));
  for (guint i = 0; i < other->pairs->len; i++)
    g_ptr_array_add (self->pairs, thr_pair_spec_copy (other->pairs->pdata[i]));
}

void
thr_workspace_append_file (ThrWorkspace *self, const char *path)
{
  ThrSavedFile file = { thr_workspace_keep (self, path) };

  renumber_all (self, (Change){ self->files->len, +1 });
  if (self->has_lanes)
    thr_lane_choice_add_all_cpus (self->extra_lanes, self->files->len);
  g_array_append_val (self->files, file);
}

void
thr_workspace_remove_file (ThrWorkspace *self, guint index)
{
  g_return_if_fail (index < self->files->len);

  renumber_all (self, (Change){ index, -1 });
  g_array_remove_index (self->files, index);
}

void
thr_workspace_swap_files (ThrWorkspace *self, guint a, guint b)
{
  ThrSavedFile *files = (gpointer) self->files->data;
  ThrSavedFile first = files[a];

  renumber_all (self, (Change){ a, 0, b });
  files[a] = files[b];
  files[b] = first;
}

/* Two bookmarks may end up at one time, so they are all added anew. */
void
thr_workspace_move_file (ThrWorkspace *self, guint index, ThrTime offset)
{
  ThrSavedFile *file = &g_array_index (self->files, ThrSavedFile, index);
  ThrTime distance = CLAMP (offset, -THR_TIME_MAX, THR_TIME_MAX) - file->time_offset;
  g_autoptr (GArray) bookmarks = g_array_copy (self->bookmarks);

  file->time_offset += distance;
  g_array_set_size (self->bookmarks, 0);
  for (guint i = 0; i < bookmarks->len; i++)
    {
      ThrBookmark *bookmark = &g_array_index (bookmarks, ThrBookmark, i);

      if (bookmark->file == index)
        bookmark->time += CLAMP (distance, -bookmark->time, THR_TIME_MAX - bookmark->time);
      thr_workspace_add_bookmark (self, bookmark);
    }
}

void
thr_workspace_take_offsets (ThrWorkspace *self, const GArray *files)
{
  for (guint i = 0; i < MIN (self->files->len, files->len); i++)
    {
      ThrTime offset = g_array_index (files, ThrSavedFile, i).time_offset;

      if (offset == g_array_index (self->files, ThrSavedFile, i).time_offset)
        continue;
      thr_workspace_move_file (self, i, offset);
      thr_workspace_forget_places (self);
    }
}

gboolean
thr_bookmark_equal (const ThrBookmark *a, const ThrBookmark *b)
{
  return a != NULL && b != NULL && g_strcmp0 (a->name, b->name) == 0 && g_strcmp0 (a->note, b->note) == 0;
}

static gboolean
bookmark_is_before (gconstpointer bookmarks, guint32 index, gint64 time)
{
  return ((const ThrBookmark *) bookmarks)[index].time < time;
}

guint
thr_bookmarks_search (const GArray *bookmarks, ThrTime time)
{
  return thr_bisect (bookmarks->data, 0, bookmarks->len, time, bookmark_is_before);
}

ThrBookmark *
thr_workspace_find_bookmark (const ThrWorkspace *self, ThrTime time)
{
  ThrBookmark *bookmarks = (gpointer) self->bookmarks->data;
  guint index = thr_bookmarks_search (self->bookmarks, time);

  return index < self->bookmarks->len && bookmarks[index].time == time ? &bookmarks[index] : NULL;
}

/* A text that holds both. Either may be NULL. */
static const char *
join_texts (ThrWorkspace *self, const char *text, const char *separator, const char *more)
{
  g_autofree char *joined = NULL;

  if (more == NULL || (text != NULL && strstr (text, more) != NULL))
    return text;
  if (text == NULL || strstr (more, text) != NULL)
    return thr_workspace_keep (self, more);

  joined = g_strconcat (text, separator, more, NULL);
  return thr_workspace_keep (self, joined);
}

void
thr_workspace_add_bookmark (ThrWorkspace *self, const ThrBookmark *bookmark)
{
  ThrBookmark *own;

  if (thr_workspace_find_bookmark (self, bookmark->time) == NULL)
    g_array_insert_vals (self->bookmarks, thr_bookmarks_search (self->bookmarks, bookmark->time),
                         &(ThrBookmark){ bookmark->time, .file = bookmark->file }, 1);

  own = thr_workspace_find_bookmark (self, bookmark->time);
  own->name = join_texts (self, own->name, " / ", bookmark->name);
  own->note = join_texts (self, own->note, "\n\n", bookmark->note);
}

void
thr_workspace_add_bookmarks (ThrWorkspace *self, const ThrWorkspace *other)
{
  for (guint i = 0; i < other->bookmarks->len; i++)
    thr_workspace_add_bookmark (self, &g_array_index (other->bookmarks, ThrBookmark, i));
}

void
thr_workspace_forget_places (ThrWorkspace *self)
{
  for (guint i = 0; i < THR_N_TIME_MARKERS; i++)
    self->markers[i] = THR_NOT_SET;
  self->from = self->to = THR_NOT_SET;
  self->selected = self->top_row = self->explained = (ThrSavedEntry){ THR_NOT_SET };
  self->selected_bar = (ThrSavedPoint){ NULL };
}

static void
take_untouched_entry (ThrSavedEntry *entry, ThrSavedEntry before, ThrSavedEntry other)
{
  if (entry->time == before.time && entry->rank == before.rank)
    *entry = other;
}

void
thr_workspace_take_untouched_places (ThrWorkspace *self,
                                     const ThrWorkspace *before,
                                     const ThrWorkspace *other)
{
  if (self->from == before->from && self->to == before->to)
    {
      self->from = other->from;
      self->to = other->to;
    }
  for (ThrTimeMarker marker = 0; marker < THR_N_TIME_MARKERS; marker++)
    if (self->markers[marker] == before->markers[marker])
      self->markers[marker] = other->markers[marker];

  take_untouched_entry (&self->selected, before->selected, other->selected);
  take_untouched_entry (&self->top_row, before->top_row, other->top_row);
  take_untouched_entry (&self->explained, before->explained, other->explained);
  if (g_strcmp0 (self->top_lane, before->top_lane) == 0)
    self->top_lane = thr_workspace_keep (self, other->top_lane);
  if (g_strcmp0 (self->selected_bar.lane, before->selected_bar.lane) == 0
      && self->selected_bar.time == before->selected_bar.time)
    {
      self->selected_bar = other->selected_bar;
      self->selected_bar.lane = thr_workspace_keep (self, other->selected_bar.lane);
    }
}

ThrSavedEntry
thr_saved_entry_from_id (const ThrTrace *trace, ThrEntryId entry)
{
  ThrTime time;

  if (entry >= trace->entries.length)
    return (ThrSavedEntry){ THR_NOT_SET };

  time = thr_trace_get_entry_time (trace, entry);
  return (ThrSavedEntry){ time, entry - thr_entries_find_time (&trace->entries, time) };
}

ThrEntryId
thr_saved_entry_find (ThrSavedEntry saved, const ThrTrace *trace)
{
  guint64 entry = (guint64) thr_entries_find_time (&trace->entries, saved.time) + saved.rank;

  return entry < trace->entries.length && thr_trace_get_entry_time (trace, entry) == saved.time
             ? (ThrEntryId) entry
             : THR_ENTRY_NONE;
}
