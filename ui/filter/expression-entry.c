/* Turns typed text into rules, and offers names on the way. */

#include "ui/filter/expression-entry.h"

#include "core/filter/expression/completion.h"
#include "ui/signals.h"
#include "ui/widgets/short-text.h"
#include "ui/widgets/widgets.h"

#include <glib/gi18n.h>

/* What hangs under the text being typed: names to choose from, or what is wrong. It never
 * takes the focus, so its owner passes the keys on.
 *
 * Signals:
 *   chosen ()  a name was clicked, and is now the selected one */

#define THR_TYPE_HINT_POPOVER (thr_hint_popover_get_type ())
G_DECLARE_FINAL_TYPE (ThrHintPopover, thr_hint_popover, THR, HINT_POPOVER, GtkPopover)

enum
{
  MAX_LIST_HEIGHT = 280,
  MAX_TEXT_BYTES = 400,
  MAX_WIDTH_CHARACTERS = 60,
  TEXT_INSET = 14, /* from the popover's edge to its text, as the style sheet has it */
};

struct _ThrHintPopover
{
  GtkPopover parent_instance;

  GtkWidget *scroller;
  GtkListBox *list;
  GtkWidget *message;
  int n_rows;
};

static guint chosen_signal;

G_DEFINE_FINAL_TYPE (ThrHintPopover, thr_hint_popover, GTK_TYPE_POPOVER)

static void
on_row_activated (ThrHintPopover *self, GtkListBoxRow *row)
{
  gtk_list_box_select_row (self->list, row);
  g_signal_emit (self, chosen_signal, 0);
}

static void
thr_hint_popover_class_init (ThrHintPopoverClass *class)
{
  chosen_signal = thr_signal_new (class, "chosen", 0);
}

static void
thr_hint_popover_init (ThrHintPopover *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  self->list = GTK_LIST_BOX (gtk_list_box_new ());
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->list), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Suggestions"), -1);
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (on_row_activated), self);
  self->scroller =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "hscrollbar-policy", GTK_POLICY_NEVER,
                    "propagate-natural-height", TRUE, "propagate-natural-width", TRUE, "max-content-height",
                    MAX_LIST_HEIGHT, NULL);
  self->message = thr_wrapping_label_new ("error");
  g_object_set (self->message, "max-width-chars", MAX_WIDTH_CHARACTERS, "accessible-role",
                GTK_ACCESSIBLE_ROLE_ALERT, NULL);

  gtk_box_append (GTK_BOX (box), self->scroller);
  gtk_box_append (GTK_BOX (box), self->message);
  g_object_set (self, "child", box, "autohide", FALSE, "has-arrow", FALSE, "position", GTK_POS_BOTTOM,
                "halign", GTK_ALIGN_START, "can-focus", FALSE, NULL);
  gtk_popover_set_offset (GTK_POPOVER (self), -TEXT_INSET, 2);
  gtk_widget_add_css_class (GTK_WIDGET (self), "hints");
}

static ThrHintPopover *
hint_popover_new (void)
{
  return g_object_new (THR_TYPE_HINT_POPOVER, NULL);
}

static GtkWidget *
create_label (const char *text)
{
  g_autofree char *shown = thr_short_text_new (text != NULL ? text : "", MAX_TEXT_BYTES);

  return g_object_new (GTK_TYPE_LABEL, "label", shown, "xalign", 0.0f, "ellipsize", PANGO_ELLIPSIZE_END,
                       "max-width-chars", MAX_WIDTH_CHARACTERS, NULL);
}

static GtkWidget *
create_row (const ThrSuggestion *suggestion)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 24);
  GtkWidget *name = create_label (suggestion->name);
  GtkWidget *note = create_label (suggestion->note);

  gtk_widget_set_hexpand (name, TRUE);
  gtk_widget_add_css_class (note, "dim-label");
  gtk_box_append (GTK_BOX (box), name);
  gtk_box_append (GTK_BOX (box), note);
  return g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "focusable", FALSE, "focus-on-click", FALSE,
                       NULL);
}

static void
show (ThrHintPopover *self, GtkWidget *content, const GdkRectangle *place)
{
  gtk_widget_set_visible (self->scroller, content == self->scroller);
  gtk_widget_set_visible (self->message, content == self->message);
  gtk_popover_set_pointing_to (GTK_POPOVER (self), place);
  gtk_popover_popup (GTK_POPOVER (self));
}

