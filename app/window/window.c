/* The header bar, and the passage from one trace to the next. */

#include "app/window/window.h"

#include "app/installation.h"
#include "app/window/application.h"
#include "app/window/keeper.h"
#include "app/window/last-workspace.h"
#include "app/window/page-workspace.h"
#include "app/window/recent.h"
#include "app/window/resumption.h"
#include "app/window/shortcuts.h"
#include "app/window/tabs.h"
#include "app/window/timeline-files.h"
#include "core/base/error.h"
#include "ui/dialogs/recorder-dialog.h"
#include "ui/widgets/accessible-names.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/file-chooser.h"
#include "ui/widgets/menus.h"
#include "ui/widgets/progress-view.h"
#include "ui/widgets/toast.h"
#include "ui/widgets/widgets.h"
#include "ui/writes.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

/* Lets the user point to a trace that is no longer where a workspace has it. */

#define SEARCH_KEY "thr-missing-trace"

typedef struct
{
  ThrOpenRequest *request;
  guint file;
} Search;

static void
search_free (gpointer search)
{
  thr_open_request_unref (((Search *) search)->request);
  g_free (search);
}

static void
choose_file (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  const Search *search = g_object_get_data (window, SEARCH_KEY);
  g_autofree char *name =
      thr_path_describe (g_array_index (search->request->files, ThrSavedFile, search->file).path);
  /* Translators: the title of a file chooser, with the name of the missing file. */
  g_autofree char *title = g_strdup_printf (_ ("Locate %s"), name);

  thr_choose_file_for_action (window, title, "win.locate-trace-uri");
}

static void
use_uri (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  const Search *search = g_object_get_data (window, SEARCH_KEY);
  g_autoptr (ThrOpenRequest) request = thr_open_request_ref (search->request);
  g_autofree char *path = thr_file_actions_find_path (window, g_variant_get_string (parameter, NULL));

  if (path == NULL)
    return;

  thr_workspace_relocate_trace (request->workspace, search->file, path);
  thr_open_request_take_workspace (request, request->workspace);
  thr_window_open (window, request);
}

/* Enables them if the workspace of @failed lacks a trace; they then try that request again.
 * NULL, or any other request, disables them. */
static void
locate_actions_offer (ThrWindow *window, ThrOpenRequest *failed)
{
  Search *search = NULL;
  guint file;

  if (failed != NULL && failed->workspace != NULL
      && thr_workspace_find_missing_trace (failed->workspace, &file))
    search = g_memdup2 (&(Search){ thr_open_request_ref (failed), file }, sizeof (Search));

  g_object_set_data_full (G_OBJECT (window), SEARCH_KEY, search, search != NULL ? search_free : NULL);
  thr_action_map_set_enabled (G_ACTION_MAP (window), "locate-trace", search != NULL);
  thr_action_map_set_enabled (G_ACTION_MAP (window), "locate-trace-uri", search != NULL);
}

/* win.locate-trace asks for the file, and win.locate-trace-uri takes it. */
static void
locate_actions_add (ThrWindow *window)
{
  static const GActionEntry actions[] = { { "locate-trace", choose_file },
                                          { "locate-trace-uri", use_uri, "s" } };

  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), window);
  locate_actions_offer (window, NULL);
}

/* win.record, which shows the Record dialog and opens what it records. */

#define DIALOG_KEY "record-dialog"

/* The recorder's warnings are shown with the file's own. */
static ThrFilter *
add_warnings (const ThrTrace *trace, GPtrArray *warnings, gpointer data, GError **error)
{
  for (GStrv warning = data; *warning != NULL; warning++)
    g_ptr_array_insert (warnings, (int) (warning - (GStrv) data), g_strdup (*warning));
  return thr_filter_new (NULL, 0);
}

static void
on_recorded (ThrWindow *window, const char *path, GStrv warnings)
{
  g_autoptr (ThrOpenRequest) request = thr_open_request_new ();

  thr_open_request_add_file (request, path, 0);
  request->make_filter = add_warnings;
  request->data = g_strdupv (warnings);
  request->free_data = (GDestroyNotify) g_strfreev;
  thr_window_open (window, request);
}

