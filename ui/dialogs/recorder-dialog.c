/* The form for a recording, and its progress. */

#include "ui/dialogs/recorder-dialog.h"

#include "core/base/error.h"
#include "core/recorder/recipe.h"
#include "core/recorder/recorder.h"
#include "ui/dialogs/event-tree.h"
#include "ui/signals.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/file-chooser.h"
#include "ui/widgets/short-text.h"
#include "ui/widgets/widgets.h"

#include <glib/gi18n.h>

/* The pages of the Record dialog: presets, events and options.
 *
 * Signals:
 *   changed () */

#define THR_TYPE_RECIPE_FORM (thr_recipe_form_get_type ())
G_DECLARE_FINAL_TYPE (ThrRecipeForm, thr_recipe_form, THR, RECIPE_FORM, AdwBin)

struct _ThrRecipeForm
{
  AdwBin parent_instance;

  AdwViewStack *pages;
  AdwPreferencesGroup *preset_group;
  ThrEventTree *tree;
  GtkEditable *command;

  GtkCheckButton *presets[THR_N_PRESETS];
  char *proposed_output;
};

G_DEFINE_FINAL_TYPE (ThrRecipeForm, thr_recipe_form, ADW_TYPE_BIN)

static GObject *
get_field (ThrRecipeForm *self, const char *option)
{
  return gtk_widget_get_template_child (GTK_WIDGET (self), THR_TYPE_RECIPE_FORM, option);
}

/* Presets have a row each, and the window runs a command as its own user. */
static gboolean
has_field (const ThrRecipeOption *option)
{
  return !g_str_equal (option->name, "preset") && !g_str_equal (option->name, "user");
}

/* NULL if it is empty, off, or at its first choice. */
static char *
read_field (ThrRecipeForm *self, const char *option)
{
  GObject *field = get_field (self, option);
  g_autofree char *text = NULL;

  if (GTK_IS_SWITCH (field))
    return gtk_switch_get_active (GTK_SWITCH (field)) ? g_strdup ("") : NULL;
  if (ADW_IS_COMBO_ROW (field))
    return adw_combo_row_get_selected (ADW_COMBO_ROW (field)) > 0 ? g_strdup (
               gtk_string_object_get_string (adw_combo_row_get_selected_item (ADW_COMBO_ROW (field))))
                                                                  : NULL;

  text = g_strstrip (g_strdup (gtk_editable_get_text (GTK_EDITABLE (field))));
  return text[0] != '\0' ? g_steal_pointer (&text) : NULL;
}

static gboolean
is_local (const ThrRecipeOption *option)
{
  return g_str_equal (option->name, "output") || g_str_equal (option->name, "helper");
}

/* These fields take several names, with spaces or commas between them. */
static gboolean
add_list (ThrRecipe *recipe, const char *option, const char *text, GError **error)
{
  g_auto (GStrv) words = g_regex_split_simple ("[\\s,]+", text, 0, 0);
  g_autofree char *list = g_strjoinv (",", words);

  /* A filter is for one choice of events, so they stay together. */
  if (g_str_equal (option, "event"))
    return thr_recipe_set (recipe, option, list, error);

  for (guint i = 0; words[i] != NULL; i++)
    if (words[i][0] != '\0' && !thr_recipe_set (recipe, option, words[i], error))
      return FALSE;
  return TRUE;
}

