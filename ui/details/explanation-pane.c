/* Lays out an account, with its links. */

#include "ui/details/explanation-pane.h"

#include "ui/graph/canvas.h"
#include "ui/inputs.h"
#include "ui/signals.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/short-text.h"
#include "ui/widgets/widgets.h"

#include <math.h>

/* Pictures of causes, or of what held a CPU, in the colours of the graph. They copy what they need. */

#define BAR_HEIGHT 16
#define SWATCH_SIZE 10

#define THR_TYPE_SHARE_BAR (thr_share_bar_get_type ())
G_DECLARE_FINAL_TYPE (ThrShareBar, thr_share_bar, THR, SHARE_BAR, GtkWidget)

typedef struct
{
  ThrThreadState state; /* of a cause; else THR_THREAD_ABSENT */
  ThrHolderKind kind;
  ThrTint tint;
  double end; /* from 0 to 1 */
} Share;

struct _ThrShareBar
{
  GtkWidget parent_instance;

  Share shares[THR_MAX_SHARE_LINES];
  guint n_shares;
};

G_DEFINE_FINAL_TYPE (ThrShareBar, thr_share_bar, GTK_TYPE_WIDGET)

static ThrColour
get_colour (const Share *share)
{
  const ThrPalette *palette = thr_palette_get ();
  const ThrColour colours[] = {
    [THR_HOLDER_TASK] = thr_palette_get_tint (palette, share->tint),
    [THR_HOLDER_IRQ] = palette->irq,
    [THR_HOLDER_SOFTIRQ] = palette->softirq,
    [THR_HOLDER_IDLE] = palette->idle,
    [THR_HOLDER_UNKNOWN] = palette->tick,
  };

  return share->state != THR_THREAD_ABSENT ? thr_palette_get_state_colour (palette, share->state)
                                           : colours[share->kind];
}

static void
thr_share_bar_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  ThrShareBar *self = THR_SHARE_BAR (widget);
  double left = 0;

  for (guint i = 0; i < self->n_shares; i++)
    {
      double right = round (self->shares[i].end * gtk_widget_get_width (widget));
      double gap = i + 1 < self->n_shares && right - left > 2 ? 1 : 0;

      if (right > left)
        thr_snapshot_fill_rounded (snapshot,
                                   (ThrBox){ left, 0, right - left - gap, gtk_widget_get_height (widget) }, 2,
                                   get_colour (&self->shares[i]));
      left = right;
    }
}

