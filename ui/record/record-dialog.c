/* The passage from the form to a recording, and back. */

#include "ui/record/record-dialog.h"

#include "core/record/recorder.h"
#include "ui/actions.h"
#include "ui/banner.h"
#include "ui/record/recipe-form.h"
#include "ui/short-text.h"
#include "ui/widgets.h"

#include <glib/gi18n.h>

#define TICK_MS 200
#define MAX_LINE_BYTES 240

struct _ThrRecordDialog
{
  AdwWindow parent_instance;

  GtkStack *stack;
  AdwViewSwitcher *switcher;
  ThrBanner *error_banner, *warning_banner;
  ThrRecipeForm *form;
  GtkLabel *command_line, *problem, *destination;
  GtkWidget *copy_button, *record_button, *stop_button;
  AdwStatusPage *progress_page;
  GtkLabel *elapsed, *size, *lost;

  char *portable_line; /* the whole of what `command_line` shows, or NULL */
  GSimpleAction *start, *stop;
  ThrRecorder *recorder; /* NULL unless it is at work */
  gboolean is_stopping;
  GPtrArray *warnings;
  guint tick_source;
};

G_DEFINE_FINAL_TYPE (ThrRecordDialog, thr_record_dialog, ADW_TYPE_WINDOW)

/* @recipe is NULL while the form has a fault. */
static void
show_destination (ThrRecordDialog *self, const ThrRecipe *recipe)
{
  /* Translators: %s is the path of a file. */
  g_autofree char *text = recipe != NULL ? g_strdup_printf (_ ("Saves to %s"), recipe->output) : NULL;

  gtk_label_set_text (self->destination, text != NULL ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (self->destination), text != NULL);
}

static void
on_form_changed (ThrRecordDialog *self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrRecipe) whole = thr_recipe_form_make_recipe (self->form, FALSE, &error);
  g_autoptr (ThrRecipe) portable =
      whole != NULL ? thr_recipe_form_make_recipe (self->form, TRUE, &error) : NULL;
  g_autofree char *line = portable != NULL ? thr_recipe_to_command_line (portable) : NULL;
  g_autofree char *shown = thr_short_text_new (line != NULL ? line : error->message, MAX_LINE_BYTES);

  show_destination (self, whole);
  g_free (self->portable_line);
  self->portable_line = g_strdup (line);
  gtk_label_set_text (line != NULL ? self->command_line : self->problem, shown);
  gtk_widget_set_visible (GTK_WIDGET (self->command_line), line != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->problem), line == NULL);
  gtk_widget_set_sensitive (self->copy_button, line != NULL);
  g_simple_action_set_enabled (self->start, line != NULL && self->recorder == NULL);
}

static void
on_copy (ThrRecordDialog *self)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), self->portable_line);
}

static void
take_warnings (ThrRecordDialog *self)
{
  guint n_shown = self->warnings->len;
  char *warning;

  while ((warning = thr_recorder_take_warning (self->recorder)) != NULL)
    g_ptr_array_add (self->warnings, warning);
  if (self->warnings->len > n_shown)
    thr_banner_show_all (self->warning_banner, self->warnings);
}

static gboolean
show_progress (gpointer data)
{
  static const char *const titles[] = {
    [THR_RECORDER_STARTING] = N_ ("Starting…"),
    /* Translators: a state, as in "it is recording now". */
    [THR_RECORDER_RECORDING] = N_ ("Recording"),
    [THR_RECORDER_SAVING] = N_ ("Saving…"),
    [THR_RECORDER_SAVED] = N_ ("Saving…"),
  };
  ThrRecordDialog *self = data;
  ThrRecorderStatus status = thr_recorder_get_status (self->recorder);
  guint seconds = status.elapsed / THR_NS_PER_SECOND;
  g_autofree char *elapsed = g_strdup_printf ("%u:%02u", seconds / 60, seconds % 60);
  g_autofree char *size = g_format_size (status.size);
  g_autofree char *lost = g_strdup_printf ("%'llu", (unsigned long long) status.n_lost);

  adw_status_page_set_title (self->progress_page, self->is_stopping && status.phase < THR_RECORDER_SAVING
                                                      ? _ ("Stopping…")
                                                      : _ (titles[status.phase]));
  gtk_label_set_text (self->elapsed, elapsed);
  gtk_label_set_text (self->size, size);
  gtk_label_set_text (self->lost, lost);
  if (status.n_lost > 0 && !thr_recorder_get_recipe (self->recorder)->is_flight_recorder)
    gtk_widget_add_css_class (GTK_WIDGET (self->lost), "error");
  take_warnings (self);
  return G_SOURCE_CONTINUE;
}

