/* Keeps a list of check boxes and one rule of the document in step. */

#include "ui/filter/rule-dialog.h"

#include "ui/filter/choice-list.h"
#include "ui/filter/mask-switches.h"

#include <glib/gi18n.h>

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
                                           thr_mask_switches_get_mask (self->switches), ids, absent);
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
      thr_mask_switches_set_mask (self->switches, self->rule->mask);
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
on_new_clicked (ThrRuleDialog *self)
{
  gtk_toggle_button_set_active (self->ticked_only, FALSE);
  thr_mask_switches_set_mask (self->switches, THR_VISIBLE_ALL);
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
  GtkWidget *list;

  self->document = g_object_ref (document);
  self->kind = kind;
  self->model = thr_choice_model_new (thr_document_get_trace (document), kind);
  g_signal_connect_object (self->model, "edited", G_CALLBACK (on_edited), self, G_CONNECT_SWAPPED);
  g_signal_connect_swapped (document, "filter-changed", G_CALLBACK (on_filter_changed), self);

  list = thr_choice_list_new (self->model);
  gtk_accessible_update_property (GTK_ACCESSIBLE (list), GTK_ACCESSIBLE_PROPERTY_LABEL, _ (texts[kind].title),
                                  -1);
  gtk_scrolled_window_set_child (self->scroller, list);
  gtk_widget_set_visible (GTK_WIDGET (self->involving_button), kind == THR_RULE_TASK);
  gtk_widget_set_visible (self->event_note, kind == THR_RULE_EVENT);
  thr_mask_switches_set_kind (self->switches, kind);
  g_object_set (self->search, "placeholder-text", _ (texts[kind].search_hint), NULL);

  thr_rule_dialog_edit (self, G_MAXUINT);
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
  return self;
}
