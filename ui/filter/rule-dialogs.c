/* The dialogs that edit a rule: a list of check boxes, or two entries for the ends of a time rule. */

#include "ui/filter/rule-dialogs.h"

#include "core/filter/rule.h"
#include "ui/filter/choice-list.h"
#include "ui/signals.h"

#include <glib/gi18n.h>

/* The "List" and "Graph" switches of a rule.
 *
 * Signals:
 *   edited ()  after the user has flipped one */

#define THR_TYPE_MASK_SWITCHES (thr_mask_switches_get_type ())
G_DECLARE_FINAL_TYPE (ThrMaskSwitches, thr_mask_switches, THR, MASK_SWITCHES, GtkBox)

struct _ThrMaskSwitches
{
  GtkBox parent_instance;

  GtkSwitch *list, *graph;
  GtkWidget *graph_box;

  guint8 mask;
};

static guint edited_signal;

G_DEFINE_FINAL_TYPE (ThrMaskSwitches, thr_mask_switches, GTK_TYPE_BOX)

static void
on_flipped (GtkSwitch *flipped, GParamSpec *property, ThrMaskSwitches *self)
{
  guint8 bits = flipped == self->list ? THR_VISIBLE_TEXT : THR_VISIBLE_TICK;

  if (gtk_switch_get_active (flipped) == ((self->mask & bits) != 0))
    return;

  self->mask = gtk_switch_get_active (flipped) ? self->mask | bits : self->mask & ~bits;
  g_signal_emit (self, edited_signal, 0);
}

/* An event rule always removes ticks, so it gets only the first switch. */
static void
mask_switches_set_kind (ThrMaskSwitches *self, ThrRuleKind kind)
{
  gtk_widget_set_visible (self->graph_box, kind != THR_RULE_EVENT);
}

/* ThrVisibleBits. Those of a switch that the user has not touched come back as they were set. */
static guint8
mask_switches_get_mask (ThrMaskSwitches *self)
{
  return self->mask;
}

static void
mask_switches_set_mask (ThrMaskSwitches *self, guint8 mask)
{
  self->mask = mask;
  gtk_switch_set_active (self->list, (mask & THR_VISIBLE_TEXT) != 0);
  gtk_switch_set_active (self->graph, (mask & THR_VISIBLE_TICK) != 0);
}

static void
thr_mask_switches_class_init (ThrMaskSwitchesClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  edited_signal = thr_signal_new (class, "edited", 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/thresher/Thresher/filter/mask-switches.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrMaskSwitches, list);
  gtk_widget_class_bind_template_child (widget_class, ThrMaskSwitches, graph);
  gtk_widget_class_bind_template_child (widget_class, ThrMaskSwitches, graph_box);
  gtk_widget_class_bind_template_callback (widget_class, on_flipped);
}

static void
thr_mask_switches_init (ThrMaskSwitches *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  mask_switches_set_mask (self, THR_VISIBLE_ALL);
}

/* Keeps a list of check boxes and one rule of the document in step. */

struct _ThrRuleDialog
{
  AdwWindow parent_instance;

  AdwWindowTitle *heading;
  GtkWidget *new_button, *event_note;
  GtkToggleButton *hide_button, *show_button, *involving_button, *ticked_only;
  ThrMaskSwitches *switches;
  GtkSearchEntry *search;
  GtkStack *stack;
  GtkScrolledWindow *scroller;

  ThrDocument *document;
  ThrRuleKind kind;
  ThrChoiceModel *model;
  ThrRule *rule;  /* the one in the filter, or NULL while nothing is ticked */
  guint position; /* where it is or last was, for finding it again after an undo */
  gboolean busy;  /* copying in one direction, which must not echo back */
};

static const struct
{
  const char *title, *search_hint;
} texts[] = {
  [THR_RULE_TASK] = { N_ ("Tasks"), N_ ("Search by name or PID") },
  [THR_RULE_EVENT] = { N_ ("Events"), N_ ("Search by name or system") },
  [THR_RULE_CPU] = { N_ ("CPUs"), N_ ("Search by number") },
  [THR_RULE_BUFFER] = { N_ ("Buffers"), N_ ("Search by name") },
};

G_DEFINE_FINAL_TYPE (ThrRuleDialog, thr_rule_dialog, ADW_TYPE_WINDOW)

static GtkToggleButton *
get_action_button (ThrRuleDialog *self, ThrRuleAction action)
{
  if (action == THR_RULE_INVOLVING)
    return self->involving_button;
  return action == THR_RULE_SHOW ? self->show_button : self->hide_button;
}

