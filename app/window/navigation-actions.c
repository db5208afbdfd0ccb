/* Actions that go to a time, an entry, a bookmark or a related event, and back again. Their
 * parameters can come from D-Bus, so they are checked. */

#include "app/window/page-actions.h"

#include "app/window/settings.h"
#include "core/base/job.h"
#include "core/filter/steps.h"
#include "ui/dialogs/bookmark-dialogs.h"
#include "ui/dialogs/go-to-dialog.h"
#include "ui/graph/graph.h"
#include "ui/signals.h"
#include "ui/widgets/toast.h"

#include <glib/gi18n.h>

/* Jumps and the history */

#define FOLLOW_KEY "graph-follows-list"

enum
{
  BUTTON_BACK = 8,
  BUTTON_FORWARD = 9,
};

/* Selects @entry as one step of the history, and says so if the filter gives it no row. */
static void
jump_to_entry (ThrTracePage *page, ThrEntryId entry)
{
  thr_view_state_announce_jump (thr_trace_page_get_view_state (page));
  thr_view_state_select (thr_trace_page_get_view_state (page), entry);
  if (!thr_bitmap_get (thr_trace_page_get_visibility (page)->listed, entry))
    thr_widget_show_toast (GTK_WIDGET (page), _ ("Event %u is selected, but a filter hides its row"), entry);
}

/* Selects the first row at or after @time, or else the last, and brings @time into the graph. */
static void
jump_to_time (ThrTracePage *page, ThrTime time)
{
  const ThrVisibility *visibility = thr_trace_page_get_visibility (page);
  ThrEntryId first = thr_entries_find_time (&visibility->trace->entries, time);
  ThrEntryId entry = thr_bitmap_next (visibility->listed, first);

  if (entry == THR_BITMAP_NONE)
    entry = thr_bitmap_previous (visibility->listed, first);

  thr_view_state_announce_jump (thr_trace_page_get_view_state (page));
  if (entry != THR_BITMAP_NONE)
    jump_to_entry (page, entry);
  thr_view_state_reveal (thr_trace_page_get_view_state (page), time);
}

static void
go_to_entry (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  const ThrTrace *trace = thr_trace_page_get_trace (page);
  ThrEntryId entry = g_variant_get_uint32 (parameter);

  if (entry >= trace->entries.length)
    return;
  jump_to_entry (page, entry);
  thr_view_state_reveal (thr_trace_page_get_view_state (page), thr_trace_get_entry_time (trace, entry));
}

static void
go_to_time (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  jump_to_time (page, g_variant_get_int64 (parameter));
}

static void
ask (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  thr_trace_page_present_dialog (
      page, "go-to",
      thr_go_to_dialog_new (thr_trace_page_get_document (page), thr_trace_page_get_view_state (page)));
}

static void
back (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  thr_history_go (thr_trace_page_get_history (page), -1);
}

static void
forward (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  thr_history_go (thr_trace_page_get_history (page), 1);
}

static void
on_pressed (GtkGestureSingle *click, int n_presses, double x, double y, ThrHistory *history)
{
  guint button = gtk_gesture_single_get_current_button (click);

  if (button == BUTTON_BACK || button == BUTTON_FORWARD)
    thr_history_go (history, button == BUTTON_BACK ? -1 : 1);
}

static void
add_mouse_buttons (ThrTracePage *page)
{
  GtkGesture *click = gtk_gesture_click_new ();

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  g_signal_connect_object (click, "pressed", G_CALLBACK (on_pressed), thr_trace_page_get_history (page), 0);
  gtk_widget_add_controller (GTK_WIDGET (page), GTK_EVENT_CONTROLLER (click));
}

static void
update_enabled (ThrTracePage *page)
{
  ThrHistory *history = thr_trace_page_get_history (page);

  thr_trace_page_enable_action (page, "back", thr_history_can_go (history, -1));
  thr_trace_page_enable_action (page, "forward", thr_history_can_go (history, 1));
}

static void
update_following (ThrGraph *graph)
{
  thr_graph_set_follows_selection (graph, g_settings_get_boolean (thr_get_settings (), FOLLOW_KEY));
}