static void
record (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ThrRecorderDialog *dialog = g_object_get_data (window, DIALOG_KEY);

  if (dialog == NULL)
    {
      dialog = thr_recorder_dialog_new (window);
      g_object_set_data (window, DIALOG_KEY, dialog);
      g_signal_connect_object (dialog, "recorded", G_CALLBACK (on_recorded), window, G_CONNECT_SWAPPED);
    }
  thr_recorder_dialog_present (dialog);
}

static void
recorder_actions_add (ThrWindow *window)
{
  static const GActionEntry actions[] = { { "record", record } };

  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), window);
}

/* Turns the user's choice of files into a request to open them. */

static char *
find_path (ThrWindow *window, GFile *file)
{
  char *path = g_file_get_path (file);

  if (path == NULL)
    {
      g_autofree char *name = g_file_get_parse_name (file);
      g_autofree char *message = g_strdup_printf (_ ("%s: Only local files can be opened"), name);

      thr_window_show_error (window, message);
    }
  return path;
}

char *
thr_file_actions_find_path (ThrWindow *window, const char *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (uri);

  return find_path (window, file);
}

/* @files is a list of GFile. */
static void
open_files (GtkWidget *window, const GSList *files)
{
  g_autoptr (ThrOpenRequest) request = thr_open_request_new ();

  for (; files != NULL; files = files->next)
    {
      g_autofree char *path = find_path (THR_WINDOW (window), files->data);

      if (path == NULL)
        return;
      thr_open_request_add_file (request, path, 0);
    }
  if (request->files->len > 0)
    thr_window_open (THR_WINDOW (window), request);
}

static void
choose_files (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  thr_choose_files (window, _ ("Open Traces"), open_files);
}

static void
open_uri (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autoptr (GFile) file = g_file_new_for_uri (g_variant_get_string (parameter, NULL));

  open_files (window, &(GSList){ .data = file });
}

static void
open_sample (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autofree char *path = thr_installation_find_sample ();
  g_autoptr (GFile) file = g_file_new_for_path (path);

  open_files (window, &(GSList){ .data = file });
}

static void
open_last (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autoptr (ThrOpenRequest) request = thr_open_request_new ();
  g_autoptr (GError) error = NULL;

  if (thr_last_workspace_request (request, &error))
    thr_window_open (window, request);
  else
    thr_window_show_error (window, error->message);
}

static void
reload (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  g_autoptr (ThrOpenRequest) request = thr_reload_request_new (thr_window_get_page (window));

  thr_window_open (window, request);
}

static void window_cancel_loading (ThrWindow *self);

static void
cancel_loading (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  window_cancel_loading (window);
}

static gboolean
on_drop (GtkWidget *window, const GValue *value)
{
  /* A GdkFileList is a GSList of GFile. */
  open_files (window, g_value_get_boxed (value));
  return TRUE;
}

static void
file_actions_add (ThrWindow *window)
{
  static const GActionEntry actions[] = {
    { "open", choose_files },   { "open-uri", open_uri, "s" }, { "open-sample", open_sample },
    { "open-last", open_last }, { "reload", reload },          { "cancel-loading", cancel_loading },
  };
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), window);
  g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), window);
  gtk_widget_add_controller (GTK_WIDGET (window), GTK_EVENT_CONTROLLER (target));
}

/* An open trace stays this long, so that a quick reload does not flash. */
#define PROGRESS_DELAY_MS 100

struct _ThrWindow
{
  AdwApplicationWindow parent_instance;

  AdwWindowTitle *heading;
  GtkWidget *trace_buttons;
  AdwSplitButton *open_button;
  GtkMenuButton *menu_button;
  GMenu *recent_menu;
  GtkListBox *recent_list;
  ThrBanner *error_banner;
  GtkStack *stack;
  ThrProgressView *progress;
  AdwToastOverlay *page_slot;

  ThrTracePage *page;
  GTask *load; /* the one whose result is wanted */
  guint progress_source;
};

G_DEFINE_FINAL_TYPE (ThrWindow, thr_window, ADW_TYPE_APPLICATION_WINDOW)

static void
show_child (ThrWindow *self, const char *name)
{
  gtk_stack_set_visible_child_name (self->stack, name);
  gtk_widget_set_visible (self->trace_buttons,
                          g_str_equal (name, "trace") && thr_trace_page_has_timeline (self->page));
}