static ThrRuleAction
get_action (ThrRuleDialog *self)
{
  if (gtk_toggle_button_get_active (self->involving_button))
    return THR_RULE_INVOLVING;
  return gtk_toggle_button_get_active (self->show_button) ? THR_RULE_SHOW : THR_RULE_HIDE;
}

static void
update_heading (ThrRuleDialog *self)
{
  g_autofree char *subtitle = NULL;
  guint n_ticked, n_all;

  thr_choices_count (thr_choice_model_get_choices (self->model), &n_ticked, &n_all);
  subtitle =
      g_strdup_printf (ngettext ("%'u of %'u selected", "%'u of %'u selected", n_ticked), n_ticked, n_all);
  adw_window_title_set_subtitle (self->heading, subtitle);
  gtk_widget_set_sensitive (self->new_button, self->rule != NULL);
}

/* Returns FALSE if the rule is not in the filter. */
static gboolean
update_position (ThrRuleDialog *self)
{
  const ThrFilter *filter = thr_document_get_filter (self->document);

  for (guint i = 0; i < filter->n_rules; i++)
    if (filter->rules[i] == self->rule)
      {
        self->position = i;
        return TRUE;
      }
  return FALSE;
}

static void
on_edited (ThrRuleDialog *self)
{
  g_autoptr (GArray) ids = NULL;
  g_autoptr (ThrRule) old_rule = NULL;
  GPtrArray *absent;

  if (self->busy)
    return;

  ids = thr_choices_collect_ticked (thr_choice_model_get_choices (self->model));
  old_rule = g_steal_pointer (&self->rule);
  absent = old_rule != NULL ? old_rule->absent : NULL;
  if (ids->len > 0 || absent != NULL)
    self->rule = thr_rule_new_with_absent (self->kind, get_action (self),
                                           mask_switches_get_mask (self->switches), ids, absent);
  if (old_rule == NULL && self->rule == NULL)
    return;

  self->busy = TRUE;
  thr_document_replace_rule (self->document, old_rule, self->rule);
  self->busy = FALSE;
  update_position (self);
  update_heading (self);
}

static void
on_action_toggled (ThrRuleDialog *self, GtkToggleButton *button)
{
  if (gtk_toggle_button_get_active (button))
    on_edited (self);
}

static void
on_search_changed (ThrRuleDialog *self)
{
  /* First, since a list cannot scroll to rows that it has not laid out. */
  if (g_list_model_get_n_items (G_LIST_MODEL (self->model)) > 0)
    gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
  thr_choice_model_search (self->model, gtk_editable_get_text (GTK_EDITABLE (self->search)),
                           gtk_toggle_button_get_active (self->ticked_only));
  gtk_stack_set_visible_child_name (
      self->stack, g_list_model_get_n_items (G_LIST_MODEL (self->model)) > 0 ? "rows" : "none");
}

void
thr_rule_dialog_edit (ThrRuleDialog *self, guint position)
{
  const ThrFilter *filter = thr_document_get_filter (self->document);

  g_clear_pointer (&self->rule, thr_rule_unref);
  self->position = MIN (position, filter->n_rules);
  if (position < filter->n_rules && filter->rules[position]->kind == self->kind)
    {
      self->rule = thr_rule_ref (filter->rules[position]);
      self->busy = TRUE;
      gtk_toggle_button_set_active (get_action_button (self, self->rule->action), TRUE);
      self->busy = FALSE;
      mask_switches_set_mask (self->switches, self->rule->mask);
    }

  thr_choice_model_tick_rule (self->model, self->rule);
  if (gtk_toggle_button_get_active (self->ticked_only))
    on_search_changed (self);
  update_heading (self);
}

static void
on_filter_changed (ThrRuleDialog *self)
{
  if (!self->busy && !update_position (self))
    thr_rule_dialog_edit (self, self->position);
}

static void
list_choices (ThrRuleDialog *self)
{
  GtkWidget *list;

  g_clear_object (&self->model);
  self->model = thr_choice_model_new (thr_document_get_trace (self->document), self->kind);
  thr_follow (self, self->model, "edited", on_edited);

  list = thr_choice_list_new (self->model);
  gtk_accessible_update_property (GTK_ACCESSIBLE (list), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ (texts[self->kind].title), -1);
  gtk_scrolled_window_set_child (self->scroller, list);
}

/* Rules keep their order in the new trace, so it goes on with the one in the same position. */
static void
on_trace_changed (ThrRuleDialog *self)
{
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->scroller)) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->search));
  list_choices (self);
  thr_rule_dialog_edit (self, self->rule != NULL ? self->position : G_MAXUINT);
  on_search_changed (self);
}