static gboolean
add_fields (ThrRecipeForm *self, ThrRecipe *recipe, gboolean is_portable, GError **error)
{
  for (const ThrRecipeOption *option = thr_recipe_options; option->name != NULL; option++)
    {
      g_autofree char *value = has_field (option) ? read_field (self, option->name) : NULL;
      gboolean is_list = g_strv_contains ((const char *[]){ "event", "function", "pid", NULL }, option->name);

      if (value == NULL || (is_portable && is_local (option)))
        continue;
      if (is_list ? !add_list (recipe, option->name, value, error)
                  : !thr_recipe_set (recipe, option->name, value, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
add_command (ThrRecipeForm *self, ThrRecipe *recipe, GError **error)
{
  const char *text = gtk_editable_get_text (self->command);

  return thr_text_trim (thr_text_from_string (text)).length == 0
         || g_shell_parse_argv (text, NULL, &recipe->command, NULL)
         || thr_fail (error, THR_ERROR_USAGE, _ ("The command is empty, or lacks a closing quote"));
}

/* The command line has defaults for these, but here the user can see that nothing is there. */
static gboolean
check_form (ThrRecipeForm *self, const ThrRecipe *recipe, GError **error)
{
  g_autofree char *output = read_field (self, "output");

  if (thr_recipe_is_default (recipe))
    return thr_fail (error, THR_ERROR_USAGE, _ ("Choose a preset, some events or a tracer"));
  if (output == NULL || g_str_equal (output, "-"))
    return thr_fail (error, THR_ERROR_USAGE, _ ("Name a file to save the recording in"));
  return thr_recipe_check (recipe, error);
}

/* Fails with what is wrong in the form. One that @is_portable lacks the file and the helper,
 * which make sense only on this machine. */
static ThrRecipe *
recipe_form_make_recipe (ThrRecipeForm *self, gboolean is_portable, GError **error)
{
  g_autoptr (ThrRecipe) recipe = thr_recipe_new ();

  for (guint i = 0; i < THR_N_PRESETS; i++)
    if (gtk_check_button_get_active (self->presets[i]))
      thr_recipe_set (recipe, "preset", thr_presets[i].name, NULL);

  if (!add_fields (self, recipe, is_portable, error)
      || !thr_event_tree_add_to_recipe (self->tree, recipe, error) || !add_command (self, recipe, error)
      || !check_form (self, recipe, error))
    return NULL;
  return g_steal_pointer (&recipe);
}

static AdwViewStack *
recipe_form_get_pages (ThrRecipeForm *self)
{
  return self->pages;
}

/* Proposes a file name with the time in it, unless the user has given one. */
static void
recipe_form_propose_output (ThrRecipeForm *self)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *name = g_date_time_format (now, "trace-%Y%m%d-%H%M%S.dat");
  g_autofree char *current = read_field (self, "output");

  if (current != NULL && g_strcmp0 (current, self->proposed_output) != 0)
    return;

  g_free (self->proposed_output);
  self->proposed_output = g_build_filename (g_get_home_dir (), name, NULL);
  gtk_editable_set_text (GTK_EDITABLE (get_field (self, "output")), self->proposed_output);
}

static void
on_changed (ThrRecipeForm *self)
{
  g_autofree char *helper = read_field (self, "helper");

  thr_event_tree_set_helper (self->tree, helper);
  g_signal_emit_by_name (self, "changed");
}

static void
on_output_chosen (GtkWidget *widget, const char *path)
{
  g_autofree char *text = g_filename_display_name (path);

  gtk_editable_set_text (GTK_EDITABLE (get_field (THR_RECIPE_FORM (widget), "output")), text);
}

static void
on_choose_output (ThrRecipeForm *self)
{
  g_autofree char *name =
      g_path_get_basename (gtk_editable_get_text (GTK_EDITABLE (get_field (self, "output"))));

  thr_choose_save_path (GTK_WIDGET (self), _ ("Save the Recording As"), name, on_output_chosen);
}

static GtkCheckButton *
add_preset_row (ThrRecipeForm *self, const ThrPreset *preset)
{
  GtkWidget *check =
      g_object_new (GTK_TYPE_CHECK_BUTTON, "valign", GTK_ALIGN_CENTER, "active", preset == thr_presets, NULL);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title", _ (preset->title),
                                 "subtitle", _ (preset->summary), NULL);

  adw_action_row_add_prefix (ADW_ACTION_ROW (row), check);
  adw_action_row_set_activatable_widget (ADW_ACTION_ROW (row), check);
  adw_preferences_group_add (self->preset_group, row);
  thr_follow (self, check, "toggled", on_changed);
  return GTK_CHECK_BUTTON (check);
}

static void
watch_field (ThrRecipeForm *self, GObject *field)
{
  const char *signal = GTK_IS_SWITCH (field)      ? "notify::active"
                       : ADW_IS_COMBO_ROW (field) ? "notify::selected"
                                                  : "changed";

  thr_follow (self, field, signal, on_changed);
}

static void
thr_recipe_form_finalize (GObject *object)
{
  g_free (THR_RECIPE_FORM (object)->proposed_output);

  G_OBJECT_CLASS (thr_recipe_form_parent_class)->finalize (object);
}

static void
thr_recipe_form_class_init (ThrRecipeFormClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_recipe_form_finalize;
  thr_signal_new (class, "changed", 0);

  g_type_ensure (THR_TYPE_EVENT_TREE);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/dialogs/recipe-form.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrRecipeForm, pages);
  gtk_widget_class_bind_template_child (widget_class, ThrRecipeForm, preset_group);
  gtk_widget_class_bind_template_child (widget_class, ThrRecipeForm, tree);
  gtk_widget_class_bind_template_child (widget_class, ThrRecipeForm, command);
  gtk_widget_class_bind_template_callback (widget_class, on_choose_output);
  for (const ThrRecipeOption *option = thr_recipe_options; option->name != NULL; option++)
    if (has_field (option))
      gtk_widget_class_bind_template_child_full (widget_class, option->name, FALSE, 0);
}

static void
thr_recipe_form_init (ThrRecipeForm *self)
{
  const char *helper = g_getenv ("THRESHER_RECORD_HELPER");

  gtk_widget_init_template (GTK_WIDGET (self));
  for (guint i = 0; i < THR_N_PRESETS; i++)
    self->presets[i] = add_preset_row (self, &thr_presets[i]);

  for (const ThrRecipeOption *option = thr_recipe_options; option->name != NULL; option++)
    if (has_field (option))
      watch_field (self, get_field (self, option->name));
  watch_field (self, G_OBJECT (self->command));
  watch_field (self, G_OBJECT (self->tree));

  if (helper != NULL)
    gtk_editable_set_text (GTK_EDITABLE (get_field (self, "helper")), helper);
}

#define TICK_MS 200
#define MAX_LINE_BYTES 240

struct _ThrRecorderDialog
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

G_DEFINE_FINAL_TYPE (ThrRecorderDialog, thr_recorder_dialog, ADW_TYPE_WINDOW)

/* @recipe is NULL while the form has a fault. */
static void
show_destination (ThrRecorderDialog *self, const ThrRecipe *recipe)
{
  /* Translators: %s is the path of a file. */
  g_autofree char *text = recipe != NULL ? g_strdup_printf (_ ("Saves to %s"), recipe->output) : NULL;

  gtk_label_set_text (self->destination, text != NULL ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (self->destination), text != NULL);
}

static void
on_form_changed (ThrRecorderDialog *self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (ThrRecipe) whole = recipe_form_make_recipe (self->form, FALSE, &error);
  g_autoptr (ThrRecipe) portable = whole != NULL ? recipe_form_make_recipe (self->form, TRUE, &error) : NULL;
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
on_copy (ThrRecorderDialog *self)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), self->portable_line);
}

