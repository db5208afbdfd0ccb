/* The header bar, the ways to open files, and the replacing of one trace by the next. */

#include "app/window/window.h"

#include "app/installation.h"
#include "app/window/command-palette.h"
#include "app/window/keeper.h"
#include "app/window/page-actions.h"
#include "app/window/preview.h"
#include "app/window/settings.h"
#include "app/window/shortcuts.h"
#include "core/base/error.h"
#include "core/session/trace-files.h"
#include "core/session/workspace-file.h"
#include "ui/dialogs/recorder-dialog.h"
#include "ui/signals.h"
#include "ui/widgets/accessible-names.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/file-chooser.h"
#include "ui/widgets/menus.h"
#include "ui/widgets/progress-view.h"
#include "ui/widgets/toast.h"
#include "ui/widgets/widgets.h"
#include "ui/writes.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

/* An open trace stays this long, so that a quick reload does not flash. */
#define PROGRESS_DELAY_MS 100

/* A load that is further than this by then will be done before a part of it could be looked at. */
#define MAX_FRACTION_TO_PREVIEW 0.3
#define BANNER_INTERVAL_MS 250

struct _ThrWindow
{
  AdwApplicationWindow parent_instance;

  AdwWindowTitle *heading;
  GtkWidget *filters_button;
  AdwSplitButton *open_button;
  GtkMenuButton *menu_button;
  GMenu *recent_menu;
  GtkListBox *recent_list;
  ThrBanner *loading_banner, *error_banner;
  GtkStack *stack;
  ThrProgressView *progress;
  AdwToastOverlay *page_slot;

  ThrTracePage *page;
  ThrRecorderDialog *recorder_dialog;

  ThrSession *opening; /* NULL unless a load is under way, or waits for a write */
  ThrJob *load;
  ThrVisibility *loaded; /* the result that waits */
  guint progress_source;
  ThrPreview *preview;    /* of `opening`; may be NULL */
  gboolean shows_preview; /* the page has a part of `opening` */

  ThrSession *incomplete; /* one that failed, as its workspace's trace is missing; or NULL */
  guint missing_file;
};

static guint open_failed_signal;

G_DEFINE_FINAL_TYPE (ThrWindow, thr_window, ADW_TYPE_APPLICATION_WINDOW)

