/* A title, a bar that polls a job, and Cancel. */

#include "ui/widgets/progress-view.h"

#include "ui/widgets/widgets.h"

#define POLL_INTERVAL_MS 100

struct _ThrProgressView
{
  GtkBox parent_instance;

  GtkLabel *title;
  GtkProgressBar *bar;
  GtkWidget *cancel_button;

  ThrFractionFunc get_fraction;
  gpointer data;
  guint poll_source; /* while it is mapped */
};

enum
{
  PROP_ACTION_NAME = 1,
};

G_DEFINE_FINAL_TYPE (ThrProgressView, thr_progress_view, GTK_TYPE_BOX)

static gboolean
on_poll (gpointer data)
{
  ThrProgressView *self = data;
  double fraction = self->get_fraction != NULL ? self->get_fraction (self->data) : 0;

  if (fraction > 0)
    gtk_progress_bar_set_fraction (self->bar, fraction);
  else
    gtk_progress_bar_pulse (self->bar);
  return G_SOURCE_CONTINUE;
}

void
thr_progress_view_start (ThrProgressView *self,
                         const char *title,
                         ThrFractionFunc get_fraction,
                         gpointer data)
{
  self->get_fraction = get_fraction;
  self->data = data;
  gtk_label_set_text (self->title, title);
  gtk_progress_bar_set_fraction (self->bar, 0);
}

void
thr_progress_view_stop (ThrProgressView *self)
{
  self->get_fraction = NULL;
  self->data = NULL;
}

static void
thr_progress_view_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (thr_progress_view_parent_class)->map (widget);
  THR_PROGRESS_VIEW (widget)->poll_source = g_timeout_add (POLL_INTERVAL_MS, on_poll, widget);
}

static void
thr_progress_view_unmap (GtkWidget *widget)
{
  g_clear_handle_id (&THR_PROGRESS_VIEW (widget)->poll_source, g_source_remove);
  GTK_WIDGET_CLASS (thr_progress_view_parent_class)->unmap (widget);
}

static gboolean
thr_progress_view_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (THR_PROGRESS_VIEW (widget)->cancel_button);
}

static void
thr_progress_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *property)
{
  gtk_actionable_set_action_name (GTK_ACTIONABLE (THR_PROGRESS_VIEW (object)->cancel_button),
                                  g_value_get_string (value));
}

static void
thr_progress_view_class_init (ThrProgressViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->set_property = thr_progress_view_set_property;
  g_object_class_install_property (
      G_OBJECT_CLASS (class), PROP_ACTION_NAME,
      g_param_spec_string ("action-name", NULL, NULL, NULL, G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));

  widget_class->map = thr_progress_view_map;
  widget_class->unmap = thr_progress_view_unmap;
  widget_class->focus = thr_widget_focus_children;
  widget_class->grab_focus = thr_progress_view_grab_focus;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/thresher/Thresher/widgets/progress-view.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrProgressView, title);
  gtk_widget_class_bind_template_child (widget_class, ThrProgressView, bar);
  gtk_widget_class_bind_template_child (widget_class, ThrProgressView, cancel_button);
}

static void
thr_progress_view_init (ThrProgressView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
