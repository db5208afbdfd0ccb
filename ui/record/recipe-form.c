/* Each field has the id of the recipe's option that it sets. */

#include "ui/record/recipe-form.h"

#include "core/base/error.h"
#include "ui/file-chooser.h"
#include "ui/record/event-tree.h"

#include <glib/gi18n.h>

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

ThrRecipe *
thr_recipe_form_make_recipe (ThrRecipeForm *self, gboolean is_portable, GError **error)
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

AdwViewStack *
thr_recipe_form_get_pages (ThrRecipeForm *self)
{
  return self->pages;
}

void
thr_recipe_form_propose_output (ThrRecipeForm *self)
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
  g_signal_connect_object (check, "toggled", G_CALLBACK (on_changed), self, G_CONNECT_SWAPPED);
  return GTK_CHECK_BUTTON (check);
}

static void
watch_field (ThrRecipeForm *self, GObject *field)
{
  const char *signal = GTK_IS_SWITCH (field)      ? "notify::active"
                       : ADW_IS_COMBO_ROW (field) ? "notify::selected"
                                                  : "changed";

  g_signal_connect_object (field, signal, G_CALLBACK (on_changed), self, G_CONNECT_SWAPPED);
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
  g_signal_new ("changed", THR_TYPE_RECIPE_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  g_type_ensure (THR_TYPE_EVENT_TREE);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/record/recipe-form.ui");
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