static void
show_form (ThrRecordDialog *self)
{
  g_clear_handle_id (&self->tick_source, g_source_remove);
  g_clear_object (&self->recorder);
  g_simple_action_set_enabled (self->stop, FALSE);
  gtk_stack_set_visible_child_name (self->stack, "form");
  on_form_changed (self);
  gtk_widget_grab_focus (self->record_button);
}

static void
report (ThrRecordDialog *self, ThrRecorder *recorder, const GError *error)
{
  take_warnings (self);
  show_form (self);
  if (thr_recorder_get_status (recorder).phase != THR_RECORDER_SAVED)
    {
      if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        thr_banner_show (self->error_banner, error->message);
      return;
    }

  if (error != NULL)
    g_ptr_array_insert (
        self->warnings, 0,
        g_strdup_printf (_ ("The recording ended early, and has been kept: %s"), error->message));
  g_ptr_array_add (self->warnings, NULL);
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  g_signal_emit_by_name (self, "recorded", thr_recorder_get_recipe (recorder)->output, self->warnings->pdata);
}

static void
on_finished (GObject *recorder, GAsyncResult *result, gpointer data)
{
  GWeakRef *reference = data;
  g_autoptr (ThrRecordDialog) self = g_weak_ref_get (reference);
  g_autoptr (GError) error = NULL;

  thr_recorder_finish (THR_RECORDER (recorder), result, &error);
  if (self != NULL && self->recorder != NULL)
    report (self, THR_RECORDER (recorder), error);

  g_weak_ref_clear (reference);
  g_free (reference);
  g_application_release (g_application_get_default ());
}

static void
on_start (ThrRecordDialog *self)
{
  ThrRecipe *recipe;
  GWeakRef *reference;

  thr_recipe_form_propose_output (self->form);
  recipe = thr_recipe_form_make_recipe (self->form, FALSE, NULL);
  if (recipe == NULL)
    return;

  /* The program must outlast its windows, to restore tracefs and save the file. */
  g_application_hold (g_application_get_default ());
  reference = g_new (GWeakRef, 1);
  g_weak_ref_init (reference, self);
  self->recorder = thr_recorder_start (recipe, THR_RIGHTS_ASKED, on_finished, reference);
  self->is_stopping = FALSE;
  self->tick_source = g_timeout_add (TICK_MS, show_progress, self);
  g_ptr_array_set_size (self->warnings, 0);

  g_simple_action_set_enabled (self->start, FALSE);
  g_simple_action_set_enabled (self->stop, TRUE);
  thr_banner_dismiss (self->error_banner);
  thr_banner_dismiss (self->warning_banner);
  gtk_widget_remove_css_class (GTK_WIDGET (self->lost), "error");
  show_progress (self);
  gtk_stack_set_visible_child_name (self->stack, "progress");
  gtk_widget_grab_focus (self->stop_button);
  gtk_window_present (GTK_WINDOW (self));
}

static void
on_stop (ThrRecordDialog *self)
{
  self->is_stopping = TRUE;
  thr_recorder_stop (self->recorder);
  g_simple_action_set_enabled (self->stop, FALSE);
  show_progress (self);
}

/* While recording, the first request stops, and a second gives up on a helper that does not answer. */
static gboolean
thr_record_dialog_close_request (GtkWindow *window)
{
  ThrRecordDialog *self = THR_RECORD_DIALOG (window);

  if (self->recorder == NULL)
    gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  else if (!self->is_stopping)
    on_stop (self);
  else
    thr_recorder_abandon (self->recorder);
  return TRUE;
}

static void
thr_record_dialog_dispose (GObject *object)
{
  ThrRecordDialog *self = THR_RECORD_DIALOG (object);

  if (self->recorder != NULL)
    thr_recorder_stop (self->recorder);
  g_clear_object (&self->recorder);
  g_clear_handle_id (&self->tick_source, g_source_remove);

  G_OBJECT_CLASS (thr_record_dialog_parent_class)->dispose (object);
}

