/* Shows the rules of a document, and how much they leave. */

#include "ui/filter/filter-bar.h"

#include "core/filter/rule-text.h"
#include "ui/signals.h"
#include "ui/widgets/short-text.h"

#include <glib/gi18n.h>

/* A layout for two children: side by side while the first gets its natural width, and the rest
 * is enough for the second; otherwise the first has a line of its own, above the second. */

typedef struct
{
  int minimum, natural;
} Size;

static Size
measure_child (GtkWidget *child, GtkOrientation orientation)
{
  Size size;

  gtk_widget_measure (child, orientation, -1, &size.minimum, &size.natural, NULL, NULL);
  return size;
}

static gboolean
spills (GtkWidget *widget, int width)
{
  GtkWidget *first = gtk_widget_get_first_child (widget), *second = gtk_widget_get_last_child (widget);

  return width >= 0 && gtk_widget_get_visible (first)
         && measure_child (first, GTK_ORIENTATION_HORIZONTAL).natural
                    + measure_child (second, GTK_ORIENTATION_HORIZONTAL).minimum
                > width;
}

static GtkSizeRequestMode
get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
measure (GtkWidget *widget,
         GtkOrientation orientation,
         int for_size,
         int *minimum,
         int *natural,
         int *minimum_baseline,
         int *natural_baseline)
{
  Size first = measure_child (gtk_widget_get_first_child (widget), orientation);
  Size second = measure_child (gtk_widget_get_last_child (widget), orientation);

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      *minimum = MAX (first.minimum, second.minimum);
      *natural = first.natural + second.natural;
      return;
    }

  *minimum = spills (widget, for_size) ? first.natural + second.natural : MAX (first.natural, second.natural);
  *natural = *minimum;
}

static void
allocate (GtkWidget *widget, int width, int height, int baseline)
{
  GtkWidget *first = gtk_widget_get_first_child (widget), *second = gtk_widget_get_last_child (widget);
  GtkAllocation first_box = { 0, 0, width, height }, second_box = first_box;

  if (spills (widget, width))
    {
      first_box.height = second_box.y = measure_child (first, GTK_ORIENTATION_VERTICAL).natural;
      second_box.height -= first_box.height;
    }
  else
    {
      first_box.width = measure_child (first, GTK_ORIENTATION_HORIZONTAL).natural;
      second_box.width -= first_box.width;
      if (gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL)
        first_box.x = second_box.width;
      else
        second_box.x = first_box.width;
    }

  if (gtk_widget_should_layout (first))
    gtk_widget_size_allocate (first, &first_box, -1);
  gtk_widget_size_allocate (second, &second_box, -1);
}

static GtkLayoutManager *
spill_layout_new (void)
{
  return gtk_custom_layout_new (get_request_mode, measure, allocate);
}

/* A rule as a small label that can be edited and removed. */

#define MAX_WIDTH_CHARACTERS 48
#define MAX_TEXT_BYTES 600

static void
set_up_button (GtkWidget *button, const char *action, guint position, const char *description)
{
  gtk_button_set_has_frame (GTK_BUTTON (button), FALSE);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "u", position);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  gtk_widget_set_focus_on_click (button, FALSE);
  gtk_widget_set_tooltip_text (button, description);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, description, -1);
}

static GtkWidget *
create_labels (const char *what, const char *where)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  GtkWidget *title = gtk_label_new (what);
  GtkWidget *note = gtk_label_new (where);

  /* A short title keeps its whole width, however crowded the bar is. */
  if (g_utf8_strlen (what, -1) > MAX_WIDTH_CHARACTERS)
    g_object_set (title, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", MAX_WIDTH_CHARACTERS,
                  "max-width-chars", MAX_WIDTH_CHARACTERS, NULL);
  gtk_widget_add_css_class (title, "what");
  gtk_widget_add_css_class (note, "where");
  gtk_box_append (GTK_BOX (box), title);
  gtk_box_append (GTK_BOX (box), note);
  return box;
}