/* Adds the actions of the page to the window's own, or takes them away. */
static void
offer_page_actions (ThrWindow *self, gboolean offer)
{
  GActionMap *actions = thr_trace_page_get_actions (self->page);
  g_auto (GStrv) names = g_action_group_list_actions (G_ACTION_GROUP (actions));

  for (guint i = 0; names[i] != NULL; i++)
    if (offer)
      g_action_map_add_action (G_ACTION_MAP (self), g_action_map_lookup_action (actions, names[i]));
    else
      g_action_map_remove_action (G_ACTION_MAP (self), names[i]);
}

/* Not beside the installed sample, say, where nothing can be saved. */
static void
suggest_folder (ThrWindow *self, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *folder = g_path_get_dirname (path);

  if (g_access (folder, W_OK) == 0)
    thr_file_chooser_start_beside (GTK_WIDGET (self), file);
}

static void
set_page (ThrWindow *self, ThrTracePage *page)
{
  const GArray *files = thr_trace_page_get_inputs (page)->files;
  g_autofree char *name = thr_open_files_describe (files);
  g_autofree char *title = g_strdup_printf (_ ("%s – Thresher"), name);
  g_autofree char *summary = thr_trace_page_summarize (page);
  gboolean can_reload = thr_reload_is_possible (page);

  if (self->page != NULL)
    {
      thr_keeper_flush (self->page);
      offer_page_actions (self, FALSE);
    }
  self->page = page;
  gtk_window_set_focus (GTK_WINDOW (self), NULL);
  thr_toast_overlay_dismiss (self->page_slot);
  adw_toast_overlay_set_child (self->page_slot, GTK_WIDGET (page));
  offer_page_actions (self, TRUE);
  thr_action_map_set_enabled (G_ACTION_MAP (self), "reload", can_reload);
  if (can_reload)
    {
      thr_recent_add (files);
      suggest_folder (self, g_array_index (files, ThrSavedFile, 0).path);
    }

  gtk_window_set_title (GTK_WINDOW (self), title);
  adw_window_title_set_title (self->heading, name);
  adw_window_title_set_subtitle (self->heading, summary);
  show_child (self, "trace");
  gtk_widget_grab_focus (GTK_WIDGET (page));
}

/* Lets go of the load, whose result is dropped if it is still to come. */
static void
forget_load (ThrWindow *self)
{
  if (self->load != NULL)
    g_cancellable_cancel (g_task_get_cancellable (self->load));
  g_clear_object (&self->load);
  g_clear_handle_id (&self->progress_source, g_source_remove);
}

static void
window_cancel_loading (ThrWindow *self)
{
  gboolean had_focus = gtk_widget_get_focus_child (GTK_WIDGET (self->progress)) != NULL;

  forget_load (self);
  thr_progress_view_stop (self->progress);
  thr_action_map_set_enabled (G_ACTION_MAP (self), "cancel-loading", FALSE);
  show_child (self, self->page != NULL ? "trace" : "welcome");
  if (had_focus && self->page != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->page));
}

static void
show_failure (ThrWindow *self, const GError *error)
{
  const char *advice = g_error_matches (error, THR_ERROR, THR_ERROR_NO_MEMORY)
                           ? _ ("Start Thresher with --load-from and --load-to to load a part of it.")
                           : NULL;
  g_autofree char *message = g_strjoin (" · ", error->message, advice, NULL);

  thr_window_show_error (self, message);
}

static void
show_loaded (ThrWindow *self, GTask *task, ThrVisibility *visibility, const GPtrArray *warnings)
{
  ThrOpenRequest *request = thr_open_task_get_request (task);
  ThrResumption *resumption = thr_open_task_get_resumption (task);
  const ThrWorkspace *work = thr_resumption_get_work (resumption, request);
  ThrTracePage *page = thr_trace_page_new (visibility, request, warnings);

  if (request->is_reload)
    thr_compare_tab_inherit (page, self->page);
  if (request->trace != NULL)
    thr_document_inherit_history (thr_trace_page_get_document (page),
                                  thr_trace_page_get_document (self->page));
  set_page (self, page);
  if (work != NULL)
    thr_page_restore_workspace (page, work);
  if (request->opened != NULL)
    request->opened (page, request->data);
  thr_keeper_start (page, request, resumption);
}