static void
show_child (ThrWindow *self, const char *name)
{
  gtk_stack_set_visible_child_name (self->stack, name);
  gtk_widget_set_visible (self->filters_button,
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
  if (thr_trace_page_has_timeline (page))
    {
      thr_filter_actions_add (page);
      thr_navigation_actions_add (page);
      thr_export_actions_add (page);
    }
  thr_file_actions_add (page);
  thr_workspace_actions_add (page);
  thr_keeper_add (page);
  thr_follow (self, page, "open-wanted", thr_window_open);
  thr_follow (self, page, "failed", thr_window_show_error);

  if (self->page != NULL)
    offer_page_actions (self, FALSE);
  self->page = page;
  gtk_window_set_focus (GTK_WINDOW (self), NULL);
  adw_toast_overlay_set_child (self->page_slot, GTK_WIDGET (page));
  offer_page_actions (self, TRUE);
}

static char *
describe_files (const GArray *files)
{
  return thr_paths_describe (g_array_index (files, ThrSavedFile, 0).path, files->len);
}

static void
show_heading (ThrWindow *self)
{
  g_autofree char *name = describe_files (thr_trace_page_get_files (self->page));
  g_autofree char *title = g_strdup_printf (_ ("%s – Thresher"), name);
  g_autofree char *summary = thr_trace_page_summarize (self->page);

  gtk_window_set_title (GTK_WINDOW (self), title);
  adw_window_title_set_title (self->heading, name);
  adw_window_title_set_subtitle (self->heading, summary);
}

/* The workspace that they came from, if any, goes in front of them. */
static void
remember_files (ThrWindow *self)
{
  const GArray *files = thr_trace_page_get_files (self->page);

  for (guint i = 0; i < files->len; i++)
    thr_recent_add (g_array_index (files, ThrSavedFile, i).path);
  if (thr_trace_page_get_workspace_path (self->page) != NULL)
    thr_recent_add (thr_trace_page_get_workspace_path (self->page));
  suggest_folder (self, g_array_index (files, ThrSavedFile, 0).path);
}

/* Loading */

/* Offers to locate the trace that the workspace of @failed lacks, if it does. @failed may be NULL. */
static void
offer_to_locate (ThrWindow *self, ThrSession *failed)
{
  g_clear_pointer (&self->incomplete, thr_session_unref);
  if (failed != NULL && failed->workspace != NULL
      && thr_workspace_find_missing_trace (failed->workspace, &self->missing_file))
    self->incomplete = thr_session_ref (failed);

  thr_action_map_set_enabled (G_ACTION_MAP (self), "locate-trace", self->incomplete != NULL);
  thr_action_map_set_enabled (G_ACTION_MAP (self), "locate-trace-uri", self->incomplete != NULL);
}

/* Lets go of the load, whose result is dropped if it is still to come. */
static void
forget_load (ThrWindow *self)
{
  thr_job_cancel (&self->load);
  g_clear_pointer (&self->loaded, thr_visibility_unref);
  g_clear_pointer (&self->opening, thr_session_unref);
  g_clear_pointer (&self->preview, thr_preview_free);
  self->shows_preview = FALSE;
  g_clear_handle_id (&self->progress_source, g_source_remove);
}

static void
stop_loading (ThrWindow *self)
{
  gboolean had_focus = gtk_widget_get_focus_child (GTK_WIDGET (self->progress)) != NULL;

  forget_load (self);
  thr_banner_dismiss (self->loading_banner);
  if (self->page != NULL && thr_trace_is_partial (thr_trace_page_get_trace (self->page)))
    thr_trace_page_give_up_on_rest (self->page);
  thr_progress_view_stop (self->progress);
  thr_action_map_set_enabled (G_ACTION_MAP (self), "cancel-loading", FALSE);
  show_child (self, self->page != NULL ? "trace" : "welcome");
  if (had_focus && self->page != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->page));
}

static void
show_failure (ThrWindow *self, ThrSession *session, const GError *error)
{
  const char *advice = g_error_matches (error, THR_ERROR, THR_ERROR_NO_MEMORY)
                           ? _ ("Start Thresher with --load-from and --load-to to load a part of it.")
                           : NULL;
  g_autofree char *message = g_strjoin (" · ", error->message, advice, NULL);

  stop_loading (self);
  thr_window_show_error (self, message);
  offer_to_locate (self, session);
  g_signal_emit (self, open_failed_signal, 0, session, error);
}

/* @continues says that the page shows an earlier part of the same trace. */
static void
show_session (ThrWindow *self, ThrSession *session, ThrVisibility *visibility, gboolean continues)
{
  gboolean swaps =
      (continues || session->resumption->is_reload) && thr_trace_page_can_show (self->page, session->trace);

  if (!continues)
    thr_toast_overlay_dismiss (self->page_slot);
  if (self->page != NULL)
    thr_keeper_flush (self->page);
  if (!swaps)
    set_page (self, thr_trace_page_new (visibility));
  show_child (self, "trace");
  session->resumption->is_continued = continues;
  if (continues && swaps)
    thr_trace_page_show_more (self->page, session, visibility);
  else
    thr_trace_page_show (self->page, session, visibility);
  show_heading (self);
  thr_action_map_set_enabled (G_ACTION_MAP (self), "reload", thr_trace_page_can_reload (self->page));
  if (thr_trace_page_can_reload (self->page))
    remember_files (self);
  if (!swaps || gtk_widget_get_focus_child (GTK_WIDGET (self->page)) == NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->page));
}

