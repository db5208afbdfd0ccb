/* Holds the time range on screen, the selection and the markers. */

#include "ui/view-state.h"
#include "ui/signals.h"

#define MIN_WIDTH 10 /* ns */
#define MIN_NAME_WIDTH 110
#define MAX_NAME_WIDTH 600

struct _ThrViewState
{
  GObject parent_instance;

  ThrDocument *document;
  ThrTime whole_from, whole_to;
  ThrTime from, to;
  ThrTime pointer;
  int name_width;
  ThrEntryId anchor, cursor; /* the two ends of the selection */
  ThrHit *bar;
  ThrTime markers[THR_N_TIME_MARKERS];
  gboolean has_marker[THR_N_TIME_MARKERS];
  ThrMatches *matches;
  GPtrArray *pairs;
  ThrAccount *account;
  gboolean has_lanes;
  guint n_guides;
  ThrBookmarks *bookmarks;
  ThrListOptions *list_options;
};

enum
{
  RANGE_CHANGED,
  SELECTION_CHANGED,
  BAR_CHANGED,
  MARKERS_CHANGED,
  MATCHES_CHANGED,
  PAIRS_CHANGED,
  LANES_SETTLED,
  POINTER_CHANGED,
  NAME_WIDTH_CHANGED,
  ACCOUNT_CHANGED,
  DETAILS_WANTED,
  JUMPING,
  STEP_TAKEN,
  PLACE_WANTED, /* those from here on have arguments */
  PINS_WANTED,
  CHOSEN_WANTED,
  PATH_WANTED,
  EXPLANATION_WANTED,
  TASK_WANTED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (ThrViewState, thr_view_state, G_TYPE_OBJECT)

static void
thr_view_state_finalize (GObject *object)
{
  ThrViewState *self = THR_VIEW_STATE (object);

  g_clear_pointer (&self->bar, thr_hit_unref);
  g_clear_pointer (&self->matches, thr_matches_unref);
  g_clear_pointer (&self->account, thr_account_unref);
  g_ptr_array_unref (self->pairs);
  g_object_unref (self->document);
  g_object_unref (self->bookmarks);
  g_object_unref (self->list_options);

  G_OBJECT_CLASS (thr_view_state_parent_class)->finalize (object);
}

static void
thr_view_state_class_init (ThrViewStateClass *class)
{
  static const char *const names[TASK_WANTED] = {
    "range-changed",  "selection-changed", "bar-changed",       "markers-changed",    "matches-changed",
    "pairs-changed",  "lanes-settled",     "pointer-changed",   "name-width-changed", "account-changed",
    "details-wanted", "jumping",           "step-taken",        "place-wanted",       "pins-wanted",
    "chosen-wanted",  "path-wanted",       "explanation-wanted"
  };

  G_OBJECT_CLASS (class)->finalize = thr_view_state_finalize;
  for (guint i = 0; i < TASK_WANTED; i++)
    signals[i] = thr_signal_new (class, names[i], i >= PLACE_WANTED, G_TYPE_POINTER);
  signals[TASK_WANTED] = thr_signal_new (class, "task-wanted", 2, G_TYPE_UINT, G_TYPE_INT64);
}

static void
thr_view_state_init (ThrViewState *self)
{
  self->anchor = self->cursor = THR_ENTRY_NONE;
  self->pointer = THR_TIME_NONE;
  self->name_width = THR_DEFAULT_NAME_WIDTH;
  self->pairs = g_ptr_array_new ();
  self->list_options = thr_list_options_new ();
}

static void
forget_trace (ThrViewState *self)
{
  self->has_lanes = FALSE;
  thr_view_state_select (self, THR_ENTRY_NONE);
  thr_view_state_set_bar (self, NULL);
  thr_view_state_set_matches (self, NULL);
  thr_view_state_clear_time_markers (self);
}

/* Silently, as the views have not yet taken up the trace. */
static void
fit_trace (ThrViewState *self, ThrDocument *document)
{
  const ThrTrace *trace = thr_document_get_trace (document);

  self->from = self->whole_from = trace->start;
  self->to = self->whole_to = MAX (trace->end + 1, trace->start + MIN_WIDTH);
}

static void
announce_trace (ThrViewState *self, ThrDocument *document)
{
  thr_bookmarks_reset (self->bookmarks, thr_document_get_trace (document)->time_unit);
  g_signal_emit (self, signals[RANGE_CHANGED], 0);
}

ThrViewState *
thr_view_state_new (ThrDocument *document)
{
  ThrViewState *self = g_object_new (THR_TYPE_VIEW_STATE, NULL);

  self->document = g_object_ref (document);
  self->bookmarks = thr_bookmarks_new (thr_document_get_trace (document)->time_unit);
  fit_trace (self, document);
  thr_follow (self, document, "trace-changing", forget_trace);
  thr_follow (self, document, "trace-changed", fit_trace);
  g_signal_connect_object (document, "trace-changed", G_CALLBACK (announce_trace), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  return self;
}

void
thr_view_state_get_range (ThrViewState *self, ThrTime *from, ThrTime *to)
{
  *from = self->from;
  *to = self->to;
}

void
thr_view_state_get_whole_range (ThrViewState *self, ThrTime *from, ThrTime *to)
{
  *from = self->whole_from;
  *to = self->whole_to;
}

void
thr_view_state_set_range (ThrViewState *self, ThrTime from, ThrTime to)
{
  guint64 asked = to > from ? (guint64) to - (guint64) from : 0;
  ThrTime width = CLAMP (asked, MIN_WIDTH, (guint64) (self->whole_to - self->whole_from));

  from = CLAMP (from, self->whole_from, self->whole_to - width);
  if (from == self->from && from + width == self->to)
    return;

  self->from = from;
  self->to = from + width;
  g_signal_emit (self, signals[RANGE_CHANGED], 0);
}

void
thr_view_state_zoom (ThrViewState *self, double factor, ThrTime anchor)
{
  ThrTime old_width = self->to - self->from;
  double wanted = MAX ((double) old_width * factor + 0.5, MIN_WIDTH);
  ThrTime width, from;

  if (wanted >= (double) (self->whole_to - self->whole_from))
    {
      thr_view_state_fit (self);
      return;
    }

  width = (ThrTime) wanted;
  anchor = CLAMP (anchor, self->from, self->to);
  from = anchor - (ThrTime) ((double) (anchor - self->from) / (double) old_width * (double) width + 0.5);
  from = CLAMP (from, self->whole_from, self->whole_to - width);
  thr_view_state_set_range (self, from, from + width);
}

void
thr_view_state_fit (ThrViewState *self)
{
  thr_view_state_set_range (self, self->whole_from, self->whole_to);
}

void
thr_view_state_frame (ThrViewState *self, ThrTime start, ThrTime end)
{
  ThrTime margin = MAX ((end - start) / 8, MIN_WIDTH / 2);

  thr_view_state_set_range (self, MAX (start - margin, self->whole_from), MIN (end + margin, self->whole_to));
}

void
thr_view_state_pan (ThrViewState *self, ThrTime distance)
{
  distance = CLAMP (distance, self->whole_from - self->from, self->whole_to - self->to);
  thr_view_state_set_range (self, self->from + distance, self->to + distance);
}

void
thr_view_state_reveal (ThrViewState *self, ThrTime time)
{
  ThrTime width = self->to - self->from;
  ThrTime from;

  if (time >= self->from && time < self->to)
    return;

  from = CLAMP (time, self->whole_from, self->whole_to) - width / 2;
  thr_view_state_set_range (self, from, from + width);
}

int
thr_view_state_get_name_width (ThrViewState *self)
{
  return self->name_width;
}

void
thr_view_state_set_name_width (ThrViewState *self, int width)
{
  self->name_width = CLAMP (width, MIN_NAME_WIDTH, MAX_NAME_WIDTH);
  g_signal_emit (self, signals[NAME_WIDTH_CHANGED], 0);
}

ThrTime
thr_view_state_get_pointer (ThrViewState *self)
{
  return self->pointer;
}

void
thr_view_state_set_pointer (ThrViewState *self, ThrTime time)
{
  if (time == self->pointer)
    return;
  self->pointer = time;
  g_signal_emit (self, signals[POINTER_CHANGED], 0);
}

static void
set_selection (ThrViewState *self, ThrEntryId anchor, ThrEntryId cursor)
{
  if (anchor == self->anchor && cursor == self->cursor)
    return;

  self->anchor = anchor;
  self->cursor = cursor;
  thr_view_state_set_bar (self, NULL);
  g_signal_emit (self, signals[SELECTION_CHANGED], 0);
}

ThrEntryId
thr_view_state_get_selected (ThrViewState *self)
{
  return self->cursor;
}

void
thr_view_state_select (ThrViewState *self, ThrEntryId entry)
{
  set_selection (self, entry, entry);
}

gboolean
thr_view_state_get_selection (ThrViewState *self, ThrEntryId *first, ThrEntryId *last)
{
  *first = MIN (self->anchor, self->cursor);
  *last = MAX (self->anchor, self->cursor);
  return self->cursor != THR_ENTRY_NONE;
}

void
thr_view_state_extend_selection (ThrViewState *self, ThrEntryId entry)
{
  gboolean starts_anew = self->anchor == THR_ENTRY_NONE || entry == THR_ENTRY_NONE;

  set_selection (self, starts_anew ? entry : self->anchor, entry);
}

ThrHit *
thr_view_state_get_bar (ThrViewState *self)
{
  return self->bar;
}

void
thr_view_state_set_bar (ThrViewState *self, ThrHit *bar)
{
  g_autoptr (ThrHit) old = self->bar;

  self->bar = bar != NULL ? thr_hit_ref (bar) : NULL;
  if (bar != old)
    g_signal_emit (self, signals[BAR_CHANGED], 0);
}

gboolean
thr_view_state_get_time_marker (ThrViewState *self, ThrTimeMarker marker, ThrTime *time)
{
  *time = self->markers[marker];
  return self->has_marker[marker];
}

void
thr_view_state_set_time_marker (ThrViewState *self, ThrTimeMarker marker, ThrTime time)
{
  self->markers[marker] = CLAMP (time, self->whole_from, self->whole_to);
  self->has_marker[marker] = TRUE;
  g_signal_emit (self, signals[MARKERS_CHANGED], 0);
}

void
thr_view_state_clear_time_markers (ThrViewState *self)
{
  for (guint i = 0; i < THR_N_TIME_MARKERS; i++)
    self->has_marker[i] = FALSE;
  g_signal_emit (self, signals[MARKERS_CHANGED], 0);
}

gboolean
thr_view_state_get_marked_interval (ThrViewState *self, ThrTime *start, ThrTime *end)
{
  ThrTime a, b;

  if (!thr_view_state_get_time_marker (self, THR_TIME_MARKER_A, &a)
      || !thr_view_state_get_time_marker (self, THR_TIME_MARKER_B, &b))
    return FALSE;
  *start = MIN (a, b);
  *end = MAX (a, b);
  return TRUE;
}

void
thr_view_state_mark_interval (ThrViewState *self, ThrTime a, ThrTime b)
{
  thr_view_state_set_time_marker (self, THR_TIME_MARKER_A, a);
  thr_view_state_set_time_marker (self, THR_TIME_MARKER_B, b);
}

ThrMatches *
thr_view_state_get_matches (ThrViewState *self)
{
  return self->matches;
}

void
thr_view_state_set_matches (ThrViewState *self, ThrMatches *matches)
{
  g_autoptr (ThrMatches) old = self->matches;

  self->matches = matches != NULL ? thr_matches_ref (matches) : NULL;
  if (matches != old)
    g_signal_emit (self, signals[MATCHES_CHANGED], 0);
}

ThrTimeMode
thr_view_state_get_time_origin (ThrViewState *self, ThrTime *origin)
{
  ThrTimeMode mode = thr_list_options_get_time_mode (self->list_options);

  if (mode == THR_TIME_FROM_A && thr_view_state_get_time_marker (self, THR_TIME_MARKER_A, origin))
    return mode;
  if (mode == THR_TIME_FROM_A)
    mode = THR_TIME_FROM_START;
  *origin = mode == THR_TIME_FROM_START ? self->whole_from : 0;
  return mode;
}

const GPtrArray *
thr_view_state_get_pairs (ThrViewState *self)
{
  return self->pairs;
}

void
thr_view_state_set_pairs (ThrViewState *self, const GPtrArray *pairs)
{
  g_autoptr (GPtrArray) old = NULL;

  if (pairs->len == self->pairs->len
      && (pairs->len == 0 || memcmp (pairs->pdata, self->pairs->pdata, pairs->len * sizeof (gpointer)) == 0))
    return;

  old = g_steal_pointer (&self->pairs);
  self->pairs = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_pairs_unref);
  for (guint i = 0; i < pairs->len; i++)
    g_ptr_array_add (self->pairs, thr_pairs_ref (pairs->pdata[i]));
  g_signal_emit (self, signals[PAIRS_CHANGED], 0);
}

ThrAccount *
thr_view_state_get_account (ThrViewState *self)
{
  return self->account;
}

void
thr_view_state_set_account (ThrViewState *self, ThrAccount *account)
{
  g_autoptr (ThrAccount) old = self->account;

  self->account = account != NULL ? thr_account_ref (account) : NULL;
  if (account != old)
    g_signal_emit (self, signals[ACCOUNT_CHANGED], 0);
}

void
thr_view_state_explain (ThrViewState *self, const ThrSubject *subject)
{
  g_signal_emit (self, signals[EXPLANATION_WANTED], 0, subject);
  thr_view_state_show_details (self);
}

void
thr_view_state_show_path (ThrViewState *self, ThrAccount *account)
{
  g_signal_emit (self, signals[PATH_WANTED], 0, account);
}

gboolean
thr_view_state_has_lanes (ThrViewState *self)
{
  return self->has_lanes;
}

void
thr_view_state_announce_lanes (ThrViewState *self)
{
  self->has_lanes = TRUE;
  g_signal_emit (self, signals[LANES_SETTLED], 0);
}

void
thr_view_state_show_place (ThrViewState *self, const ThrPlace *place)
{
  g_signal_emit (self, signals[PLACE_WANTED], 0, place);
}

void
thr_view_state_show_task (ThrViewState *self, ThrTaskId task, ThrTime time)
{
  g_signal_emit (self, signals[TASK_WANTED], 0, task, time);
}

void
thr_view_state_show_chosen (ThrViewState *self, ThrRule *rule)
{
  g_signal_emit (self, signals[CHOSEN_WANTED], 0, rule);
}

void
thr_view_state_begin_guiding (ThrViewState *self)
{
  self->n_guides++;
}

void
thr_view_state_end_guiding (ThrViewState *self)
{
  self->n_guides--;
}

gboolean
thr_view_state_is_guided (ThrViewState *self)
{
  return self->n_guides > 0;
}

void
thr_view_state_pin_places (ThrViewState *self, const GArray *places)
{
  g_signal_emit (self, signals[PINS_WANTED], 0, places);
}

void
thr_view_state_show_details (ThrViewState *self)
{
  g_signal_emit (self, signals[DETAILS_WANTED], 0);
}

void
thr_view_state_announce_jump (ThrViewState *self)
{
  g_signal_emit (self, signals[JUMPING], 0);
}

void
thr_view_state_announce_step (ThrViewState *self)
{
  g_signal_emit (self, signals[STEP_TAKEN], 0);
}

/* A bookmark belongs to the file of the event at or after it, where going to it leads. */
static guint
find_file (const ThrTrace *trace, ThrTime time)
{
  ThrEntryId entry = MIN (thr_entries_find_time (&trace->entries, time), trace->entries.length - 1);

  for (guint i = 0; i < trace->sources->len && trace->entries.length > 0; i++)
    if (thr_trace_get_entry_type (trace, entry)->source->input
        == ((const ThrSource *) trace->sources->pdata[i])->input)
      return i;
  return 0;
}

void
thr_view_state_save (ThrViewState *self, ThrWorkspace *workspace)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);
  gboolean is_whole = self->from == self->whole_from && self->to == self->whole_to;

  workspace->from = is_whole ? THR_NOT_SET : self->from;
  workspace->to = is_whole ? THR_NOT_SET : self->to;
  workspace->selected = thr_saved_entry_from_id (trace, self->cursor);
  for (ThrTimeMarker marker = 0; marker < THR_N_TIME_MARKERS; marker++)
    workspace->markers[marker] = self->has_marker[marker] ? self->markers[marker] : THR_NOT_SET;

  for (guint i = 0; i < thr_bookmarks_get_length (self->bookmarks); i++)
    {
      ThrBookmark bookmark = *thr_bookmarks_get (self->bookmarks, i);

      bookmark.file = find_file (trace, bookmark.time);
      thr_workspace_add_bookmark (workspace, &bookmark);
    }
  thr_list_options_save (self->list_options, workspace);
}

