/* Has a worker make a ThrSummary, and shows each of its lines as a button that leads there. */

#include "ui/details/summary-pane.h"

#include "core/analysis/summary.h"
#include "core/base/job.h"
#include "ui/details/finding-list.h"
#include "ui/signals.h"
#include "ui/widgets/accessible-names.h"
#include "ui/widgets/cell-view.h"
#include "ui/widgets/short-text.h"
#include "ui/widgets/widgets.h"

#include <glib/gi18n.h>

#define AMOUNT_WIDTH 92
#define MAX_NAME_BYTES 300

typedef struct
{
  ThrTracks *tracks;
  ThrTimeRange range;
  ThrSummary *summary;
} Work;

/* They are made once and refilled, as a drag changes them at every frame. */
typedef struct
{
  ThrSummaryPane *pane;
  GtkWidget *button, *name, *amount;
  ThrPlace place;
} Line;

struct _ThrSummaryPane
{
  GtkBox parent_instance;

  GtkLabel *title, *totals;
  GtkWidget *buttons, *hint, *finding;
  GtkWidget *headings[THR_N_SUMMARY_PARTS];
  Line lines[THR_N_SUMMARY_PARTS][THR_MAX_SUMMARY_LINES];

  ThrDocument *document;
  ThrViewState *view_state;
  gboolean has_new_markers; /* the user has moved them since selecting anything */
  ThrTimeRange range;       /* that is shown, or on its way; empty for none */
  ThrSummary *of_trace;     /* kept, as it takes longest and comes back often; may be NULL */
  ThrJob *adding;
};

static const ThrTimeRange whole_trace = { G_MININT64, G_MAXINT64 };

G_DEFINE_FINAL_TYPE (ThrSummaryPane, thr_summary_pane, GTK_TYPE_BOX)

static gboolean
is_whole (ThrTimeRange range)
{
  return range.from == whole_trace.from;
}

static char *
describe_totals (const ThrSummary *summary)
{
  g_autofree char *length = thr_time_format_duration (summary->tracks->trace->time_unit, summary->length);
  g_autofree char *count =
      g_strdup_printf (ngettext ("%'u event", "%'u events", summary->n_events), summary->n_events);

  return g_strconcat (length, " · ", count, NULL);
}

static char *
describe_load (const ThrSummary *summary)
{
  g_autofree char *load = summary != NULL && !isnan (summary->load) ? thr_share_format (summary->load) : NULL;

  /* Translators: %s is a percentage, of all CPUs together. */
  return load != NULL ? g_strdup_printf (_ ("What ran · load %s"), load) : g_strdup (_ ("What ran"));
}

static void
fill_line (Line *line, const ThrSummaryLine *content)
{
  g_autofree char *name = thr_short_text_new (content->name, MAX_NAME_BYTES);
  g_autofree char *whole = g_strconcat (name, ", ", content->amount, NULL);

  line->place = content->place;
  thr_cell_view_set (THR_CELL_VIEW (line->name), name, content->tint, 0);
  thr_cell_view_set (THR_CELL_VIEW (line->amount), content->amount, NULL, content->share);
  thr_widget_set_accessible_name (line->button, whole);
}

/* Without a @summary it shows @notice. */
static void
show_summary (ThrSummaryPane *self, const ThrSummary *summary, const char *notice)
{
  g_autofree char *totals = summary != NULL ? describe_totals (summary) : g_strdup (notice);
  g_autofree char *load = describe_load (summary);

  gtk_label_set_text (self->totals, totals);
  gtk_label_set_text (GTK_LABEL (self->headings[THR_SUMMARY_TASKS]), load);
  for (ThrSummaryPart part = 0; part < THR_N_SUMMARY_PARTS; part++)
    {
      guint n_lines = summary != NULL ? summary->parts[part]->len : 0;

      gtk_widget_set_visible (
          self->headings[part],
          n_lines > 0 || (part == THR_SUMMARY_TASKS && summary != NULL && !isnan (summary->load)));
      for (guint i = 0; i < THR_MAX_SUMMARY_LINES; i++)
        {
          gtk_widget_set_visible (self->lines[part][i].button, i < n_lines);
          if (i < n_lines)
            fill_line (&self->lines[part][i], &g_array_index (summary->parts[part], ThrSummaryLine, i));
        }
    }
}