static void
show_loaded (ThrWindow *self)
{
  g_autoptr (ThrSession) session = g_steal_pointer (&self->opening);
  g_autoptr (ThrVisibility) visibility = g_steal_pointer (&self->loaded);
  gboolean continues = self->shows_preview;

  stop_loading (self);
  show_session (self, session, visibility, continues);
}

static void
tell_of_progress (ThrWindow *self)
{
  g_autofree char *part = thr_trace_page_describe_part (self->page);
  double fraction = self->load != NULL ? thr_job_get_fraction (self->load) : 1;
  /* Translators: a sentence about the part that is shown, and how far loading has come. */
  g_autofree char *message = g_strdup_printf (_ ("%s Loading the rest: %.0f%%"), part, 100 * fraction);

  thr_banner_show (self->loading_banner, message);
}

static gboolean
update_banner (gpointer window)
{
  if (gtk_widget_get_visible (GTK_WIDGET (THR_WINDOW (window)->loading_banner)))
    tell_of_progress (window);
  return G_SOURCE_CONTINUE;
}

static void
show_part (gpointer window, const ThrLoad *part)
{
  ThrWindow *self = window;

  if (thr_window_is_writing (window))
    return;

  show_session (self, part->session, part->visibility, self->shows_preview);
  self->shows_preview = TRUE;
  tell_of_progress (self);
  g_clear_handle_id (&self->progress_source, g_source_remove);
  self->progress_source = g_timeout_add (BANNER_INTERVAL_MS, update_banner, self);
}

/* An export would end with its page, so the page stays until its files are written. */
static void
on_loaded (gpointer window, gpointer data, const GError *error)
{
  ThrWindow *self = window;
  ThrLoad *load = data;

  g_clear_pointer (&self->preview, thr_preview_free);
  self->loaded = error == NULL ? g_steal_pointer (&load->visibility) : NULL;
  if (error != NULL)
    show_failure (self, load->session, error);
  else if (thr_window_is_writing (window))
    thr_progress_view_start (self->progress, _ ("Waiting for a File to Be Saved"), NULL, NULL);
  else
    show_loaded (self);
}

/* After a failure the old page stays, to show why. */
static void
on_written (GtkWindow *window, gboolean succeeded)
{
  ThrWindow *self = THR_WINDOW (window);

  if (self->loaded == NULL)
    return;

  if (!succeeded)
    stop_loading (self);
  else if (!thr_window_is_writing (window))
    show_loaded (self);
}

static void
show_progress (ThrWindow *self)
{
  show_child (self, "loading");
  gtk_widget_grab_focus (GTK_WIDGET (self->progress));
}

static gboolean
on_load_slow (gpointer data)
{
  ThrWindow *self = data;

  self->progress_source = 0;
  show_progress (self);
  if (self->preview != NULL && thr_job_get_fraction (self->load) < MAX_FRACTION_TO_PREVIEW)
    thr_preview_start (self->preview);
  return G_SOURCE_REMOVE;
}

void
thr_window_open (ThrWindow *self, ThrSession *session)
{
  static const ThrJobClass class = { thr_load_run, on_loaded, thr_load_free };
  g_autofree char *name = describe_files (session->files);
  g_autofree char *title = g_strdup_printf (_ ("Opening %s"), name);

  if (self->page != NULL)
    thr_keeper_flush (self->page);
  forget_load (self);
  if (session->resumption == NULL)
    session->resumption = thr_resumption_new ();
  self->opening = thr_session_ref (session);
  self->preview = thr_preview_new (session, show_part, self);
  thr_job_start (&self->load, self, &class, thr_load_new (session));
  thr_banner_dismiss (self->loading_banner);
  thr_progress_view_start (self->progress, title, thr_job_get_fraction, self->load);

  thr_action_map_set_enabled (G_ACTION_MAP (self), "cancel-loading", TRUE);
  thr_banner_dismiss (self->error_banner);
  offer_to_locate (self, NULL);

  self->progress_source = g_timeout_add (PROGRESS_DELAY_MS, on_load_slow, self);
  if (self->page == NULL)
    show_progress (self);
}

