/* Steps along a task, a CPU or an event type, and follows the scheduler. */

#include "app/window/step-actions.h"

#include "app/window/go-actions.h"
#include "core/query/steps.h"
#include "ui/toast.h"

#include <glib/gi18n.h>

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
    thr_go_to_entry (page, entry);
  else
    thr_widget_show_toast (GTK_WIDGET (page), "%s", _ (command->failure));
}

static void
scan_free (gpointer scan)
{
  thr_visibility_unref (((Scan *) scan)->visibility);
  g_free (scan);
}

static void
run_scan (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Scan *scan = data;

  scan->found = thr_step_to_same (scan->visibility, scan->from, scan->command->kind, scan->command->direction,
                                  G_MAXUINT32, cancellable);
  g_task_return_boolean (task, TRUE);
}

static void
on_scanned (GObject *source, GAsyncResult *result, gpointer page)
{
  const Scan *scan = g_task_get_task_data (G_TASK (result));

  /* If it was cancelled, @page may be gone. */
  if (g_task_propagate_boolean (G_TASK (result), NULL)
      && scan->from == thr_view_state_get_selected (thr_trace_page_get_view_state (page))
      && scan->visibility == thr_trace_page_get_visibility (page))
    arrive (page, scan->command, scan->found);
}

static void
cancel_scan (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  g_object_unref (cancellable);
}

static void
start_scan (ThrTracePage *page, const Scan *wanted)
{
  GCancellable *cancellable = g_cancellable_new ();
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, on_scanned, page);

  thr_visibility_ref (wanted->visibility);
  g_object_set_data_full (G_OBJECT (page), SCAN_KEY, cancellable, cancel_scan);
  g_task_set_task_data (task, g_memdup2 (wanted, sizeof *wanted), scan_free);
  g_task_run_in_thread (task, run_scan);
}

static void
step_to_same (ThrTracePage *page, const Command *command, ThrEntryId entry)
{
  ThrVisibility *visibility = thr_trace_page_get_visibility (page);
  ThrEntryId found =
      thr_step_to_same (visibility, entry, command->kind, command->direction, NEAR_ENTRIES, NULL);

  if (found != THR_ENTRY_NONE || visibility->trace->entries.length <= NEAR_ENTRIES)
    arrive (page, command, found);
  else
    start_scan (page, &(Scan){ command, visibility, entry });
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

  g_object_set_data (page, SCAN_KEY, NULL);
  if (entry == THR_ENTRY_NONE)
    {
      thr_widget_show_toast (page, "%s", _ ("Select an event to step from"));
      return;
    }

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (commands[i].name, g_action_get_name (G_ACTION (action))))
      commands[i].run (page, &commands[i], entry);
}

void
thr_step_actions_add (ThrTracePage *page)
{
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    thr_trace_page_add_actions (page, &(GActionEntry){ commands[i].name, on_activated }, 1);
}