/* These show it under @place of its parent. @suggestions are ThrSuggestion, and none is selected. */
static void
hint_popover_suggest (ThrHintPopover *self, const GArray *suggestions, const GdkRectangle *place)
{
  for (; self->n_rows > 0; self->n_rows--)
    gtk_list_box_remove (self->list, GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, 0)));
  for (; self->n_rows < (int) suggestions->len; self->n_rows++)
    gtk_list_box_append (self->list, create_row (&g_array_index (suggestions, ThrSuggestion, self->n_rows)));

  /* A scroll bar's least length would leave a gap under a short list. */
  gtk_scrolled_window_set_policy (GTK_SCROLLED_WINDOW (self->scroller), GTK_POLICY_NEVER,
                                  self->n_rows > 2 ? GTK_POLICY_AUTOMATIC : GTK_POLICY_NEVER);
  gtk_adjustment_set_value (gtk_list_box_get_adjustment (self->list), 0);
  show (self, self->scroller, place);
}

static void
hint_popover_complain (ThrHintPopover *self, const char *message, const GdkRectangle *place)
{
  g_autofree char *shown = thr_short_text_new (message, MAX_TEXT_BYTES);

  gtk_label_set_text (GTK_LABEL (self->message), shown);
  show (self, self->message, place);
}

/* The position of the selected suggestion, or -1. */
static int
hint_popover_get_selected (ThrHintPopover *self)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);

  return row != NULL ? gtk_list_box_row_get_index (row) : -1;
}

/* Selects the next one if @step is 1, and the previous if it is -1, going round. */
static void
hint_popover_move (ThrHintPopover *self, int step)
{
  int selected = hint_popover_get_selected (self);
  int next = selected < 0 && step < 0 ? self->n_rows - 1 : (selected + step + self->n_rows) % self->n_rows;
  GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->list, next);
  graphene_rect_t bounds;

  gtk_list_box_select_row (self->list, row);
  if (gtk_widget_compute_bounds (GTK_WIDGET (row), GTK_WIDGET (self->list), &bounds))
    gtk_adjustment_clamp_page (gtk_list_box_get_adjustment (self->list), bounds.origin.y,
                               bounds.origin.y + bounds.size.height);
}

/* In characters. The chips get the room while nothing is being typed. */
#define EMPTY_WIDTH 12
#define TYPING_WIDTH 28

struct _ThrExpressionEntry
{
  GtkWidget parent_instance;

  GtkEditable *entry;
  GtkCheckButton *in_list;
  ThrHintPopover *hints;

  ThrDocument *document;
  ThrRule *edited;           /* or NULL for a new rule */
  ThrCompletion *completion; /* while its suggestions are shown */
  gboolean awaits_fields;    /* Enter came before the field names */
  guint suggest_source;
};

static guint added_signal, done_signal;

G_DEFINE_FINAL_TYPE (ThrExpressionEntry, thr_expression_entry, GTK_TYPE_WIDGET)

static const ThrFieldCatalog *
get_catalog (ThrExpressionEntry *self)
{
  return thr_document_get_fields (self->document);
}

static GtkText *
get_text_widget (ThrExpressionEntry *self)
{
  return GTK_TEXT (gtk_editable_get_delegate (self->entry));
}

static int
count_characters (ThrExpressionEntry *self, gsize n_bytes)
{
  return (int) g_utf8_strlen (gtk_editable_get_text (self->entry), (gssize) n_bytes);
}

/* The column of the entry at byte @offset of its text. */
static GdkRectangle
locate (ThrExpressionEntry *self, gsize offset)
{
  GtkWidget *text = GTK_WIDGET (get_text_widget (self));
  graphene_rect_t cursor;
  graphene_point_t point;

  gtk_text_compute_cursor_extents (GTK_TEXT (text), count_characters (self, offset), &cursor, NULL);
  cursor.origin.x = CLAMP (cursor.origin.x, 0, gtk_widget_get_width (text));
  if (!gtk_widget_compute_point (text, GTK_WIDGET (self), &cursor.origin, &point))
    point.x = 0;
  return (GdkRectangle){ (int) point.x, 0, 1, gtk_widget_get_height (GTK_WIDGET (self)) };
}