gboolean
thr_window_is_loading (ThrWindow *self)
{
  return self->opening != NULL;
}

ThrTracePage *
thr_window_get_page (ThrWindow *self)
{
  return self->page;
}

void
thr_window_show_error (ThrWindow *self, const char *message)
{
  offer_to_locate (self, NULL);
  thr_banner_show (self->error_banner, message);
}

/* The ways to open files */

/* Takes @session, or shows @error if that is set. */
static void
open_or_show_error (ThrWindow *self, ThrSession *session, const GError *error)
{
  if (error != NULL)
    thr_window_show_error (self, error->message);
  else if (session->files->len > 0)
    thr_window_open (self, session);
  thr_session_unref (session);
}

/* @files is a list of GFile. */
static void
open_files (GtkWidget *window, const GSList *files)
{
  ThrSession *session = thr_session_new ();
  g_autoptr (GError) error = NULL;

  for (; files != NULL && error == NULL; files = files->next)
    {
      g_autofree char *path = thr_file_get_local_path (files->data, &error);

      if (path != NULL)
        thr_session_add_file (session, path, 0);
    }
  open_or_show_error (THR_WINDOW (window), session, error);
}

static void
choose_files (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  thr_choose_files (window, _ ("Open Traces"), open_files);
}

static void
choose_folders (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  thr_choose_folders (window, _ ("Open a Folder of LTTng"), open_files);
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
  ThrSession *session = thr_session_new ();
  g_autoptr (GError) error = NULL;

  thr_session_add_last_workspace (session, &error);
  open_or_show_error (window, session, error);
}

static void
reload (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ThrTracePage *page = thr_window_get_page (window);
  g_autoptr (ThrSession) session = thr_session_new ();

  thr_session_take_workspace (session, thr_trace_page_capture (page));
  session->resumption = thr_resumption_new ();
  session->resumption->borrowed = thr_keeper_get_borrowed (page);
  thr_trace_page_reopen (page, session);
}

static void
cancel_loading (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  stop_loading (window);
}

/* In a part that is being looked at, Escape has its usual meanings. */
static gboolean
on_escape (GtkWidget *window, GVariant *arguments, gpointer data)
{
  gboolean cancels = THR_WINDOW (window)->opening != NULL && !THR_WINDOW (window)->shows_preview;

  if (cancels)
    stop_loading (THR_WINDOW (window));
  return cancels;
}

static gboolean
on_drop (GtkWidget *window, const GValue *value)
{
  /* A GdkFileList is a GSList of GFile. */
  open_files (window, g_value_get_boxed (value));
  return TRUE;
}

static void
locate_trace (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ThrWindow *self = window;
  g_autofree char *name =
      thr_path_describe (g_array_index (self->incomplete->files, ThrSavedFile, self->missing_file).path);
  /* Translators: the title of a file chooser, with the name of the missing file. */
  g_autofree char *title = g_strdup_printf (_ ("Locate %s"), name);

  thr_choose_file_for_action (window, title, "win.locate-trace-uri");
}

static void
locate_trace_uri (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ThrWindow *self = window;
  ThrSession *session = thr_session_ref (self->incomplete);
  g_autoptr (GError) error = NULL;
  g_autofree char *path = thr_uri_get_local_path (g_variant_get_string (parameter, NULL), &error);

  if (path != NULL)
    {
      thr_workspace_relocate_trace (session->workspace, self->missing_file, path);
      thr_session_take_workspace (session, session->workspace);
    }
  open_or_show_error (self, session, error);
}

/* The recorder's warnings are shown with the file's own. */
static void
on_recorded (ThrWindow *self, const char *path, GStrv warnings)
{
  g_autoptr (ThrSession) session = thr_session_new ();

  thr_session_add_file (session, path, 0);
  for (; *warnings != NULL; warnings++)
    g_ptr_array_add (session->warnings, g_strdup (*warnings));
  thr_window_open (self, session);
}