static void
thr_record_dialog_finalize (GObject *object)
{
  ThrRecordDialog *self = THR_RECORD_DIALOG (object);

  g_free (self->portable_line);
  g_object_unref (self->start);
  g_object_unref (self->stop);
  g_ptr_array_unref (self->warnings);

  G_OBJECT_CLASS (thr_record_dialog_parent_class)->finalize (object);
}

static void
thr_record_dialog_class_init (ThrRecordDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_record_dialog_dispose;
  G_OBJECT_CLASS (class)->finalize = thr_record_dialog_finalize;
  GTK_WINDOW_CLASS (class)->close_request = thr_record_dialog_close_request;
  g_signal_new ("recorded", THR_TYPE_RECORD_DIALOG, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                G_TYPE_STRING, G_TYPE_STRV);

  g_type_ensure (THR_TYPE_BANNER);
  g_type_ensure (THR_TYPE_RECIPE_FORM);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/thresher/Thresher/record/record-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrRecordDialog, stack);
  gtk_widget_class_bind_template_child (widget_class, ThrRecordDialog, switcher);
  gtk_widget_class_bind_template_child (widget_class, ThrRecordDialog, error_banner);
  gtk_widget_class_bind_template_child (widget_class, ThrRecordDialog, warning_banner);
  gtk_widget_class_bind_template_child (widget_class, ThrRecordDialog, form);
  gtk_widget_class_bind_template_child (widget_class, ThrRecordDialog, command_line);
  gtk_widget_class_bind_template_child (widget_class, ThrRecordDialog, problem);
  gtk_widget_class_bind_template_child (widget_class, ThrRecordDialog, destination);
  gtk_widget_class_bind_template_child (widget_class, ThrRecordDialog, copy_button);
  gtk_widget_class_bind_template_child (widget_class, ThrRecordDialog, record_button);
  gtk_widget_class_bind_template_child (widget_class, ThrRecordDialog, stop_button);
  gtk_widget_class_bind_template_child (widget_class, ThrRecordDialog, progress_page);
  gtk_widget_class_bind_template_child (widget_class, ThrRecordDialog, elapsed);
  gtk_widget_class_bind_template_child (widget_class, ThrRecordDialog, size);
  gtk_widget_class_bind_template_child (widget_class, ThrRecordDialog, lost);
  gtk_widget_class_bind_template_callback (widget_class, on_copy);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static GSimpleAction *
create_action (ThrRecordDialog *self, const char *name, GCallback activate)
{
  GSimpleAction *action = thr_action_new (name, NULL, activate, self);

  g_simple_action_set_enabled (action, FALSE);
  return action;
}

static void
thr_record_dialog_init (ThrRecordDialog *self)
{
  self->start = create_action (self, "start-recording", G_CALLBACK (on_start));
  self->stop = create_action (self, "stop-recording", G_CALLBACK (on_stop));
  self->warnings = g_ptr_array_new_with_free_func (g_free);

  gtk_widget_init_template (GTK_WIDGET (self));
  thr_window_prevent_leaks (GTK_WINDOW (self));
  adw_view_switcher_set_stack (self->switcher, thr_recipe_form_get_pages (self->form));
  g_signal_connect_object (self->form, "changed", G_CALLBACK (on_form_changed), self, G_CONNECT_SWAPPED);
}

ThrRecordDialog *
thr_record_dialog_new (GtkApplicationWindow *parent)
{
  ThrRecordDialog *self = g_object_new (THR_TYPE_RECORD_DIALOG, "transient-for", parent, NULL);
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  GActionMap *maps[] = { G_ACTION_MAP (parent), G_ACTION_MAP (actions) };

  /* A group of its own, since holding the window's would keep the window alive. */
  for (gsize i = 0; i < G_N_ELEMENTS (maps); i++)
    {
      g_action_map_add_action (maps[i], G_ACTION (self->start));
      g_action_map_add_action (maps[i], G_ACTION (self->stop));
    }
  gtk_widget_insert_action_group (GTK_WIDGET (self), "win", G_ACTION_GROUP (actions));
  return self;
}

void
thr_record_dialog_present (ThrRecordDialog *self)
{
  if (self->recorder == NULL)
    {
      thr_banner_dismiss (self->error_banner);
      thr_recipe_form_propose_output (self->form);
      show_form (self);
    }
  gtk_window_present (GTK_WINDOW (self));
}