static void
hide_hints (ThrExpressionEntry *self)
{
  g_clear_handle_id (&self->suggest_source, g_source_remove);
  g_clear_pointer (&self->completion, thr_completion_free);
  gtk_popover_popdown (GTK_POPOVER (self->hints));
}

static gboolean
has_focus (ThrExpressionEntry *self)
{
  return gtk_widget_is_focus (GTK_WIDGET (get_text_widget (self)));
}

/* Whether the only suggestion is what the user has typed already. */
static gboolean
is_needless (const ThrCompletion *completion, const char *text)
{
  const GArray *suggestions = completion->suggestions;

  return suggestions->len == 1 && !completion->is_event
         && thr_text_equal (thr_text_from_string (g_array_index (suggestions, ThrSuggestion, 0).name),
                            (ThrText){ text + completion->start, completion->end - completion->start });
}

static void
suggest (ThrExpressionEntry *self)
{
  const char *text = gtk_editable_get_text (self->entry);
  gsize cursor = g_utf8_offset_to_pointer (text, gtk_editable_get_position (self->entry)) - text;
  g_autoptr (ThrCompletion) completion = NULL;
  GdkRectangle place;

  if (has_focus (self) && get_catalog (self) != NULL)
    completion =
        thr_completion_new (text, cursor, thr_document_get_trace (self->document), get_catalog (self));
  if (completion == NULL || completion->suggestions->len == 0 || is_needless (completion, text))
    {
      hide_hints (self);
      return;
    }

  place = locate (self, completion->start);
  hint_popover_suggest (self->hints, completion->suggestions, &place);
  g_clear_handle_id (&self->suggest_source, g_source_remove);
  g_clear_pointer (&self->completion, thr_completion_free);
  self->completion = g_steal_pointer (&completion);
}

static gboolean
on_suggest_due (gpointer data)
{
  ThrExpressionEntry *self = data;

  self->suggest_source = 0;
  suggest (self);
  return G_SOURCE_REMOVE;
}

/* Later, because the cursor moves only after the text has changed. */
static void
queue_suggest (ThrExpressionEntry *self)
{
  if (self->suggest_source == 0)
    self->suggest_source = g_idle_add_full (G_PRIORITY_HIGH, on_suggest_due, self, NULL);
}

static void
accept_suggestion (ThrExpressionEntry *self)
{
  g_autoptr (ThrCompletion) completion = g_steal_pointer (&self->completion);
  guint chosen = MAX (hint_popover_get_selected (self->hints), 0);
  g_autofree char *word = NULL;
  gboolean is_last;
  int position;

  if (completion == NULL)
    return;

  is_last = gtk_editable_get_text (self->entry)[completion->end] == '\0';
  word = g_strconcat (g_array_index (completion->suggestions, ThrSuggestion, chosen).name,
                      is_last && completion->is_event ? ":" : "", is_last ? " " : "", NULL);
  position = count_characters (self, completion->start);
  gtk_editable_delete_text (self->entry, position, count_characters (self, completion->end));
  gtk_editable_insert_text (self->entry, word, -1, &position);
  gtk_editable_set_position (self->entry, position);
  if (!is_last)
    hide_hints (self);
}

/* With NULL, takes the marks away. */
static void
mark_fault (ThrExpressionEntry *self, const ThrFault *fault)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  if (fault != NULL)
    {
      PangoAttribute *marks[] = { pango_attr_underline_new (PANGO_UNDERLINE_ERROR),
                                  pango_attr_weight_new (PANGO_WEIGHT_BOLD) };

      for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
        {
          marks[i]->start_index = fault->start;
          marks[i]->end_index = fault->end;
          pango_attr_list_insert (attributes, marks[i]);
        }
    }

  g_object_set (self->entry, "attributes", attributes, "secondary-icon-name",
                fault != NULL ? "dialog-error-symbolic" : NULL, NULL);
  (fault != NULL ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (GTK_WIDGET (self->entry),
                                                                            "error");
  gtk_accessible_update_state (GTK_ACCESSIBLE (self->entry), GTK_ACCESSIBLE_STATE_INVALID,
                               fault != NULL ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE,
                               -1);
}

static void
show_fault (ThrExpressionEntry *self, const ThrFault *fault)
{
  GdkRectangle place;

  gtk_entry_grab_focus_without_selecting (GTK_ENTRY (self->entry));
  gtk_editable_set_position (self->entry, count_characters (self, fault->end));
  hide_hints (self);
  mark_fault (self, fault);
  place = locate (self, fault->start);
  hint_popover_complain (self->hints, fault->message, &place);
}