/* For the rule at @position in the present filter. It uses the window's actions
 * `edit-rule` and `remove-rule`, so it is good only until the filter changes. */
static GtkWidget *
chip_new (ThrDocument *document, guint position)
{
  const ThrRule *rule = thr_document_get_filter (document)->rules[position];
  const char *where = thr_rule_describe_mask (rule);
  g_autofree char *whole = thr_rule_describe (rule, thr_document_get_trace (document));
  g_autofree char *what = thr_short_text_new (whole, MAX_TEXT_BYTES);
  /* Translators: a rule and where it acts, as in Edit “Hide CPU 1” (list only). */
  g_autofree char *edit_text = g_strdup_printf (_ ("Edit “%s” (%s)"), what, where);
  g_autofree char *remove_text = g_strdup_printf (_ ("Remove “%s”"), what);
  GtkWidget *chip = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *edit = gtk_button_new ();
  GtkWidget *remove = gtk_button_new_from_icon_name ("window-close-symbolic");

  gtk_button_set_child (GTK_BUTTON (edit), create_labels (what, where));
  set_up_button (edit, "win.edit-rule", position, edit_text);
  set_up_button (remove, "win.remove-rule", position, remove_text);

  gtk_box_append (GTK_BOX (chip), edit);
  gtk_box_append (GTK_BOX (chip), remove);
  gtk_widget_add_css_class (chip, "chip");
  gtk_widget_set_halign (chip, GTK_ALIGN_CENTER);
  gtk_widget_set_valign (chip, GTK_ALIGN_CENTER);
  return chip;
}

struct _ThrFilterBar
{
  GtkWidget parent_instance;

  GtkBox *chips, *controls;
  GtkWidget *scroller;
  ThrExpressionEntry *entry;
  GtkSpinner *spinner;
  GtkLabel *count;

  ThrDocument *document;
  guint n_chips;
  gboolean has_new_chip;
};

G_DEFINE_FINAL_TYPE (ThrFilterBar, thr_filter_bar, GTK_TYPE_WIDGET)

static void
update_count (ThrFilterBar *self)
{
  const ThrVisibility *visibility = thr_document_get_visibility (self->document);
  guint n_all = visibility->trace->entries.length;
  g_autofree char *text =
      g_strdup_printf (ngettext ("%'u of %'u event listed", "%'u of %'u events listed", n_all),
                       visibility->listed->n_set, n_all);

  gtk_label_set_text (self->count, text);
  gtk_spinner_set_spinning (self->spinner, thr_document_is_applying (self->document));
}

/* Once the chips have been laid out, which changes their width. */
static void
reveal_new_chip (ThrFilterBar *self, GParamSpec *property, GtkAdjustment *position)
{
  if (self->has_new_chip)
    gtk_adjustment_set_value (position, gtk_adjustment_get_upper (position));
}

static void
update_chips (ThrFilterBar *self)
{
  guint n_rules = thr_document_get_filter (self->document)->n_rules;
  GtkWidget *chip;

  /* The focus would otherwise start again from the top of the window. */
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->chips)) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  while ((chip = gtk_widget_get_first_child (GTK_WIDGET (self->chips))) != NULL)
    gtk_box_remove (self->chips, chip);
  for (guint i = 0; i < n_rules; i++)
    gtk_box_append (self->chips, chip_new (self->document, i));

  self->has_new_chip = n_rules > self->n_chips;
  self->n_chips = n_rules;
  gtk_widget_set_visible (self->scroller, n_rules > 0);
  update_count (self);
}

static void
thr_filter_bar_dispose (GObject *object)
{
  g_clear_object (&THR_FILTER_BAR (object)->document);
  gtk_widget_dispose_template (GTK_WIDGET (object), THR_TYPE_FILTER_BAR);

  G_OBJECT_CLASS (thr_filter_bar_parent_class)->dispose (object);
}