void
thr_view_state_restore (ThrViewState *self, const ThrWorkspace *workspace)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);

  for (ThrTimeMarker marker = 0; marker < THR_N_TIME_MARKERS; marker++)
    if (workspace->markers[marker] >= trace->start && workspace->markers[marker] <= trace->end + 1)
      thr_view_state_set_time_marker (self, marker, workspace->markers[marker]);

  /* Bookmarks stay even where the trace has no such time, since their notes are the user's work. */
  for (guint i = 0; i < workspace->bookmarks->len; i++)
    {
      const ThrBookmark *bookmark = &g_array_index (workspace->bookmarks, ThrBookmark, i);

      thr_bookmarks_set (self->bookmarks, bookmark->time, bookmark->name, bookmark->note);
    }
  thr_list_options_restore (self->list_options, workspace);

  /* The range last, because the graph may follow the selection. */
  thr_view_state_select (self, thr_saved_entry_find (workspace->selected, trace));
  if (workspace->to > trace->start && workspace->from <= trace->end)
    thr_view_state_set_range (self, workspace->from, workspace->to);
}

ThrBookmarks *
thr_view_state_get_bookmarks (ThrViewState *self)
{
  return self->bookmarks;
}

ThrListOptions *
thr_view_state_get_list_options (ThrViewState *self)
{
  return self->list_options;
}