static void
record (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ThrWindow *self = window;

  if (self->recorder_dialog == NULL)
    {
      self->recorder_dialog = thr_recorder_dialog_new (window);
      thr_follow (self, self->recorder_dialog, "recorded", on_recorded);
    }
  thr_recorder_dialog_present (self->recorder_dialog);
}

/* The window itself */

static void
show_palette (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  thr_widget_present_dialog (window, "palette", thr_command_palette_new (window, THR_WINDOW (window)->page));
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

/* This blocks, as the program may be about to end. */
static void
keep_last_work (ThrTracePage *page)
{
  g_autoptr (ThrWorkspace) workspace = thr_trace_page_capture (page);
  g_autoptr (GError) error = NULL;

  thr_keeper_flush (page);
  thr_keeper_wait ();
  if (thr_trace_page_can_reload (page) && !thr_trace_is_partial (thr_trace_page_get_trace (page))
      && !thr_last_workspace_save (workspace, &error))
    g_printerr ("thresher: %s\n", error->message);
}

static gboolean
thr_window_close_request (GtkWindow *window)
{
  int width, height;

  gtk_window_get_default_size (window, &width, &height);
  g_settings_set (thr_get_settings (), "window-state", "(iib)", width, height,
                  gtk_window_is_maximized (window));
  if (THR_WINDOW (window)->page != NULL)
    keep_last_work (THR_WINDOW (window)->page);

  return GTK_WINDOW_CLASS (thr_window_parent_class)->close_request (window);
}

/* A closed window is unrealized at once, while any reference puts off its disposal. */
static void
thr_window_unrealize (GtkWidget *widget)
{
  thr_progress_view_stop (THR_WINDOW (widget)->progress);
  forget_load (THR_WINDOW (widget));
  GTK_WIDGET_CLASS (thr_window_parent_class)->unrealize (widget);
}

static void
thr_window_dispose (GObject *object)
{
  ThrWindow *self = THR_WINDOW (object);

  forget_load (self);
  g_clear_pointer (&self->incomplete, thr_session_unref);

  /* GTK may keep a closed window, and some actions hold the whole trace. */
  if (self->page != NULL)
    offer_page_actions (self, FALSE);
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

  open_failed_signal = thr_signal_new (class, "open-failed", 2, G_TYPE_POINTER, G_TYPE_POINTER);

  g_type_ensure (THR_TYPE_BANNER);
  g_type_ensure (THR_TYPE_PROGRESS_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/window.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, heading);
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, filters_button);
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, open_button);
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, menu_button);
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, recent_menu);
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, recent_list);
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, loading_banner);
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, error_banner);
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, progress);
  gtk_widget_class_bind_template_child (widget_class, ThrWindow, page_slot);
  gtk_widget_class_bind_template_callback (widget_class, on_active_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_fullscreened);

  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, on_escape, NULL);
}

static void
thr_window_init (ThrWindow *self)
{
  static const GActionEntry actions[] = {
    { "open", choose_files },
    { "open-folder", choose_folders },
    { "open-uri", open_uri, "s" },
    { "open-sample", open_sample },
    { "open-last", open_last },
    { "reload", reload },
    { "cancel-loading", cancel_loading },
    { "locate-trace", locate_trace },
    { "locate-trace-uri", locate_trace_uri, "s" },
    { "record", record },
    { "palette", show_palette },
    { "fullscreen", .state = "false", .change_state = change_fullscreen },
  };
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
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
  g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (target));
  offer_to_locate (self, NULL);
  thr_shortcuts_install (GTK_WIDGET (self));
  thr_action_map_set_enabled (G_ACTION_MAP (self), "reload", FALSE);
  thr_action_map_set_enabled (G_ACTION_MAP (self), "cancel-loading", FALSE);

  thr_follow (self, thr_get_settings (), "changed::recent-files", update_recent);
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