static void
thr_filter_bar_class_init (ThrFilterBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_filter_bar_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/filter/filter-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrFilterBar, chips);
  gtk_widget_class_bind_template_child (widget_class, ThrFilterBar, controls);
  gtk_widget_class_bind_template_child (widget_class, ThrFilterBar, scroller);
  gtk_widget_class_bind_template_child (widget_class, ThrFilterBar, spinner);
  gtk_widget_class_bind_template_child (widget_class, ThrFilterBar, count);
}

static void
thr_filter_bar_init (ThrFilterBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_layout_manager (GTK_WIDGET (self), spill_layout_new ());
  thr_follow (self, gtk_scrolled_window_get_hadjustment (GTK_SCROLLED_WINDOW (self->scroller)),
              "notify::upper", reveal_new_chip);
}

GtkWidget *
thr_filter_bar_new (ThrDocument *document)
{
  ThrFilterBar *self = g_object_new (THR_TYPE_FILTER_BAR, NULL);

  self->document = g_object_ref (document);
  self->entry = thr_expression_entry_new (document);
  gtk_box_prepend (self->controls, GTK_WIDGET (self->entry));
  thr_follow (self, document, "filter-changed", update_chips);
  thr_follow (self, document, "visibility-changed", update_count);
  thr_follow (self, document, "apply-failed", update_count);
  update_chips (self);
  return GTK_WIDGET (self);
}

ThrExpressionEntry *
thr_filter_bar_get_entry (ThrFilterBar *self)
{
  return self->entry;
}

/* Finds out whether a view is empty, and which rules to blame. */

struct _ThrEmptyNotice
{
  GtkBox parent_instance;

  GtkLabel *title, *explanation;
  GtkBox *chips;
  GtkWidget *scroller;

  ThrDocument *document;
  ThrVisibleBits bits;
};

G_DEFINE_FINAL_TYPE (ThrEmptyNotice, thr_empty_notice, GTK_TYPE_BOX)

static gboolean
is_empty (const ThrVisibility *visibility, ThrVisibleBits bits)
{
  if (bits == THR_VISIBLE_TEXT)
    return visibility->listed->n_set == 0;

  /* A trace without entries may still have counters to draw. */
  if (visibility->trace->entries.length == 0 || visibility->ticked->n_set > 0)
    return FALSE;
  for (guint cpu = 0; cpu < visibility->trace->n_cpus; cpu++)
    if ((visibility->cpu_bits[cpu] & THR_VISIBLE_GRAPH)
        && thr_cpu_usage_shows_runs (visibility->cpu_usage, cpu))
      return FALSE;
  return TRUE;
}

/* Whether the rules of @kind leave @bit to @id. Those that cannot be judged by id do. */
static gboolean
keeps_bit (const ThrFilter *filter, ThrRuleKind kind, guint32 id, ThrVisibleBits bit)
{
  gboolean has_show = FALSE, shown = FALSE;

  for (guint i = 0; i < filter->n_rules; i++)
    {
      const ThrRule *rule = filter->rules[i];

      if (thr_rule_kind_get_base (rule->kind) != kind || !(thr_rule_get_cleared_bits (rule) & bit))
        continue;
      if (rule->action == THR_RULE_HIDE && thr_rule_has_id (rule, id))
        return FALSE;
      has_show |= rule->action != THR_RULE_HIDE;
      shown |=
          rule->action == THR_RULE_INVOLVING || (rule->action == THR_RULE_SHOW && thr_rule_has_id (rule, id));
    }
  return shown || !has_show;
}

/* Whether the rules of @kind would clear @bit of every entry even without the others. */
static gboolean
clears_everywhere (const ThrFilter *filter, const ThrTrace *trace, ThrRuleKind kind, ThrVisibleBits bit)
{
  for (guint32 id = 0; id < thr_rule_kind_count_ids (kind, trace); id++)
    {
      guint32 n_entries = kind == THR_RULE_TASK  ? trace->tasks[id].n_entries
                          : kind == THR_RULE_CPU ? trace->cpus[id].n_entries
                                                 : thr_trace_get_type (trace, id)->n_entries;

      if (n_entries > 0 && keeps_bit (filter, kind, id, bit))
        return FALSE;
    }
  return TRUE;
}