static void
work_free (gpointer data)
{
  g_autofree Work *work = data;

  g_clear_pointer (&work->summary, thr_summary_free);
  thr_tracks_unref (work->tracks);
}

static gboolean
add_up (gpointer data, ThrJob *job, GError **error)
{
  Work *work = data;

  work->summary =
      thr_summary_new (work->tracks, work->range.from, work->range.to, thr_job_get_cancellable (job), error);
  return work->summary != NULL;
}

static void
on_added_up (gpointer owner, gpointer data, const GError *error)
{
  ThrSummaryPane *self = owner;
  Work *work = data;

  show_summary (self, work->summary, error != NULL ? error->message : NULL);
  if (is_whole (work->range))
    self->of_trace = g_steal_pointer (&work->summary);
}

/* While a range is dragged, the last answer stays until the next is ready. */
static void
show_range (ThrSummaryPane *self, ThrTimeRange range)
{
  static const ThrJobClass class = { add_up, on_added_up, work_free };
  ThrTracks *tracks = thr_document_get_tracks (self->document);
  const GError *error = thr_document_get_tracks_error (self->document);

  if (range.from == self->range.from && range.to == self->range.to)
    return;
  thr_job_cancel (&self->adding);
  if (tracks == NULL || is_whole (range) != is_whole (self->range))
    show_summary (self, is_whole (range) ? self->of_trace : NULL,
                  error != NULL ? error->message : _ ("Adding up…"));
  if (tracks == NULL)
    return;

  self->range = range;
  if (!is_whole (range) || self->of_trace == NULL)
    thr_job_start (&self->adding, self, &class,
                   g_memdup2 (&(Work){ thr_tracks_ref (tracks), range }, sizeof (Work)));
}

static void
update (ThrSummaryPane *self)
{
  ThrTimeRange range;
  gboolean has_range =
      thr_view_state_get_marked_interval (self->view_state, &range.from, &range.to) && range.from < range.to;
  gboolean has_selection = thr_view_state_get_selected (self->view_state) != THR_ENTRY_NONE
                           || thr_view_state_get_bar (self->view_state) != NULL;
  gboolean is_wanted = !has_selection || (has_range && self->has_new_markers);

  if (!is_wanted)
    thr_widget_give_up_focus (GTK_WIDGET (self));
  gtk_widget_set_visible (GTK_WIDGET (self), is_wanted);
  gtk_label_set_text (self->title, has_range ? _ ("Between the markers") : _ ("This trace"));
  gtk_widget_set_visible (self->buttons, has_range);
  gtk_widget_set_visible (self->hint, !has_range);
  gtk_widget_set_visible (self->finding, !has_range);
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    show_range (self, has_range ? range : whole_trace);
}

/* Markers that are restored, or that a tab sets around one of its results, ask no question. */
static void
on_markers_changed (ThrSummaryPane *self)
{
  self->has_new_markers =
      thr_view_state_has_lanes (self->view_state) && !thr_view_state_is_guided (self->view_state);
  update (self);
}

static void
on_selection_changed (ThrSummaryPane *self)
{
  self->has_new_markers = FALSE;
  update (self);
}

static void
forget_trace (ThrSummaryPane *self)
{
  thr_job_cancel (&self->adding);
  g_clear_pointer (&self->of_trace, thr_summary_free);
  self->range = (ThrTimeRange){ 0 };
  show_summary (self, NULL, "");
}

static void
on_line_clicked (const Line *line)
{
  ThrViewState *view_state = line->pane->view_state;
  const ThrPlace place = line->place;

  thr_view_state_announce_jump (view_state);
  if (place.entry == THR_ENTRY_NONE)
    {
      thr_view_state_show_task (view_state, place.task, THR_TIME_NONE);
      return;
    }
  thr_view_state_select (view_state, place.entry);
  thr_view_state_show_place (view_state, &place);
  thr_view_state_reveal (view_state, place.start);
}

static void
on_flame_clicked (GtkWidget *button)
{
  gtk_widget_activate_action (button, "win.statistics-range", "s", "markers");
  gtk_widget_activate_action (button, "win.show-tab", "s", "flame");
}

