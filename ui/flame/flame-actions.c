/* The commands of the Flame Graph tab: going to a frame's entries, copying and exporting. */

#include "core/base/output-file.h"
#include "core/export/flame-svg.h"
#include "core/export/folded.h"
#include "ui/actions.h"
#include "ui/file-chooser.h"
#include "ui/flame/flame-panel-private.h"
#include "ui/inputs.h"
#include "ui/toast.h"
#include "ui/widget-task.h"
#include "ui/writes.h"

#include <glib/gi18n.h>

/* The view as it was when a command was given, for a worker. */
typedef struct
{
  ThrFlameResult *result;
  ThrFlameScene scene;
  ThrNodeId node;
  ThrFrameId frame;
  char *path;
  ThrInputSet *inputs; /* with a path */
  gboolean as_svg;
} Job;

static void
job_free (gpointer data)
{
  Job *job = data;

  thr_flame_result_unref (job->result);
  g_clear_pointer (&job->inputs, thr_input_set_free);
  g_free (job->path);
  g_free (job);
}

static void
start_job (ThrFlamePanel *self,
           const char *path,
           gboolean as_svg,
           GTaskThreadFunc work,
           GAsyncReadyCallback done)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GTask) task = thr_widget_task_new (self, cancellable, done);
  Job job = {
    .result = thr_flame_result_ref (self->result),
    .scene = *thr_flame_view_get_scene (self->view),
    .node = thr_flame_view_get_selected_node (self->view),
    .frame = thr_flame_view_get_selected_frame (self->view),
    .path = g_strdup (path),
    .inputs = path != NULL ? thr_widget_list_inputs (GTK_WIDGET (self)) : NULL,
    .as_svg = as_svg,
  };

  self->n_jobs++;
  g_task_set_task_data (task, g_memdup2 (&job, sizeof job), job_free);
  if (path != NULL)
    thr_widget_add_write (GTK_WIDGET (self), task, path);
  g_task_run_in_thread (task, work);
}

/* Returns FALSE if the panel has left its window meanwhile. */
static gboolean
end_job (ThrFlamePanel *self)
{
  self->n_jobs--;
  return gtk_widget_get_root (GTK_WIDGET (self)) != NULL;
}

/* Entries */

static void
select_entry (ThrFlamePanel *self, guint position)
{
  thr_view_state_select (self->view_state, g_array_index (self->entries, ThrEntryId, position));
  g_signal_emit_by_name (self, "entry-selected", position + 1, self->entries->len);
}

/* How many of the frame's entries are before @entry. */
static guint
count_entries_before (ThrFlamePanel *self, guint64 entry)
{
  guint low = 0, high = self->entries->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (self->entries, ThrEntryId, middle) < entry)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static void
next_entry (ThrFlamePanel *self, GVariant *parameter)
{
  guint64 selected = thr_view_state_get_selected (self->view_state);

  select_entry (self, count_entries_before (self, selected + 1) % self->entries->len);
}

static void
previous_entry (ThrFlamePanel *self, GVariant *parameter)
{
  guint n_before = count_entries_before (self, thr_view_state_get_selected (self->view_state));

  select_entry (self, (n_before > 0 ? n_before : self->entries->len) - 1);
}

static void
find_entries (GTask *task, gpointer owner, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  const ThrFlameProfile *profile = job->result->profile;

  g_task_return_pointer (task,
                         job->node != THR_NODE_NONE
                             ? thr_flame_profile_find_entries (profile, job->scene.tree, job->node)
                             : thr_flame_profile_find_entries_with_frame (profile, job->frame),
                         (GDestroyNotify) g_array_unref);
}

static void
on_entries_found (GObject *owner, GAsyncResult *task, gpointer data)
{
  ThrFlamePanel *self = THR_FLAME_PANEL (owner);
  g_autoptr (GArray) entries = g_task_propagate_pointer (G_TASK (task), NULL);

  if (!end_job (self) || entries->len == 0)
    return;

  g_clear_pointer (&self->entries, g_array_unref);
  self->entries = g_steal_pointer (&entries);
  thr_flame_panel_update_actions (self);
  select_entry (self, 0);
}

static void
show_entries (ThrFlamePanel *self, GVariant *parameter)
{
  start_job (self, NULL, FALSE, find_entries, on_entries_found);
}

/* Export */

static gboolean
save (const Job *job, GCancellable *cancellable, GError **error)
{
  g_autoptr (ThrOutputFile) file = thr_output_file_open (job->path, job->inputs, error);
  GOutputStream *stream;

  if (file == NULL)
    return FALSE;

  stream = thr_output_file_get_stream (file);
  if (job->as_svg ? thr_flame_svg_write (&job->scene, job->result->request.source->label, THR_FLAME_SVG_WIDTH,
                                         stream, cancellable, error)
                  : thr_folded_write (job->scene.tree, stream, cancellable, error))
    return thr_output_file_commit (file, error);

  thr_output_file_name_error (file, error);
  return FALSE;
}