static void
add_go_actions (ThrTracePage *page)
{
  static const GActionEntry actions[] = {
    { "go-to", ask },
    { "go-to-time", go_to_time, "x" },
    { "go-to-entry", go_to_entry, "u" },
    { "back", back },
    { "forward", forward },
  };
  g_autoptr (GAction) follow = g_settings_create_action (thr_get_settings (), FOLLOW_KEY);
  ThrGraph *graph = THR_GRAPH (thr_trace_page_get_graph (page));

  thr_trace_page_add_actions (page, actions, G_N_ELEMENTS (actions));
  thr_follow (page, thr_trace_page_get_view_state (page), "step-taken", update_enabled);
  update_enabled (page);
  add_mouse_buttons (page);

  g_action_map_add_action (thr_trace_page_get_actions (page), follow);
  thr_follow (graph, thr_get_settings (), "changed::" FOLLOW_KEY, update_following);
  update_following (graph);
}

/* Bookmarks */

#define REMOVED_KEY "removed-bookmark"

static ThrBookmarks *
get_bookmarks (ThrTracePage *page)
{
  return thr_view_state_get_bookmarks (thr_trace_page_get_view_state (page));
}

/* A bookmark outside the part that is loaded can still be edited, and its removal undone. */
static gboolean
can_have_bookmark (ThrTracePage *page, ThrTime time)
{
  const ThrTime *removed = g_object_get_data (G_OBJECT (page), REMOVED_KEY);
  ThrTime from, to;

  thr_view_state_get_whole_range (thr_trace_page_get_view_state (page), &from, &to);
  return (time >= from && time <= MIN (to, THR_TIME_MAX))
         || thr_bookmarks_find (get_bookmarks (page), time) != NULL || (removed != NULL && *removed == time);
}

static void
open_editor (ThrTracePage *page, ThrTime time)
{
  /* Translators: the name that is suggested for a new one. */
  g_autofree char *name =
      g_strdup_printf (_ ("Bookmark %u"), thr_bookmarks_get_length (get_bookmarks (page)) + 1);

  if (can_have_bookmark (page, time))
    thr_trace_page_present_dialog (page, "edit-bookmark",
                                   thr_bookmark_dialog_new (get_bookmarks (page), time, name));
}

/* At the selected entry, or else in the middle of the graph. */
static void
add_bookmark (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  ThrViewState *view_state = thr_trace_page_get_view_state (page);
  ThrEntryId entry = thr_view_state_get_selected (view_state);
  ThrTime from, to;

  thr_view_state_get_range (view_state, &from, &to);
  open_editor (page, entry != THR_ENTRY_NONE
                         ? thr_trace_get_entry_time (thr_trace_page_get_trace (page), entry)
                         : from + (to - from) / 2);
}

static void
edit_bookmark (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  open_editor (page, g_variant_get_int64 (parameter));
}

static void
set_bookmark (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  const char *name, *note;
  ThrTime time;

  g_variant_get (parameter, "(x&s&s)", &time, &name, &note);
  if (can_have_bookmark (page, time))
    thr_bookmarks_set (get_bookmarks (page), time, name, note);
}

static void
remove_bookmark (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  const ThrBookmark *bookmark = thr_bookmarks_find (get_bookmarks (page), g_variant_get_int64 (parameter));
  AdwToast *toast;

  if (bookmark == NULL)
    return;

  toast = thr_widget_show_toast (page, _ ("Removed “%s”"), bookmark->name);
  if (toast != NULL)
    {
      adw_toast_set_action_target (toast, "(xss)", bookmark->time, bookmark->name, bookmark->note);
      g_object_set (toast, "button-label", _ ("_Undo"), "action-name", "win.set-bookmark", NULL);
    }
  g_object_set_data_full (page, REMOVED_KEY, g_memdup2 (&bookmark->time, sizeof bookmark->time), g_free);
  thr_bookmarks_remove (get_bookmarks (page), bookmark->time);
}

/* A bookmark between two rows belongs to the later, so a step leaves all those of the selected
 * row behind. Bookmarks after the last row belong to that. */
