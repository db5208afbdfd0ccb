/* Finds out whether a view is empty, and which rules to blame. */

#include "ui/filter/empty-notice.h"

#include "ui/filter/chip.h"

#include <glib/gi18n.h>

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
    if (visibility->drawn_runs[cpu]->n_set > 0)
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

      if (rule->kind != kind || !(thr_rule_get_cleared_bits (rule) & bit))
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
    if ((guilty & 1u << filter->rules[i]->kind)
        && (thr_rule_get_cleared_bits (filter->rules[i]) & self->bits))
      {
        gtk_box_append (self->chips, thr_chip_new (self->document, i));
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

GtkWidget *
thr_empty_notice_new (ThrDocument *document, ThrVisibleBits bits)
{
  ThrEmptyNotice *self = g_object_new (THR_TYPE_EMPTY_NOTICE, NULL);

  self->document = g_object_ref (document);
  self->bits = bits;
  gtk_label_set_text (self->title,
                      bits == THR_VISIBLE_TEXT ? _ ("No Events Listed") : _ ("No Bars or Ticks"));
  g_signal_connect_object (document, "filter-changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "visibility-changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
  return GTK_WIDGET (self);
}