static void
on_new_clicked (ThrRuleDialog *self)
{
  gtk_toggle_button_set_active (self->ticked_only, FALSE);
  mask_switches_set_mask (self->switches, THR_VISIBLE_ALL);
  thr_rule_dialog_edit (self, G_MAXUINT);
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
}

static void
on_all_clicked (ThrRuleDialog *self)
{
  thr_choice_model_tick_found (self->model, TRUE);
}

static void
on_none_clicked (ThrRuleDialog *self)
{
  thr_choice_model_tick_found (self->model, FALSE);
}

static void
thr_rule_dialog_dispose (GObject *object)
{
  ThrRuleDialog *self = THR_RULE_DIALOG (object);

  if (self->document != NULL)
    g_signal_handlers_disconnect_by_data (self->document, self);

  G_OBJECT_CLASS (thr_rule_dialog_parent_class)->dispose (object);

  g_clear_pointer (&self->rule, thr_rule_unref);
  g_clear_object (&self->model);
  g_clear_object (&self->document);
}

static void
thr_rule_dialog_class_init (ThrRuleDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_rule_dialog_dispose;

  g_type_ensure (THR_TYPE_MASK_SWITCHES);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/filter/rule-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrRuleDialog, heading);
  gtk_widget_class_bind_template_child (widget_class, ThrRuleDialog, new_button);
  gtk_widget_class_bind_template_child (widget_class, ThrRuleDialog, event_note);
  gtk_widget_class_bind_template_child (widget_class, ThrRuleDialog, hide_button);
  gtk_widget_class_bind_template_child (widget_class, ThrRuleDialog, show_button);
  gtk_widget_class_bind_template_child (widget_class, ThrRuleDialog, involving_button);
  gtk_widget_class_bind_template_child (widget_class, ThrRuleDialog, ticked_only);
  gtk_widget_class_bind_template_child (widget_class, ThrRuleDialog, switches);
  gtk_widget_class_bind_template_child (widget_class, ThrRuleDialog, search);
  gtk_widget_class_bind_template_child (widget_class, ThrRuleDialog, stack);
  gtk_widget_class_bind_template_child (widget_class, ThrRuleDialog, scroller);
  gtk_widget_class_bind_template_callback (widget_class, on_edited);
  gtk_widget_class_bind_template_callback (widget_class, on_action_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_new_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_all_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_none_clicked);
  gtk_widget_class_bind_template_callback (widget_class, gtk_window_close);

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_w, GDK_CONTROL_MASK, "window.close", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, GDK_CONTROL_MASK, "win.undo", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, GDK_CONTROL_MASK | GDK_SHIFT_MASK, "win.redo",
                                       NULL);
}

static void
thr_rule_dialog_init (ThrRuleDialog *self)
{
  self->busy = TRUE;
  gtk_widget_init_template (GTK_WIDGET (self));
  self->busy = FALSE;
}

ThrRuleDialog *
thr_rule_dialog_new (ThrDocument *document, ThrRuleKind kind)
{
  ThrRuleDialog *self = g_object_new (THR_TYPE_RULE_DIALOG, "title", _ (texts[kind].title), NULL);

  self->document = g_object_ref (document);
  self->kind = kind;
  list_choices (self);
  g_signal_connect_swapped (document, "trace-changed", G_CALLBACK (on_trace_changed), self);
  g_signal_connect_swapped (document, "filter-changed", G_CALLBACK (on_filter_changed), self);

  gtk_widget_set_visible (GTK_WIDGET (self->involving_button), kind == THR_RULE_TASK);
  gtk_widget_set_visible (self->event_note, kind == THR_RULE_EVENT);
  mask_switches_set_kind (self->switches, kind);
  g_object_set (self->search, "placeholder-text", _ (texts[kind].search_hint), NULL);

  thr_rule_dialog_edit (self, G_MAXUINT);
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
  return self;
}

struct _ThrTimeDialog
{
  AdwWindow parent_instance;

  GtkEditable *from, *to;
  ThrMaskSwitches *switches;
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

static void
on_apply (ThrTimeDialog *self)
{
  g_autoptr (ThrRule) rule = NULL;
  ThrTime from, to;

  if (read_range (self, &from, &to) != NULL)
    return;

  rule = thr_rule_new_time_range (mask_switches_get_mask (self->switches), from, to);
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

  g_type_ensure (THR_TYPE_MASK_SWITCHES);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/filter/time-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrTimeDialog, from);
  gtk_widget_class_bind_template_child (widget_class, ThrTimeDialog, to);
  gtk_widget_class_bind_template_child (widget_class, ThrTimeDialog, switches);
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
  mask_switches_set_mask (self->switches, rule->mask);
  on_changed (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->from));
  return self;
}