static void
write_file (GTask *task, gpointer owner, gpointer job, GCancellable *cancellable)
{
  GError *error = NULL;

  if (save (job, cancellable, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_saved (GObject *owner, GAsyncResult *task, gpointer data)
{
  const Job *job = g_task_get_task_data (G_TASK (task));
  g_autofree char *name = g_filename_display_basename (job->path);
  g_autoptr (GError) error = NULL;

  if (!end_job (THR_FLAME_PANEL (owner)))
    return;

  if (g_task_propagate_boolean (G_TASK (task), &error))
    /* Translators: %s is a file's name. */
    thr_widget_show_toast (GTK_WIDGET (owner), _ ("Exported to “%s”"), name);
  else
    thr_widget_show_toast (GTK_WIDGET (owner), "%s", error->message);
}

static void
save_svg_to (GtkWidget *panel, const char *path)
{
  start_job (THR_FLAME_PANEL (panel), path, TRUE, write_file, on_saved);
}

static void
save_folded_to (GtkWidget *panel, const char *path)
{
  start_job (THR_FLAME_PANEL (panel), path, FALSE, write_file, on_saved);
}

static void
save_svg (ThrFlamePanel *self, GVariant *path)
{
  save_svg_to (GTK_WIDGET (self), g_variant_get_string (path, NULL));
}

static void
save_folded (ThrFlamePanel *self, GVariant *path)
{
  save_folded_to (GTK_WIDGET (self), g_variant_get_string (path, NULL));
}

static void
export_svg (ThrFlamePanel *self, GVariant *parameter)
{
  thr_choose_save_path (GTK_WIDGET (self), _ ("Export Flame Graph"), "flame.svg", save_svg_to);
}

static void
export_folded (ThrFlamePanel *self, GVariant *parameter)
{
  thr_choose_save_path (GTK_WIDGET (self), _ ("Export Folded Stacks"), "stacks.folded", save_folded_to);
}

/* The rest */

static void
reset_zoom (ThrFlamePanel *self, GVariant *parameter)
{
  thr_flame_view_zoom (self->view, THR_NODE_ROOT);
}

static void
copy_name (ThrFlamePanel *self, GVariant *parameter)
{
  ThrFrameId frame = thr_flame_view_get_selected_frame (self->view);
  g_autofree char *name =
      thr_text_to_printable (g_array_index (self->result->tree->frames, ThrCallFrame, frame).name);

  thr_widget_copy_text (GTK_WIDGET (self), name);
}

static gboolean
has_result (ThrFlamePanel *self)
{
  return self->result != NULL;
}

static gboolean
has_stacks_of_entries (ThrFlamePanel *self)
{
  return self->result != NULL && self->result->profile->stacks->len > 0;
}

static gboolean
has_entries (ThrFlamePanel *self)
{
  return self->entries != NULL;
}

static gboolean
is_zoomed (ThrFlamePanel *self)
{
  return thr_flame_view_get_scene (self->view)->focus != THR_NODE_ROOT;
}

static const struct
{
  const char *name;
  void (*activate) (ThrFlamePanel *self, GVariant *parameter);
  gboolean (*is_enabled) (ThrFlamePanel *self);
  const char *parameter_type;
} commands[] = {
  { "flame-reset-zoom", reset_zoom, is_zoomed },
  { "flame-copy-name", copy_name, has_result },
  { "flame-show-entries", show_entries, has_stacks_of_entries },
  { "flame-next-entry", next_entry, has_entries },
  { "flame-previous-entry", previous_entry, has_entries },
  { "flame-export-svg", export_svg, has_result },
  { "flame-export-folded", export_folded, has_result },
  { "flame-save-svg", save_svg, has_result, "s" },
  { "flame-save-folded", save_folded, has_result, "s" },
};

void
thr_flame_panel_update_actions (ThrFlamePanel *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      GAction *action = g_action_map_lookup_action (G_ACTION_MAP (self->actions), commands[i].name);

      if (action != NULL)
        g_simple_action_set_enabled (G_SIMPLE_ACTION (action), commands[i].is_enabled (self));
    }
}

static void
add_property_action (GActionMap *map, const char *name, gpointer object, const char *property)
{
  g_autoptr (GPropertyAction) action = g_property_action_new (name, object, property);

  g_action_map_add_action (map, G_ACTION (action));
}

void
thr_flame_panel_add_actions (ThrFlamePanel *self, GActionMap *map)
{
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      GSimpleAction *action = thr_action_map_add (map, commands[i].name, commands[i].parameter_type,
                                                  G_CALLBACK (commands[i].activate), self);

      g_action_map_add_action (G_ACTION_MAP (self->actions), G_ACTION (action));
    }

  add_property_action (map, "flame-reverse", self->reverse, "active");
  add_property_action (map, "flame-icicle", self->icicle, "active");
  add_property_action (map, "flame-functions", self->show_functions, "active");
  add_property_action (map, "flame-source", self->source_chooser, "selected");
  thr_flame_panel_update_actions (self);
}