static guint
find_neighbour (ThrTracePage *page, int direction)
{
  const ThrVisibility *visibility = thr_trace_page_get_visibility (page);
  ThrEntryId entry = thr_view_state_get_selected (thr_trace_page_get_view_state (page));

  if (entry == THR_ENTRY_NONE)
    return 0;
  if (direction > 0 && thr_bitmap_next (visibility->listed, entry + 1) == THR_BITMAP_NONE)
    return 0;
  if (direction < 0)
    entry = thr_bitmap_previous (visibility->listed,
                                 thr_entries_find_time (&visibility->trace->entries,
                                                        thr_trace_get_entry_time (visibility->trace, entry)));
  if (entry == THR_BITMAP_NONE)
    return 0;
  return thr_bookmarks_count_before (get_bookmarks (page),
                                     thr_trace_get_entry_time (visibility->trace, entry) + 1);
}

static void
step (ThrTracePage *page, int direction)
{
  guint length = thr_bookmarks_get_length (get_bookmarks (page));
  const ThrBookmark *bookmark;

  if (length == 0)
    {
      thr_widget_show_toast (GTK_WIDGET (page), "%s", _ ("There are no bookmarks yet"));
      return;
    }

  bookmark = thr_bookmarks_get (
      get_bookmarks (page), (find_neighbour (page, direction) + (direction < 0 ? length - 1 : 0)) % length);
  jump_to_time (page, bookmark->time);
}

static void
next_bookmark (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  step (page, 1);
}

static void
previous_bookmark (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  step (page, -1);
}

static void
list_bookmarks (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  thr_trace_page_present_dialog (page, "bookmarks", thr_bookmark_list_new (get_bookmarks (page)));
}

static void
add_bookmark_actions (ThrTracePage *page)
{
  static const GActionEntry actions[] = {
    { "bookmarks", list_bookmarks },
    { "add-bookmark", add_bookmark },
    { "edit-bookmark", edit_bookmark, "x" },
    { "set-bookmark", set_bookmark, "(xss)" },
    { "remove-bookmark", remove_bookmark, "x" },
    { "next-bookmark", next_bookmark },
    { "previous-bookmark", previous_bookmark },
  };

  thr_trace_page_add_actions (page, actions, G_N_ELEMENTS (actions));
}

/* Steps to related events */

#define SCAN_KEY "thr-step-scan"

/* Scanned at once, in well under a frame, so that a held key loses no step. */
#define NEAR_ENTRIES (256 << 10)

typedef struct Command Command;
struct Command
{
  const char *name;
  void (*run) (ThrTracePage *page, const Command *command, ThrEntryId entry);
  const char *failure;
  int direction;
  ThrStepKind kind;
};

typedef struct
{
  const Command *command;
  ThrVisibility *visibility;
  ThrEntryId from, found;
} Scan;

static void
arrive (ThrTracePage *page, const Command *command, ThrEntryId entry)
{
  if (entry != THR_ENTRY_NONE)
    jump_to_entry (page, entry);
  else
    thr_widget_show_toast (GTK_WIDGET (page), "%s", _ (command->failure));
}

static void
scan_free (gpointer scan)
{
  thr_visibility_unref (((Scan *) scan)->visibility);
  g_free (scan);
}

static gboolean
run_scan (gpointer data, ThrJob *job, GError **error)
{
  Scan *scan = data;

  scan->found = thr_step_to_same (scan->visibility, scan->from, scan->command->kind, scan->command->direction,
                                  G_MAXUINT32, thr_job_get_cancellable (job));
  return TRUE;
}

static void
on_scanned (gpointer page, gpointer data, const GError *error)
{
  const Scan *scan = data;

  if (scan->from == thr_view_state_get_selected (thr_trace_page_get_view_state (page))
      && scan->visibility == thr_trace_page_get_visibility (page))
    arrive (page, scan->command, scan->found);
}

static ThrJob **
get_scan_slot (ThrTracePage *page)
{
  return g_object_get_data (G_OBJECT (page), SCAN_KEY);
}