static void
thr_share_bar_class_init (ThrShareBarClass *class)
{
  GTK_WIDGET_CLASS (class)->snapshot = thr_share_bar_snapshot;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (class), GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
thr_share_bar_init (ThrShareBar *self)
{
  thr_palette_follow (GTK_WIDGET (self));
}

static void
add_share (ThrShareBar *self, const ThrAccountLine *line, const ThrTrace *trace, double end)
{
  const ThrHolder *holder = line->holder;
  Share *share = &self->shares[self->n_shares++];

  share->state = line->cause != NULL ? line->cause->state : THR_THREAD_ABSENT;
  share->kind = holder != NULL ? holder->kind : THR_HOLDER_UNKNOWN;
  share->tint = share->kind == THR_HOLDER_TASK ? trace->tasks[holder->task].tint : (ThrTint){ THR_HUE_GREY };
  share->end = end;
}

/* Each line's share, side by side. */
static GtkWidget *
share_bar_new (const GArray *lines, const ThrTrace *trace)
{
  ThrShareBar *self = g_object_new (THR_TYPE_SHARE_BAR, "height-request", BAR_HEIGHT, NULL);
  double whole = 0, so_far = 0;

  for (guint i = 0; i < lines->len; i++)
    whole += (double) g_array_index (lines, ThrAccountLine, i).duration;
  for (guint i = 0; i < lines->len; i++)
    {
      so_far += (double) g_array_index (lines, ThrAccountLine, i).duration;
      add_share (self, &g_array_index (lines, ThrAccountLine, i), trace, so_far / whole);
    }
  return GTK_WIDGET (self);
}

/* A small square in the colour of @line. */
static GtkWidget *
swatch_new (const ThrAccountLine *line, const ThrTrace *trace)
{
  ThrShareBar *self =
      g_object_new (THR_TYPE_SHARE_BAR, "width-request", SWATCH_SIZE, "height-request", SWATCH_SIZE, "valign",
                    GTK_ALIGN_START, "margin-top", SWATCH_SIZE / 3, NULL);

  add_share (self, line, trace, 1);
  return GTK_WIDGET (self);
}

#define MAX_PIECE_BYTES 300

struct _ThrExplanationPane
{
  GtkBox parent_instance;

  ThrExplainer *explainer;
  ThrViewState *view_state;
  GSimpleAction *copy, *crop;
  GtkLabel *title, *standing, *summary;
  GtkWidget *next_worst, *next_longest;
  GtkBox *body;
};

G_DEFINE_FINAL_TYPE (ThrExplanationPane, thr_explanation_pane, GTK_TYPE_BOX)

/* A link's address is its number. */
static char *
to_markup (const char *phrase)
{
  GString *markup = g_string_new (NULL);
  ThrText piece;
  guint link;

  while (thr_phrase_next (&phrase, &piece, &link))
    {
      g_autoptr (GString) text = g_string_new_len (piece.data, (gssize) piece.length);
      g_autofree char *escaped = NULL;

      thr_string_shorten (text, MAX_PIECE_BYTES);
      escaped = g_markup_escape_text (text->str, -1);
      if (link == THR_LINK_NONE)
        g_string_append (markup, escaped);
      else
        g_string_append_printf (markup, "<a href=\"%u\">%s</a>", link, escaped);
    }
  return g_string_free (markup, FALSE);
}

static gboolean
on_link_activated (ThrExplanationPane *self, const char *address)
{
  thr_explainer_follow (self->explainer, g_ascii_strtoull (address, NULL, 10));
  return TRUE;
}

static GtkWidget *
new_label (ThrExplanationPane *self, const char *phrase, const char *style)
{
  g_autofree char *markup = to_markup (phrase);
  GtkWidget *label = thr_wrapping_label_new (style);

  gtk_label_set_markup (GTK_LABEL (label), markup);
  g_signal_connect_swapped (label, "activate-link", G_CALLBACK (on_link_activated), self);
  return label;
}

static void
add_fact (ThrExplanationPane *self, GtkGrid *grid, int row, const ThrAccountLine *line)
{
  GtkWidget *name = new_label (self, line->text, "dim-label");
  GtkWidget *value = new_label (self, line->value, NULL);

  gtk_label_set_wrap (GTK_LABEL (name), FALSE);
  gtk_widget_set_margin_end (name, 6);
  gtk_widget_set_hexpand (value, TRUE);
  gtk_grid_attach (grid, name, 0, row, 1, 1);
  gtk_grid_attach (grid, value, 1, row, 1, 1);
}

static void
add_duration (ThrExplanationPane *self, GtkGrid *grid, int row, const ThrAccountLine *line)
{
  const ThrTrace *trace = thr_view_state_get_account (self->view_state)->explanation->tracks->trace;
  g_autofree char *name = to_markup (line->text);
  g_autofree char *remark = to_markup (line->remark != NULL ? line->remark : "");
  g_autofree char *markup =
      g_strdup_printf ("%s  <span size=\"smaller\" alpha=\"65%%\">%s</span>", name, remark);
  GtkWidget *label = new_label (self, "", NULL);
  GtkWidget *duration = new_label (self, line->value, "numeric");

  g_object_set (label, "label", line->remark != NULL ? markup : name, "hexpand", TRUE, NULL);
  g_object_set (duration, "wrap", FALSE, "xalign", 1.0f, "yalign", 0.0f, NULL);
  gtk_grid_attach (grid, swatch_new (line, trace), 0, row, 1, 1);
  gtk_grid_attach (grid, label, 1, row, 1, 1);
  gtk_grid_attach (grid, duration, 2, row, 1, 1);
}

static void
add_sentence (ThrExplanationPane *self, GtkGrid *grid, int row, const ThrAccountLine *line)
{
  GtkWidget *label = new_label (self, line->text, NULL);

  gtk_widget_set_hexpand (label, TRUE);
  gtk_widget_set_margin_bottom (label, 2);
  gtk_grid_attach (grid, label, 0, row, 1, 1);
}

static void
add_section (ThrExplanationPane *self, const ThrAccount *account, ThrSectionId id)
{
  void (*add_line) (ThrExplanationPane *, GtkGrid *, int, const ThrAccountLine *) =
      id < THR_SECTION_FACTS    ? add_duration
      : id == THR_SECTION_FACTS ? add_fact
                                : add_sentence;
  const ThrSection *section = &account->sections[id];
  GtkGrid *grid =
      g_object_new (GTK_TYPE_GRID, "column-spacing", 7, "row-spacing", 2, "margin-bottom", 6, NULL);

  if (section->heading != NULL)
    gtk_box_append (self->body, new_label (self, section->heading, "heading"));
  if (id == THR_SECTION_CAUSES || id == THR_SECTION_HOLDERS)
    gtk_box_append (self->body, share_bar_new (section->lines, account->explanation->tracks->trace));

  for (guint i = 0; i < section->lines->len; i++)
    add_line (self, grid, (int) i, &g_array_index (section->lines, ThrAccountLine, i));
  gtk_box_append (self->body, GTK_WIDGET (grid));
}

static void
clear_body (ThrExplanationPane *self)
{
  GtkWidget *child;

  thr_widget_give_up_focus (GTK_WIDGET (self->body));
  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self->body))) != NULL)
    gtk_box_remove (self->body, child);
}

