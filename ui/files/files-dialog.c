/* Lists a ThrFileGroup for each file. */

#include "ui/files/files-dialog.h"

#include "ui/files/file-group.h"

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

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/files/files-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrFilesDialog, groups);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
thr_files_dialog_init (ThrFilesDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

ThrFilesDialog *
thr_files_dialog_new (const ThrTrace *trace, guint n_files)
{
  ThrFilesDialog *self = g_object_new (THR_TYPE_FILES_DIALOG, NULL);

  for (guint i = 0; i < n_files; i++)
    gtk_box_append (self->groups, thr_file_group_new (trace, g_ptr_array_index (trace->sources, i)));
  return self;
}