/* A bit for each kind of rule that is to blame: those that suffice alone, or else all together. */
static guint
find_guilty_kinds (ThrEmptyNotice *self)
{
  static const ThrRuleKind kinds[] = { THR_RULE_TASK, THR_RULE_EVENT, THR_RULE_CPU };
  ThrVisibleBits bit = self->bits == THR_VISIBLE_TEXT ? THR_VISIBLE_TEXT : THR_VISIBLE_GRAPH;
  guint guilty = 0;

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (clears_everywhere (thr_document_get_filter (self->document), thr_document_get_trace (self->document),
                           kinds[i], bit))
      guilty |= 1u << kinds[i];
  return guilty != 0 ? guilty : G_MAXUINT;
}

/* Returns how many it added. */
static guint
add_chips (ThrEmptyNotice *self)
{
  const ThrFilter *filter = thr_document_get_filter (self->document);
  guint guilty = find_guilty_kinds (self);
  guint n_chips = 0;

  for (guint i = 0; i < filter->n_rules; i++)
    if ((guilty & 1u << thr_rule_kind_get_base (filter->rules[i]->kind))
        && (thr_rule_get_cleared_bits (filter->rules[i]) & self->bits))
      {
        gtk_box_append (self->chips, chip_new (self->document, i));
        n_chips++;
      }
  return n_chips;
}

static void
update (ThrEmptyNotice *self)
{
  gboolean empty = !thr_document_is_applying (self->document)
                   && is_empty (thr_document_get_visibility (self->document), self->bits);
  GtkWidget *chip;
  guint n_chips;

  while ((chip = gtk_widget_get_first_child (GTK_WIDGET (self->chips))) != NULL)
    gtk_box_remove (self->chips, chip);
  gtk_widget_set_visible (GTK_WIDGET (self), empty);
  if (!empty)
    return;

  n_chips = thr_document_get_trace (self->document)->entries.length > 0 ? add_chips (self) : 0;
  gtk_widget_set_visible (self->scroller, n_chips > 0);
  gtk_label_set_text (self->explanation,
                      n_chips == 0
                          ? _ ("This trace has no events.")
                          : ngettext ("This rule leaves nothing:", "These rules leave nothing:", n_chips));
}

static void
thr_empty_notice_dispose (GObject *object)
{
  g_clear_object (&THR_EMPTY_NOTICE (object)->document);

  G_OBJECT_CLASS (thr_empty_notice_parent_class)->dispose (object);
}

static void
thr_empty_notice_class_init (ThrEmptyNoticeClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_empty_notice_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/filter/empty-notice.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrEmptyNotice, title);
  gtk_widget_class_bind_template_child (widget_class, ThrEmptyNotice, explanation);
  gtk_widget_class_bind_template_child (widget_class, ThrEmptyNotice, chips);
  gtk_widget_class_bind_template_child (widget_class, ThrEmptyNotice, scroller);
}

static void
thr_empty_notice_init (ThrEmptyNotice *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static GtkWidget *
empty_notice_new (ThrDocument *document, ThrVisibleBits bits)
{
  ThrEmptyNotice *self = g_object_new (THR_TYPE_EMPTY_NOTICE, NULL);

  self->document = g_object_ref (document);
  self->bits = bits;
  gtk_label_set_text (self->title,
                      bits == THR_VISIBLE_TEXT ? _ ("No Events Listed") : _ ("No Bars or Ticks"));
  thr_follow (self, document, "filter-changed", update);
  thr_follow (self, document, "visibility-changed", update);
  thr_follow (self, document, "usage-completed", update);
  update (self);
  return GTK_WIDGET (self);
}

GtkWidget *
thr_empty_notice_wrap (GtkWidget *view, ThrDocument *document, ThrVisibleBits bits)
{
  GtkWidget *overlay = gtk_overlay_new ();

  gtk_overlay_set_child (GTK_OVERLAY (overlay), view);
  gtk_overlay_add_overlay (GTK_OVERLAY (overlay), empty_notice_new (document, bits));
  return overlay;
}