/* A tab's button is there while the tab has a next case of the kind that is explained. */
static void
offer_next (ThrExplanationPane *self)
{
  const ThrAccount *account = self->view_state != NULL ? thr_view_state_get_account (self->view_state) : NULL;
  gboolean is_wait = account != NULL && account->explanation->subject.kind == THR_SUBJECT_WAIT;

  gtk_widget_set_visible (self->next_worst, is_wait && gtk_widget_get_sensitive (self->next_worst));
  gtk_widget_set_visible (self->next_longest, !is_wait && gtk_widget_get_sensitive (self->next_longest));
}

static void
copy (ThrExplanationPane *self)
{
  g_autoptr (GString) text = g_string_new (NULL);

  thr_account_append (thr_view_state_get_account (self->view_state), THR_N_SECTIONS, text);
  thr_widget_copy_text (GTK_WIDGET (self), text->str);
}

static void
crop (ThrExplanationPane *self)
{
  const ThrExplanation *explanation = thr_view_state_get_account (self->view_state)->explanation;
  ThrTime from, to;

  thr_explanation_get_extent (explanation, &from, &to);
  thr_view_state_begin_guiding (self->view_state);
  thr_view_state_mark_interval (self->view_state, MAX (from, explanation->tracks->trace->start),
                                MIN (to, explanation->tracks->trace->end));
  thr_view_state_end_guiding (self->view_state);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.crop-range", NULL);
}

static void
update (ThrExplanationPane *self)
{
  const ThrAccount *account = thr_view_state_get_account (self->view_state);
  GtkWidget *scroller = gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_SCROLLED_WINDOW);
  g_autofree char *title = account != NULL ? to_markup (account->title) : NULL;
  g_autofree char *summary = account != NULL ? to_markup (account->summary) : NULL;
  const char *standing = thr_explainer_get_standing (self->explainer);

  if (account == NULL)
    thr_widget_give_up_focus (GTK_WIDGET (self));
  clear_body (self);
  gtk_widget_set_visible (GTK_WIDGET (self), account != NULL);
  g_simple_action_set_enabled (self->copy, account != NULL);
  g_simple_action_set_enabled (self->crop, account != NULL);
  if (account == NULL)
    return;

  gtk_label_set_markup (self->title, title);
  gtk_label_set_markup (self->summary, summary);
  gtk_label_set_text (self->standing, standing != NULL ? standing : "");
  gtk_widget_set_visible (GTK_WIDGET (self->standing), standing != NULL);
  offer_next (self);
  for (ThrSectionId id = 0; id < THR_N_SECTIONS; id++)
    if (account->sections[id].lines->len > 0)
      add_section (self, account, id);
  gtk_box_append (self->body, gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));

  if (scroller != NULL)
    gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (scroller)), 0);
}

static void
thr_explanation_pane_dispose (GObject *object)
{
  ThrExplanationPane *self = THR_EXPLANATION_PANE (object);

  g_clear_object (&self->explainer);
  g_clear_object (&self->view_state);
  g_clear_object (&self->copy);
  g_clear_object (&self->crop);
  G_OBJECT_CLASS (thr_explanation_pane_parent_class)->dispose (object);
}

static void
thr_explanation_pane_class_init (ThrExplanationPaneClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_explanation_pane_dispose;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/thresher/Thresher/details/explanation-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrExplanationPane, title);
  gtk_widget_class_bind_template_child (widget_class, ThrExplanationPane, standing);
  gtk_widget_class_bind_template_child (widget_class, ThrExplanationPane, summary);
  gtk_widget_class_bind_template_child (widget_class, ThrExplanationPane, next_worst);
  gtk_widget_class_bind_template_child (widget_class, ThrExplanationPane, next_longest);
  gtk_widget_class_bind_template_child (widget_class, ThrExplanationPane, body);
}

static void
thr_explanation_pane_init (ThrExplanationPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
thr_explanation_pane_new (ThrExplainer *explainer, ThrViewState *view_state, GActionMap *map)
{
  ThrExplanationPane *self = g_object_new (THR_TYPE_EXPLANATION_PANE, NULL);

  self->explainer = g_object_ref (explainer);
  self->view_state = g_object_ref (view_state);
  self->copy = g_object_ref (thr_action_map_add (map, "copy-explanation", NULL, G_CALLBACK (copy), self));
  self->crop = g_object_ref (thr_action_map_add (map, "crop-explained", NULL, G_CALLBACK (crop), self));
  thr_follow (self, self->summary, "activate-link", on_link_activated);
  thr_follow (self, self->next_worst, "notify::sensitive", offer_next);
  thr_follow (self, self->next_longest, "notify::sensitive", offer_next);
  thr_follow (self, view_state, "account-changed", update);
  update (self);
  return GTK_WIDGET (self);
}