static void
start_over (ThrExpressionEntry *self, ThrRule *edited, const char *text)
{
  g_autoptr (ThrRule) previous = self->edited;

  self->edited = edited != NULL ? thr_rule_ref (edited) : NULL;
  gtk_check_button_set_active (self->in_list, edited == NULL || (edited->mask & THR_VISIBLE_TEXT));
  gtk_widget_set_visible (GTK_WIDGET (self->in_list), edited != NULL);
  gtk_editable_set_text (self->entry, text);
  gtk_editable_set_position (self->entry, -1);
  hide_hints (self);
}

/* The rule that @text replaces: the one being edited, else one that says the same, else NULL. */
static const ThrRule *
find_old_rule (ThrExpressionEntry *self, const char *text)
{
  const ThrFilter *filter = thr_document_get_filter (self->document);

  for (guint i = 0; i < filter->n_rules; i++)
    {
      const ThrRule *rule = filter->rules[i];

      if (self->edited != NULL
              ? rule == self->edited
              : rule->expression != NULL && g_str_equal (thr_expression_get_text (rule->expression), text))
        return rule;
    }
  return NULL;
}

static void
apply (ThrExpressionEntry *self)
{
  const char *text = gtk_editable_get_text (self->entry);
  const ThrRule *old_rule = find_old_rule (self, text);
  guint8 mask = gtk_check_button_get_active (self->in_list) ? THR_VISIBLE_ALL : THR_VISIBLE_TICK;
  g_autoptr (ThrExpression) expression = NULL;
  g_autoptr (ThrRule) rule = NULL;

  if (thr_text_trim (thr_text_from_string (text)).length == 0)
    return;
  self->awaits_fields = get_catalog (self) == NULL;
  if (self->awaits_fields)
    return;

  /* The same text keeps the results that it has. */
  if (old_rule != NULL && g_str_equal (thr_expression_get_text (old_rule->expression), text))
    expression = thr_expression_ref (old_rule->expression);
  else
    expression = thr_expression_new (text, thr_document_get_trace (self->document), get_catalog (self));

  if (thr_expression_get_faults (expression)->len > 0)
    {
      show_fault (self, &g_array_index (thr_expression_get_faults (expression), ThrFault, 0));
      return;
    }

  rule = thr_rule_new_expression (mask, expression);
  thr_document_replace_rule (self->document, old_rule, rule);
  start_over (self, NULL, "");
  if (old_rule == NULL)
    g_signal_emit (self, added_signal, 0, rule);
}

static void
on_changed (ThrExpressionEntry *self)
{
  gboolean has_text = gtk_editable_get_text (self->entry)[0] != '\0';

  self->awaits_fields = FALSE;
  gtk_editable_set_width_chars (self->entry, has_text ? TYPING_WIDTH : EMPTY_WIDTH);
  g_clear_pointer (&self->completion, thr_completion_free);
  mark_fault (self, NULL);
  if (has_text)
    queue_suggest (self);
  else
    hide_hints (self);
}

static void
on_cursor_moved (ThrExpressionEntry *self)
{
  if (self->completion != NULL)
    hide_hints (self);
}

static void
on_fields_ready (ThrExpressionEntry *self)
{
  if (self->awaits_fields)
    apply (self);
  else if (self->edited == NULL && gtk_editable_get_text (self->entry)[0] != '\0')
    queue_suggest (self);
}

/* The hints go first, then the text, then the focus. */
static void
back_out (ThrExpressionEntry *self)
{
  if (gtk_widget_get_visible (GTK_WIDGET (self->hints)))
    hide_hints (self);
  else if (self->edited != NULL || gtk_editable_get_text (self->entry)[0] != '\0')
    start_over (self, NULL, "");
  else
    g_signal_emit (self, done_signal, 0);
}