static void
step_to_same (ThrTracePage *page, const Command *command, ThrEntryId entry)
{
  static const ThrJobClass class = { run_scan, on_scanned, scan_free };
  ThrVisibility *visibility = thr_trace_page_get_visibility (page);
  ThrEntryId found =
      thr_step_to_same (visibility, entry, command->kind, command->direction, NEAR_ENTRIES, NULL);

  if (found != THR_ENTRY_NONE || visibility->trace->entries.length <= NEAR_ENTRIES)
    arrive (page, command, found);
  else
    thr_job_start (get_scan_slot (page), page, &class,
                   g_memdup2 (&(Scan){ command, thr_visibility_ref (visibility), entry }, sizeof (Scan)));
}

/* NULL, with a word to the user, until the tracks are built. */
static const ThrThreadStates *
get_states (ThrTracePage *page)
{
  const ThrTracks *tracks = thr_document_get_tracks (thr_trace_page_get_document (page));
  const GError *error = thr_document_get_tracks_error (thr_trace_page_get_document (page));

  if (tracks == NULL)
    thr_widget_show_toast (GTK_WIDGET (page), "%s",
                           error != NULL ? error->message
                                         : _ ("The states of threads are still being worked out"));
  return tracks != NULL ? tracks->states : NULL;
}

static void
step_to_run (ThrTracePage *page, const Command *command, ThrEntryId entry)
{
  const ThrThreadStates *states = get_states (page);

  if (states != NULL)
    arrive (page, command,
            thr_step_to_run (states, thr_step_get_task (states->trace, entry), entry, command->direction));
}

static void
step_to_waker (ThrTracePage *page, const Command *command, ThrEntryId entry)
{
  const ThrThreadStates *states = get_states (page);
  ThrEntryId wake;
  ThrTaskId task;

  if (states == NULL)
    return;

  wake = thr_step_to_waker (states, entry, &task);
  if (task == THR_TASK_NONE)
    thr_widget_show_toast (GTK_WIDGET (page), "%s", _ ("This wake-up came from an interrupt"));
  else
    arrive (page, command, wake);
}

static const Command commands[] = {
  { "next-of-task", step_to_same, N_ ("No later event of this task is listed"), 1, THR_STEP_SAME_TASK },
  { "previous-of-task", step_to_same, N_ ("No earlier event of this task is listed"), -1,
    THR_STEP_SAME_TASK },
  { "next-of-cpu", step_to_same, N_ ("No later event on this CPU is listed"), 1, THR_STEP_SAME_CPU },
  { "previous-of-cpu", step_to_same, N_ ("No earlier event on this CPU is listed"), -1, THR_STEP_SAME_CPU },
  { "next-of-type", step_to_same, N_ ("No later event of this type is listed"), 1, THR_STEP_SAME_TYPE },
  { "previous-of-type", step_to_same, N_ ("No earlier event of this type is listed"), -1,
    THR_STEP_SAME_TYPE },
  { "next-run", step_to_run, N_ ("The trace shows no later run of this task"), 1 },
  { "previous-run", step_to_run, N_ ("The trace shows no earlier run of this task"), -1 },
  { "go-to-waker", step_to_waker, N_ ("The trace does not show what woke this task") },
};

static void
on_activated (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  ThrEntryId entry = thr_view_state_get_selected (thr_trace_page_get_view_state (page));

  thr_job_cancel (get_scan_slot (page));
  if (entry == THR_ENTRY_NONE)
    {
      thr_widget_show_toast (page, "%s", _ ("Select an event to step from"));
      return;
    }

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (commands[i].name, g_action_get_name (G_ACTION (action))))
      commands[i].run (page, &commands[i], entry);
}

static void
add_step_actions (ThrTracePage *page)
{
  g_object_set_data_full (G_OBJECT (page), SCAN_KEY, g_new0 (ThrJob *, 1), g_free);
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    thr_trace_page_add_actions (page, &(GActionEntry){ commands[i].name, on_activated }, 1);
}

void
thr_navigation_actions_add (ThrTracePage *page)
{
  add_go_actions (page);
  add_step_actions (page);
  add_bookmark_actions (page);
}