static void
take_warnings (ThrRecorderDialog *self)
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
  ThrRecorderDialog *self = data;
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
show_form (ThrRecorderDialog *self)
{
  g_clear_handle_id (&self->tick_source, g_source_remove);
  g_clear_object (&self->recorder);
  g_simple_action_set_enabled (self->stop, FALSE);
  gtk_stack_set_visible_child_name (self->stack, "form");
  on_form_changed (self);
  gtk_widget_grab_focus (self->record_button);
}

static void
report (ThrRecorderDialog *self, ThrRecorder *recorder, const GError *error)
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
on_finished (gpointer owner, gpointer recorder, const GError *error)
{
  report (owner, recorder, error);
}

static void
release_recorder (gpointer recorder)
{
  g_object_unref (recorder);
  g_application_release (g_application_get_default ());
}

static void
on_start (ThrRecorderDialog *self)
{
  static const ThrJobClass class = { thr_recorder_run, on_finished, release_recorder };
  ThrRecipe *recipe;

  recipe_form_propose_output (self->form);
  recipe = recipe_form_make_recipe (self->form, FALSE, NULL);
  if (recipe == NULL)
    return;

  /* The program must outlast its windows, to restore tracefs and save the file. */
  g_application_hold (g_application_get_default ());
  self->recorder = thr_recorder_new (recipe, THR_RIGHTS_ASKED);
  thr_job_start (NULL, self, &class, g_object_ref (self->recorder));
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
on_stop (ThrRecorderDialog *self)
{
  self->is_stopping = TRUE;
  thr_recorder_stop (self->recorder);
  g_simple_action_set_enabled (self->stop, FALSE);
  show_progress (self);
}

/* While recording, the first request stops, and a second gives up on a helper that does not answer. */
static gboolean
thr_recorder_dialog_close_request (GtkWindow *window)
{
  ThrRecorderDialog *self = THR_RECORDER_DIALOG (window);

  if (self->recorder == NULL)
    gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  else if (!self->is_stopping)
    on_stop (self);
  else
    thr_recorder_abandon (self->recorder);
  return TRUE;
}

static void
thr_recorder_dialog_dispose (GObject *object)
{
  ThrRecorderDialog *self = THR_RECORDER_DIALOG (object);

  if (self->recorder != NULL)
    thr_recorder_stop (self->recorder);
  g_clear_object (&self->recorder);
  g_clear_handle_id (&self->tick_source, g_source_remove);

  G_OBJECT_CLASS (thr_recorder_dialog_parent_class)->dispose (object);
}

static void
thr_recorder_dialog_finalize (GObject *object)
{
  ThrRecorderDialog *self = THR_RECORDER_DIALOG (object);

  g_free (self->portable_line);
  g_object_unref (self->start);
  g_object_unref (self->stop);
  g_ptr_array_unref (self->warnings);

  G_OBJECT_CLASS (thr_recorder_dialog_parent_class)->finalize (object);
}

static void
thr_recorder_dialog_class_init (ThrRecorderDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_recorder_dialog_dispose;
  G_OBJECT_CLASS (class)->finalize = thr_recorder_dialog_finalize;
  GTK_WINDOW_CLASS (class)->close_request = thr_recorder_dialog_close_request;
  thr_signal_new (class, "recorded", 2, G_TYPE_STRING, G_TYPE_STRV);

  g_type_ensure (THR_TYPE_BANNER);
  g_type_ensure (THR_TYPE_RECIPE_FORM);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/thresher/Thresher/dialogs/recorder-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrRecorderDialog, stack);
  gtk_widget_class_bind_template_child (widget_class, ThrRecorderDialog, switcher);
  gtk_widget_class_bind_template_child (widget_class, ThrRecorderDialog, error_banner);
  gtk_widget_class_bind_template_child (widget_class, ThrRecorderDialog, warning_banner);
  gtk_widget_class_bind_template_child (widget_class, ThrRecorderDialog, form);
  gtk_widget_class_bind_template_child (widget_class, ThrRecorderDialog, command_line);
  gtk_widget_class_bind_template_child (widget_class, ThrRecorderDialog, problem);
  gtk_widget_class_bind_template_child (widget_class, ThrRecorderDialog, destination);
  gtk_widget_class_bind_template_child (widget_class, ThrRecorderDialog, copy_button);
  gtk_widget_class_bind_template_child (widget_class, ThrRecorderDialog, record_button);
  gtk_widget_class_bind_template_child (widget_class, ThrRecorderDialog, stop_button);
  gtk_widget_class_bind_template_child (widget_class, ThrRecorderDialog, progress_page);
  gtk_widget_class_bind_template_child (widget_class, ThrRecorderDialog, elapsed);
  gtk_widget_class_bind_template_child (widget_class, ThrRecorderDialog, size);
  gtk_widget_class_bind_template_child (widget_class, ThrRecorderDialog, lost);
  gtk_widget_class_bind_template_callback (widget_class, on_copy);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static GSimpleAction *
create_action (ThrRecorderDialog *self, const char *name, GCallback activate)
{
  GSimpleAction *action = thr_action_new (name, NULL, activate, self);

  g_simple_action_set_enabled (action, FALSE);
  return action;
}

static void
thr_recorder_dialog_init (ThrRecorderDialog *self)
{
  self->start = create_action (self, "start-recording", G_CALLBACK (on_start));
  self->stop = create_action (self, "stop-recording", G_CALLBACK (on_stop));
  self->warnings = g_ptr_array_new_with_free_func (g_free);

  gtk_widget_init_template (GTK_WIDGET (self));
  thr_window_prevent_leaks (GTK_WINDOW (self));
  adw_view_switcher_set_stack (self->switcher, recipe_form_get_pages (self->form));
  thr_follow (self, self->form, "changed", on_form_changed);
}

ThrRecorderDialog *
thr_recorder_dialog_new (GtkApplicationWindow *parent)
{
  ThrRecorderDialog *self = g_object_new (THR_TYPE_RECORDER_DIALOG, "transient-for", parent, NULL);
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
thr_recorder_dialog_present (ThrRecorderDialog *self)
{
  if (self->recorder == NULL)
    {
      thr_banner_dismiss (self->error_banner);
      recipe_form_propose_output (self->form);
      show_form (self);
    }
  gtk_window_present (GTK_WINDOW (self));
}