static gboolean
on_key_pressed (ThrExpressionEntry *self, guint key, guint code, GdkModifierType modifiers)
{
  gboolean is_suggesting = self->completion != NULL;
  gboolean is_enter = key == GDK_KEY_Return || key == GDK_KEY_KP_Enter;

  if (modifiers & gtk_accelerator_get_default_mod_mask ())
    return FALSE;

  if (key == GDK_KEY_Escape)
    back_out (self);
  else if (is_suggesting && (key == GDK_KEY_Down || key == GDK_KEY_Up))
    hint_popover_move (self->hints, key == GDK_KEY_Down ? 1 : -1);
  else if (is_suggesting
           && (key == GDK_KEY_Tab || (is_enter && hint_popover_get_selected (self->hints) >= 0)))
    accept_suggestion (self);
  else if (key == GDK_KEY_Down)
    suggest (self);
  else if (is_enter && !has_focus (self))
    apply (self);
  else
    return FALSE;
  return TRUE;
}

static void
on_filter_changed (ThrExpressionEntry *self)
{
  gboolean has_chips = thr_document_get_filter (self->document)->n_rules > 0;

  /* The entry asks for the width of its placeholder, which chips need more. */
  gtk_entry_set_placeholder_text (GTK_ENTRY (self->entry),
                                  has_chips ? _ ("Filter expression")
                                            : _ ("Filter, such as sched_switch: next_prio < 100"));

  /* An edit ends with its rule, whether that was removed or undone. */
  if (self->edited != NULL && find_old_rule (self, "") == NULL)
    start_over (self, NULL, "");
}

static void
forget_trace (ThrExpressionEntry *self)
{
  self->awaits_fields = FALSE;
  hide_hints (self);
}

/* Starts the work on the field names, so that they are there for the first word. */
static void
on_focus_entered (ThrExpressionEntry *self)
{
  get_catalog (self);
}

static void
on_focus_left (ThrExpressionEntry *self)
{
  if (self->hints != NULL)
    hide_hints (self);
}

static gboolean
thr_expression_entry_grab_focus (GtkWidget *widget)
{
  return gtk_entry_grab_focus_without_selecting (GTK_ENTRY (THR_EXPRESSION_ENTRY (widget)->entry));
}

static void
thr_expression_entry_dispose (GObject *object)
{
  ThrExpressionEntry *self = THR_EXPRESSION_ENTRY (object);
  GtkWidget *child;

  self->hints = NULL;
  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self))) != NULL)
    gtk_widget_unparent (child);
  g_clear_handle_id (&self->suggest_source, g_source_remove);
  g_clear_pointer (&self->completion, thr_completion_free);
  g_clear_pointer (&self->edited, thr_rule_unref);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (thr_expression_entry_parent_class)->dispose (object);
}

static void
thr_expression_entry_class_init (ThrExpressionEntryClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_expression_entry_dispose;
  widget_class->focus = thr_widget_focus_children;
  widget_class->grab_focus = thr_expression_entry_grab_focus;
  added_signal = thr_signal_new (class, "added", 1, G_TYPE_POINTER);
  done_signal = thr_signal_new (class, "done", 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/thresher/Thresher/filter/expression-entry.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrExpressionEntry, entry);
  gtk_widget_class_bind_template_child (widget_class, ThrExpressionEntry, in_list);
  gtk_widget_class_bind_template_callback (widget_class, apply);
  gtk_widget_class_bind_template_callback (widget_class, on_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_cursor_moved);
  gtk_widget_class_bind_template_callback (widget_class, on_focus_entered);
  gtk_widget_class_bind_template_callback (widget_class, on_focus_left);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
}

static void
thr_expression_entry_init (ThrExpressionEntry *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->hints = hint_popover_new ();
  gtk_widget_set_parent (GTK_WIDGET (self->hints), GTK_WIDGET (self));
  g_signal_connect_swapped (self->hints, "chosen", G_CALLBACK (accept_suggestion), self);
}

ThrExpressionEntry *
thr_expression_entry_new (ThrDocument *document)
{
  ThrExpressionEntry *self = g_object_new (THR_TYPE_EXPRESSION_ENTRY, NULL);

  self->document = g_object_ref (document);
  thr_follow (self, document, "filter-changed", on_filter_changed);
  thr_follow (self, document, "fields-ready", on_fields_ready);
  thr_follow (self, document, "trace-changing", forget_trace);
  on_filter_changed (self);
  return self;
}

void
thr_expression_entry_edit (ThrExpressionEntry *self, ThrRule *rule)
{
  g_autofree char *text = g_utf8_make_valid (thr_expression_get_text (rule->expression), -1);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  start_over (self, rule, text);
}

void
thr_expression_entry_submit (ThrExpressionEntry *self, const char *text)
{
  start_over (self, NULL, text);
  apply (self);
}
