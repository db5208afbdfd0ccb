/* Two entries for the ends of a time rule, and switches for where it acts. */

#include "ui/filter/time-dialog.h"

#include "core/filter/rule.h"
#include "ui/signals.h"

#include <glib/gi18n.h>

struct _ThrTimeDialog
{
  AdwWindow parent_instance;

  GtkEditable *from, *to;
  GtkSwitch *list, *graph;
  GtkLabel *status;
  GtkWidget *apply;

  ThrDocument *document;
  ThrRule *rule;
  guint position; /* of the rule, while the trace is being swapped */
};

G_DEFINE_FINAL_TYPE (ThrTimeDialog, thr_time_dialog, ADW_TYPE_WINDOW)

static ThrTimeUnit
get_unit (ThrTimeDialog *self)
{
  return thr_document_get_trace (self->document)->time_unit;
}

/* An empty entry leaves its end open. */
static gboolean
read_time (ThrTimeDialog *self, GtkEditable *entry, ThrTime open_end, ThrTime *time)
{
  ThrText text = thr_text_trim (thr_text_from_string (gtk_editable_get_text (entry)));

  *time = open_end;
  return text.length == 0 || thr_time_parse (get_unit (self), text, time);
}

static void
write_time (ThrTimeDialog *self, GtkEditable *entry, ThrTime time)
{
  g_autofree char *text =
      time > 0 && time <= THR_TIME_MAX ? thr_time_format (get_unit (self), time) : g_strdup ("");

  gtk_editable_set_text (entry, text);
}

/* Returns what is wrong, or NULL. */
static const char *
read_range (ThrTimeDialog *self, ThrTime *from, ThrTime *to)
{
  if (!read_time (self, self->from, G_MININT64, from) || !read_time (self, self->to, G_MAXINT64, to))
    return get_unit (self) == THR_UNIT_TICKS ? _ ("Give a whole number, as the list shows it.")
                                             : _ ("Give seconds as the list shows them, such as 11.277.");
  return *from < *to ? NULL : _ ("The end must be after the start.");
}

static void
on_changed (ThrTimeDialog *self)
{
  ThrTime from, to;
  const char *problem = read_range (self, &from, &to);
  const char *hint = get_unit (self) == THR_UNIT_TICKS
                         ? _ ("In ticks. Leave an end empty to keep it open.")
                         : _ ("In seconds. Leave an end empty to keep it open.");

  gtk_label_set_text (self->status, problem != NULL ? problem : hint);
  gtk_widget_set_css_classes (GTK_WIDGET (self->status),
                              (const char *[]){ "caption", problem != NULL ? "error" : "dim-label", NULL });
  gtk_widget_set_sensitive (self->apply, problem == NULL);
}

static const ThrRule *
find_old_rule (ThrTimeDialog *self)
{
  const ThrFilter *filter = thr_document_get_filter (self->document);

  for (guint i = 0; i < filter->n_rules; i++)
    if (filter->rules[i] == self->rule)
      return self->rule;
  return NULL;
}

static void
note_position (ThrTimeDialog *self)
{
  const ThrFilter *filter = thr_document_get_filter (self->document);

  for (self->position = 0; self->position < filter->n_rules && filter->rules[self->position] != self->rule;)
    self->position++;
}

/* The new trace has rules of its own, in the same order. */
static void
follow_rule (ThrTimeDialog *self)
{
  const ThrFilter *filter = thr_document_get_filter (self->document);

  if (self->position >= filter->n_rules || filter->rules[self->position]->kind != THR_RULE_TIME)
    return;
  thr_rule_unref (self->rule);
  self->rule = thr_rule_ref (filter->rules[self->position]);
}

/* One that is as it was leaves its bits as they were, which may be only some of them. */
static guint8
read_switch (ThrTimeDialog *self, GtkSwitch *widget, guint8 bits)
{
  if (!gtk_switch_get_active (widget))
    return 0;
  return self->rule->mask & bits ? self->rule->mask & bits : bits;
}

static void
on_apply (ThrTimeDialog *self)
{
  g_autoptr (ThrRule) rule = NULL;
  ThrTime from, to;

  if (read_range (self, &from, &to) != NULL)
    return;

  rule = thr_rule_new_time_range (read_switch (self, self->list, THR_VISIBLE_TEXT)
                                      | read_switch (self, self->graph, THR_VISIBLE_TICK),
                                  from, to);
  thr_document_replace_rule (self->document, find_old_rule (self), rule);
  gtk_window_destroy (GTK_WINDOW (self));
}

static void
thr_time_dialog_finalize (GObject *object)
{
  ThrTimeDialog *self = THR_TIME_DIALOG (object);

  thr_rule_unref (self->rule);
  g_object_unref (self->document);

  G_OBJECT_CLASS (thr_time_dialog_parent_class)->finalize (object);
}

static void
thr_time_dialog_class_init (ThrTimeDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_time_dialog_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/filter/time-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrTimeDialog, from);
  gtk_widget_class_bind_template_child (widget_class, ThrTimeDialog, to);
  gtk_widget_class_bind_template_child (widget_class, ThrTimeDialog, list);
  gtk_widget_class_bind_template_child (widget_class, ThrTimeDialog, graph);
  gtk_widget_class_bind_template_child (widget_class, ThrTimeDialog, status);
  gtk_widget_class_bind_template_child (widget_class, ThrTimeDialog, apply);
  gtk_widget_class_bind_template_callback (widget_class, on_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_apply);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
thr_time_dialog_init (ThrTimeDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

ThrTimeDialog *
thr_time_dialog_new (ThrDocument *document, ThrRule *rule)
{
  ThrTimeDialog *self = g_object_new (THR_TYPE_TIME_DIALOG, NULL);

  self->document = g_object_ref (document);
  self->rule = thr_rule_ref (rule);
  thr_follow (self, document, "trace-changing", note_position);
  thr_follow (self, document, "trace-changed", follow_rule);
  write_time (self, self->from, rule->from);
  write_time (self, self->to, rule->to);
  gtk_switch_set_active (self->list, (rule->mask & THR_VISIBLE_TEXT) != 0);
  gtk_switch_set_active (self->graph, (rule->mask & THR_VISIBLE_TICK) != 0);
  on_changed (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->from));
  return self;
}