static void
finish_load (ThrWindow *self)
{
  g_autoptr (GTask) task = g_object_ref (self->load);
  ThrOpenRequest *request = thr_open_task_get_request (task);
  g_autoptr (GError) error = NULL;
  const GPtrArray *warnings;
  g_autoptr (ThrVisibility) visibility = thr_open_task_finish (task, &warnings, &error);

  window_cancel_loading (self);
  if (visibility != NULL)
    {
      show_loaded (self, task, visibility, warnings);
      return;
    }

  show_failure (self, error);
  locate_actions_offer (self, request);
  if (request->failed != NULL)
    request->failed (error, request->data);
}

/* An export would end with its page, so the page stays until its files are written. */
static void
on_loaded (GObject *source, GAsyncResult *result, gpointer data)
{
  ThrWindow *self = data;

  /* The window may be gone. */
  if (g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (result))))
    return;

  if (thr_window_is_writing (GTK_WINDOW (self)))
    thr_progress_view_start (self->progress, _ ("Waiting for a File to Be Saved"), thr_open_task_get_fraction,
                             self->load);
  else
    finish_load (self);
}

/* After a failure the old page stays, to show why. */
static void
on_written (GtkWindow *window, gboolean succeeded)
{
  ThrWindow *self = THR_WINDOW (window);

  if (self->load == NULL || !g_task_get_completed (self->load))
    return;

  if (!succeeded)
    window_cancel_loading (self);
  else if (!thr_window_is_writing (window))
    finish_load (self);
}

static gboolean
show_progress (gpointer data)
{
  ThrWindow *self = data;

  self->progress_source = 0;
  show_child (self, "loading");
  gtk_widget_grab_focus (GTK_WIDGET (self->progress));
  return G_SOURCE_REMOVE;
}

void
thr_window_open (ThrWindow *self, ThrOpenRequest *request)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autofree char *name = thr_open_files_describe (request->files);
  g_autofree char *title = g_strdup_printf (_ ("Opening %s"), name);

  if (self->page != NULL)
    thr_keeper_flush (self->page);
  forget_load (self);
  self->load = thr_open_request_start (request, cancellable, on_loaded, self);
  thr_progress_view_start (self->progress, title, thr_open_task_get_fraction, self->load);

  thr_action_map_set_enabled (G_ACTION_MAP (self), "cancel-loading", TRUE);
  thr_banner_dismiss (self->error_banner);
  locate_actions_offer (self, NULL);

  if (self->page != NULL)
    self->progress_source = g_timeout_add (PROGRESS_DELAY_MS, show_progress, self);
  else
    show_progress (self);
}

gboolean
thr_window_is_loading (ThrWindow *self)
{
  return self->load != NULL;
}

ThrTracePage *
thr_window_get_page (ThrWindow *self)
{
  return self->page;
}

void
thr_window_show_error (ThrWindow *self, const char *message)
{
  locate_actions_offer (self, NULL);
  thr_banner_show (self->error_banner, message);
}

static void
update_recent (ThrWindow *self)
{
  thr_recent_fill_menu (self->recent_menu);
  thr_recent_fill_list (self->recent_list);
}

/* File monitors miss changes on network file systems and behind symbolic links. */
static void
on_active_changed (ThrWindow *self)
{
  if (self->page != NULL && gtk_window_is_active (GTK_WINDOW (self)))
    thr_trace_page_check_files (self->page);
}

/* GTK 4.8 leaves the focus in a submenu that has closed, where it gets no keys. */
static void
on_menu_closed (ThrWindow *self, GtkWidget *menu)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self));

  if (focus != NULL && focus != menu && !gtk_widget_is_ancestor (focus, gtk_widget_get_parent (menu)))
    return;
  if (self->page == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self->page))
      || !gtk_widget_grab_focus (GTK_WIDGET (self->page)))
    gtk_widget_grab_focus (gtk_widget_get_parent (menu));
}