static void
thr_summary_pane_dispose (GObject *object)
{
  ThrSummaryPane *self = THR_SUMMARY_PANE (object);

  g_clear_pointer (&self->of_trace, thr_summary_free);
  g_clear_object (&self->view_state);
  g_clear_object (&self->document);
  G_OBJECT_CLASS (thr_summary_pane_parent_class)->dispose (object);
}

static void
thr_summary_pane_class_init (ThrSummaryPaneClass *class)
{
  G_OBJECT_CLASS (class)->dispose = thr_summary_pane_dispose;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (class), "thrsummary");
}

static GtkWidget *
append_label (ThrSummaryPane *self, const char *text, const char *style)
{
  GtkWidget *label = thr_wrapping_label_new (style);

  gtk_label_set_text (GTK_LABEL (label), text);
  gtk_box_append (GTK_BOX (self), label);
  return label;
}

static GtkWidget *
add_button (ThrSummaryPane *self, const char *label, const char *action)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "label", label, "action-name", action, "tooltip-text", label, NULL);

  gtk_label_set_ellipsize (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button))), PANGO_ELLIPSIZE_END);
  gtk_box_append (GTK_BOX (self->buttons), button);
  return button;
}

static void
add_line (ThrSummaryPane *self, Line *line)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  *line =
      (Line){ self, g_object_new (GTK_TYPE_BUTTON, "child", box, "has-frame", FALSE, "visible", FALSE, NULL),
              thr_cell_view_new (TRUE), thr_cell_view_new (FALSE) };
  gtk_widget_set_hexpand (line->name, TRUE);
  gtk_widget_set_size_request (line->amount, AMOUNT_WIDTH, -1);
  gtk_widget_add_css_class (line->amount, "numeric");
  gtk_box_append (GTK_BOX (box), line->name);
  gtk_box_append (GTK_BOX (box), line->amount);
  g_signal_connect_swapped (line->button, "clicked", G_CALLBACK (on_line_clicked), line);
  gtk_box_append (GTK_BOX (self), line->button);
}

static void
thr_summary_pane_init (ThrSummaryPane *self)
{
  static const char *const headings[THR_N_SUMMARY_PARTS] = { N_ ("What ran"), N_ ("Slices"), N_ ("Events") };

  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  self->title = GTK_LABEL (append_label (self, "", "heading"));
  self->totals = GTK_LABEL (append_label (self, "", "dim-label"));
  self->hint =
      append_label (self, _ ("Ctrl+wheel zooms, dragging pans, and Ctrl+drag sums up a range."), "hint");

  self->buttons = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 3);
  add_button (self, _ ("Zoom"), "win.zoom-to-markers");
  add_button (self, _ ("List Only These"), "win.list-range");
  g_signal_connect (add_button (self, _ ("Flame Graph"), NULL), "clicked", G_CALLBACK (on_flame_clicked),
                    NULL);
  gtk_box_append (GTK_BOX (self), self->buttons);

  for (ThrSummaryPart part = 0; part < THR_N_SUMMARY_PARTS; part++)
    {
      self->headings[part] = append_label (self, _ (headings[part]), "caption-heading");
      for (guint i = 0; i < THR_MAX_SUMMARY_LINES; i++)
        add_line (self, &self->lines[part][i]);
    }
}

GtkWidget *
thr_summary_pane_new (ThrDocument *document, ThrViewState *view_state)
{
  ThrSummaryPane *self = g_object_new (THR_TYPE_SUMMARY_PANE, NULL);

  self->document = g_object_ref (document);
  self->view_state = g_object_ref (view_state);
  self->finding = GTK_WIDGET (thr_finding_list_new (document, view_state, TRUE));
  gtk_box_insert_child_after (GTK_BOX (self), self->finding, GTK_WIDGET (self->totals));
  thr_follow (self, document, "trace-changing", forget_trace);
  thr_follow (self, document, "trace-changed", update);
  thr_follow (self, document, "tracks-ready", update);
  thr_follow (self, document, "tracks-failed", update);
  thr_follow (self, view_state, "markers-changed", on_markers_changed);
  thr_follow (self, view_state, "selection-changed", on_selection_changed);
  thr_follow (self, view_state, "bar-changed", on_selection_changed);
  g_signal_connect_after (self, "map", G_CALLBACK (update), NULL);
  return GTK_WIDGET (self);
}
