/* Lists a ThrFileGroup for each file. */

#include "ui/dialogs/files-dialog.h"

#include "core/session/trace-files.h"
#include "ui/signals.h"
#include "ui/widgets/widgets.h"

#include <glib/gi18n.h>

/* One file in the files dialog. */

#define THR_TYPE_FILE_GROUP (thr_file_group_get_type ())
G_DECLARE_FINAL_TYPE (ThrFileGroup, thr_file_group, THR, FILE_GROUP, AdwPreferencesGroup)

struct _ThrFileGroup
{
  AdwPreferencesGroup parent_instance;

  GtkActionable *remove, *line_up;
  AdwPreferencesRow *offset;

  guint index;
  ThrTimeUnit unit;
};

G_DEFINE_FINAL_TYPE (ThrFileGroup, thr_file_group, ADW_TYPE_PREFERENCES_GROUP)

/* An empty entry is no offset. */
static gboolean
read_offset (ThrFileGroup *self, ThrTime *offset)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->offset));
  ThrTimeUnit unit;

  *offset = 0;
  if (text[0] == '\0' || thr_time_parse (self->unit, thr_text_from_string (text), offset))
    return TRUE;
  return thr_time_parse_offset (text, offset, &unit) && unit == self->unit;
}

static void
on_changed (ThrFileGroup *self)
{
  ThrTime offset;
  gboolean is_valid = read_offset (self, &offset);
  const char *title = is_valid ? _ ("Time offset in seconds") : _ ("Give an offset such as -2.5, or 150 us");

  adw_preferences_row_set_title (self->offset,
                                 self->unit == THR_UNIT_TICKS ? _ ("Time offset in ticks") : title);
  (is_valid ? gtk_widget_remove_css_class : gtk_widget_add_css_class) (GTK_WIDGET (self->offset), "error");
}

static void
on_apply (ThrFileGroup *self)
{
  ThrTime offset;

  if (read_offset (self, &offset))
    gtk_widget_activate_action (GTK_WIDGET (self), "win.set-offset", "(ux)", self->index, offset);
}

static void
thr_file_group_class_init (ThrFileGroupClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/dialogs/file-group.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrFileGroup, remove);
  gtk_widget_class_bind_template_child (widget_class, ThrFileGroup, line_up);
  gtk_widget_class_bind_template_child (widget_class, ThrFileGroup, offset);
  gtk_widget_class_bind_template_callback (widget_class, on_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_apply);
}

static void
thr_file_group_init (ThrFileGroup *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

/* It counts every machine that the file holds. */
static char *
describe (const ThrTrace *trace, const ThrSource *source)
{
  g_autofree char *end = thr_time_format (thr_source_get_time_unit (source), source->end);
  guint n_entries = 0;

  for (guint i = 0; i < trace->n_cpus; i++)
    if (trace->cpus[i].source->input == source->input)
      n_entries += trace->cpus[i].n_entries;

  /* Translators: the file's format, its size, and the time in seconds of its last event. */
  return g_strdup_printf (ngettext ("%s · %'u event · ends at %s", "%s · %'u events · ends at %s", n_entries),
                          source->format, n_entries, end);
}

static void
set_action (GtkActionable *button, const char *name, guint index)
{
  gtk_actionable_set_action_target (button, "u", index);
  gtk_actionable_set_action_name (button, name);
}

static GtkWidget *
file_group_new (const ThrTrace *trace, const ThrSource *source)
{
  g_autofree char *name = thr_source_format_name (source, trace);
  g_autofree char *title = g_markup_escape_text (name, -1);
  g_autofree char *facts = describe (trace, source);
  g_autofree char *description = g_markup_escape_text (facts, -1);
  g_autofree char *offset = thr_time_format (thr_source_get_time_unit (source), source->time_offset);
  g_autofree char *remove = g_strdup_printf (_ ("Remove %s from the timeline"), name);
  ThrFileGroup *self = g_object_new (THR_TYPE_FILE_GROUP, "title", title, "description", description, NULL);

  self->index = source->index;
  self->unit = thr_source_get_time_unit (source);
  gtk_editable_set_text (GTK_EDITABLE (self->offset), source->time_offset != 0 ? offset : "0");
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->remove), remove);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->remove), GTK_ACCESSIBLE_PROPERTY_LABEL, remove, -1);
  set_action (self->remove, "win.remove-file", self->index);
  set_action (self->line_up, "win.line-up", self->index);
  return GTK_WIDGET (self);
}

struct _ThrFilesDialog
{
  AdwWindow parent_instance;

  GtkBox *groups;
};

G_DEFINE_FINAL_TYPE (ThrFilesDialog, thr_files_dialog, ADW_TYPE_WINDOW)

static void
thr_files_dialog_class_init (ThrFilesDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/thresher/Thresher/dialogs/files-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrFilesDialog, groups);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
thr_files_dialog_init (ThrFilesDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
list_files (ThrFilesDialog *self, ThrDocument *document)
{
  const ThrTrace *trace = thr_document_get_trace (document);
  GtkWidget *old;

  thr_widget_give_up_focus (GTK_WIDGET (self->groups));
  while ((old = gtk_widget_get_first_child (GTK_WIDGET (self->groups))) != NULL)
    gtk_box_remove (self->groups, old);
  for (guint i = 0; i < thr_trace_count_files (trace); i++)
    gtk_box_append (self->groups, file_group_new (trace, g_ptr_array_index (trace->sources, i)));
}

ThrFilesDialog *
thr_files_dialog_new (ThrDocument *document)
{
  ThrFilesDialog *self = g_object_new (THR_TYPE_FILES_DIALOG, NULL);

  thr_follow (self, document, "trace-changed", list_files);
  list_files (self, document);
  return self;
}