static void
set_up_menu (ThrWindow *self, GtkPopover *menu)
{
  /* With no compositor, as over ssh, the room beside an arrow comes out black. */
  gtk_popover_set_has_arrow (menu, gdk_display_is_composited (gtk_widget_get_display (GTK_WIDGET (self))));
  g_signal_connect_object (menu, "closed", G_CALLBACK (on_menu_closed), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

static void
change_fullscreen (GSimpleAction *action, GVariant *state, gpointer self)
{
  g_object_set (self, "fullscreened", g_variant_get_boolean (state), NULL);
}

static void
on_fullscreened (ThrWindow *self)
{
  g_simple_action_set_state (G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), "fullscreen")),
                             g_variant_new_boolean (gtk_window_is_fullscreen (GTK_WINDOW (self))));
}

static gboolean
thr_window_close_request (GtkWindow *window)
{
  int width, height;

  gtk_window_get_default_size (window, &width, &height);
  g_settings_set (thr_get_settings (), "window-state", "(iib)", width, height,
                  gtk_window_is_maximized (window));
  if (THR_WINDOW (window)->page != NULL)
    {
      thr_keeper_flush (THR_WINDOW (window)->page);
      thr_keeper_wait ();
      thr_last_workspace_save (THR_WINDOW (window)->page);
    }

  return GTK_WINDOW_CLASS (thr_window_parent_class)->close_request (window);
}

/* A closed window is unrealized at once, while any reference puts off its disposal. */
static void
thr_window_unrealize (GtkWidget *widget)
{
  forget_load (THR_WINDOW (widget));
  GTK_WIDGET_CLASS (thr_window_parent_class)->unrealize (widget);
}

static void
thr_window_dispose (GObject *object)
{
  ThrWindow *self = THR_WINDOW (object);

  forget_load (self);
  self->page = NULL;

  G_OBJECT_CLASS (thr_window_parent_class)->dispose (object);
}

static void
thr_window_class_init (ThrWindowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_window_dispose;
  GTK_WINDOW_CLASS (class)->close_request = thr_window_close_request;
  widget_class->unrealize = thr_window_unrealize;

  g_type_ensure (THR_TYPE_BANNER);
  g_type_ensure (THR_TYPE_PROGRESS_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/window.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, heading);
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, trace_buttons);
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, open_button);
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, menu_button);
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, recent_menu);
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, recent_list);
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, error_banner);
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, progress);
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, page_slot);
  gtk_widget_class_bind_template_callback (widget_class, on_active_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_fullscreened);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "win.cancel-loading", NULL);
}

static void
thr_window_init (ThrWindow *self)
{
  static const GActionEntry actions[] = { { "fullscreen", .state = "false",
                                            .change_state = change_fullscreen } };
  GMenu *main_menu =
      gtk_application_get_menu_by_id (GTK_APPLICATION (g_application_get_default ()), "main_menu");

  gtk_widget_init_template (GTK_WIDGET (self));
  thr_window_prevent_leaks (GTK_WINDOW (self));
  thr_menu_prevent_leaks (adw_split_button_get_menu_model (self->open_button));
  set_up_menu (self, adw_split_button_get_popover (self->open_button));
  thr_widget_set_accessible_name (
      gtk_widget_get_parent (GTK_WIDGET (adw_split_button_get_popover (self->open_button))),
      _ ("Recent Files"));
  gtk_menu_button_set_menu_model (self->menu_button, G_MENU_MODEL (main_menu));
  set_up_menu (self, gtk_menu_button_get_popover (self->menu_button));

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  thr_window_set_written_func (GTK_WINDOW (self), on_written);
  file_actions_add (self);
  locate_actions_add (self);
  recorder_actions_add (self);
  thr_shortcuts_install (GTK_WIDGET (self));
  thr_action_map_set_enabled (G_ACTION_MAP (self), "reload", FALSE);
  thr_action_map_set_enabled (G_ACTION_MAP (self), "cancel-loading", FALSE);

  g_signal_connect_object (thr_get_settings (), "changed::recent-files", G_CALLBACK (update_recent), self,
                           G_CONNECT_SWAPPED);
  update_recent (self);
}

ThrWindow *
thr_window_new (GtkApplication *application)
{
  gboolean maximized;
  int width, height;

  g_settings_get (thr_get_settings (), "window-state", "(iib)", &width, &height, &maximized);
  return g_object_new (THR_TYPE_WINDOW, "application", application, "default-width", MAX (width, 0),
                       "default-height", MAX (height, 0), "maximized", maximized, NULL);
}
