/* The facts of the bar that is selected in the graph. */

#include "ui/details/bar-details.h"

#include "core/access/arguments.h"
#include "core/base/order.h"
#include "ui/signals.h"
#include "ui/widgets/widgets.h"

#include <glib/gi18n.h>

/* Sums up a thread's states, and its CPUs' frequencies, over an interval. */

#define MAX_STEPS 200000 /* of states and frequency samples together */
#define MAX_NAMED_CPUS 8
#define MAX_LISTED_FLOWS 16
#define MAX_LISTED_CHILDREN 5
#define MAX_LISTED_ARGUMENTS 40
#define MAX_ARGUMENT_BYTES 400

typedef struct
{
  const ThrTracks *tracks;
  guint n_steps;

  ThrTime in_state[THR_N_THREAD_STATES];
  ThrTime *on_cpu;                /* by ThrCpuId */
  const ThrCounter **frequencies; /* likewise; looked up when the thread first runs there */

  ThrCounterMean frequency;
} Sums;

static void
add_span (Sums *self, const ThrThreadSpan *span, ThrTime start, ThrTime end)
{
  self->in_state[span->state] += end - start;
  if (span->state != THR_THREAD_RUNNING)
    return;

  if (self->on_cpu[span->cpu] == 0)
    self->frequencies[span->cpu] =
        thr_tracks_find_cpu_counter (self->tracks, span->cpu, THR_COUNTER_CPU_FREQUENCY);
  self->on_cpu[span->cpu] += end - start;
  if (self->frequencies[span->cpu] != NULL)
    self->n_steps += thr_counter_add_to_mean (self->frequencies[span->cpu], start, end, &self->frequency);
}

/* Returns FALSE if there are too many. */
static gboolean
add_spans (Sums *self, const ThrHit *bar)
{
  const ThrThreadStates *states = self->tracks->states;
  guint32 first = thr_thread_states_find (states, bar->task, bar->start);

  for (guint32 i = first != THR_SPAN_NONE ? first : 0;
       i < states->threads[bar->task].length && ++self->n_steps <= MAX_STEPS; i++)
    {
      ThrThreadSpan span = thr_thread_states_get (states, bar->task, i);
      ThrTime start = MAX (span.start, bar->start), end = MIN (span.end, bar->end);

      if (span.start >= bar->end)
        break;
      if (start < end)
        add_span (self, &span, start, end);
    }
  return self->n_steps <= MAX_STEPS;
}

static void
describe_states (const Sums *self, ThrTime total, ThrHit *facts)
{
  for (ThrThreadState state = THR_THREAD_UNKNOWN; state < THR_N_THREAD_STATES; state++)
    if (self->in_state[state] > 0)
      {
        g_autofree char *duration = thr_time_format_duration (facts->time_unit, self->in_state[state]);

        /* Translators: a duration, and its share of a longer one. */
        thr_hit_add_fact (facts, thr_thread_state_get_label (state),
                          g_strdup_printf (_ ("%s (%.0f%%)"), duration,
                                           100.0 * (double) self->in_state[state] / (double) total));
      }
}

static void
describe_cpus (const Sums *self, ThrHit *facts)
{
  const ThrTrace *trace = self->tracks->trace;
  g_autoptr (GString) numbers = g_string_new (NULL);
  guint n_cpus = 0;

  for (guint cpu = 0; cpu < trace->n_cpus; cpu++)
    if (self->on_cpu[cpu] > 0 && ++n_cpus <= MAX_NAMED_CPUS)
      g_string_append_printf (numbers, "%s%u", n_cpus > 1 ? ", " : "", trace->cpus[cpu].number);
  if (n_cpus > 0)
    /* Translators: before the numbers of the CPUs that a thread ran on. */
    thr_hit_add_fact (facts, ngettext ("On CPU", "On CPUs", n_cpus),
                      g_strconcat (numbers->str, n_cpus > MAX_NAMED_CPUS ? ", …" : "", NULL));
}

static void
describe_time_spent (const ThrTracks *tracks, const ThrHit *bar, ThrHit *facts)
{
  g_autofree ThrTime *on_cpu = g_new0 (ThrTime, tracks->trace->n_cpus);
  g_autofree const ThrCounter **frequencies = g_new0 (const ThrCounter *, tracks->trace->n_cpus);
  Sums sums = { tracks, .on_cpu = on_cpu, .frequencies = frequencies };

  if (bar->task == THR_TASK_NONE || !add_spans (&sums, bar))
    return;

  /* The title of any other bar says its state and its CPU. */
  if (bar->slice.track != NULL)
    {
      describe_states (&sums, bar->end - bar->start, facts);
      describe_cpus (&sums, facts);
    }
  if (sums.frequency.time > 0)
    /* Translators: of the CPUs, while a thread ran on them. */
    thr_hit_add_fact (facts, _ ("Mean frequency"), thr_counter_mean_format (&sums.frequency));
}

static void
append_argument (ThrText name, ThrText value, gpointer text)
{
  thr_string_append_printable (text, thr_text_cut (name, MAX_ARGUMENT_BYTES));
  thr_string_append_printable (g_string_append_c (text, '='), thr_text_cut (value, MAX_ARGUMENT_BYTES));
  g_string_append (text, value.length > MAX_ARGUMENT_BYTES ? "…\n" : "\n");
}

static void
describe_arguments (ThrTrace *trace, ThrSliceRef ref, ThrHit *facts)
{
  g_auto (ThrEntryCursor) cursor = thr_entry_cursor_make (trace, THR_ENTRY_NONE);
  g_autoptr (GString) arguments = g_string_new (NULL);
  ThrSlice slice = thr_slice_ref_get (ref);
  ThrTime cpu_time = thr_slice_get_cpu_time (&slice, &cursor);

  if (cpu_time >= 0)
    /* Translators: how long a thread ran in a slice. */
    thr_hit_add_fact (facts, _ ("CPU time"), thr_time_format_duration (facts->time_unit, cpu_time));
  if (!thr_slice_foreach_argument (trace, ref, MAX_LISTED_ARGUMENTS, append_argument, arguments))
    g_string_append (arguments, "…");
  if (arguments->len > 0)
    thr_hit_add_fact (facts, _ ("Arguments"), g_strchomp (g_strdup (arguments->str)));
}

static void
add_slice_link (ThrHit *facts, const char *label, ThrSliceRef ref, gboolean is_elsewhere)
{
  g_autofree char *owner = thr_owner_format (&ref.track->owner, ref.track->trace);
  ThrSlice slice = thr_slice_ref_get (ref);
  g_autofree char *duration = thr_time_format_duration (facts->time_unit, slice.end - slice.start);
  ThrHitFact *fact =
      thr_hit_add_fact (facts, label,
                        is_elsewhere ? g_strdup_printf ("%s (%s) · %s", slice.name, duration, owner)
                                     : g_strdup_printf ("%s (%s)", slice.name, duration));

  fact->entry = slice.start_entry;
  fact->slice = ref;
}

static int
compare_lengths (gconstpointer a, gconstpointer b)
{
  ThrSlice first = thr_slice_ref_get (*(const ThrSliceRef *) a),
           second = thr_slice_ref_get (*(const ThrSliceRef *) b);

  return THR_COMPARE (second.end - second.start, first.end - first.start);
}

/* The longest of them, and the time that they leave. A slice that does not end has no such time. */
static void
describe_children (ThrSliceRef parent, ThrHit *facts)
{
  const ThrSliceTrack *track = parent.track;
  ThrSlice own = thr_slice_ref_get (parent);
  g_autoptr (GArray) longest = g_array_new (FALSE, FALSE, sizeof (ThrSliceRef));
  gboolean has_row = parent.depth + 1 < track->n_rows;
  guint32 first = has_row ? thr_slice_track_count_before (track, parent.depth + 1, own.start, 0) : 0;
  guint32 end = has_row ? thr_slice_track_count_before (track, parent.depth + 1, own.end, first) : 0;
  ThrTime self_time = own.end - own.start;

  for (guint32 i = first; i < end && end - first <= MAX_STEPS; i++)
    {
      ThrSliceRef ref = { track, parent.depth + 1, i };
      ThrSlice child = thr_slice_ref_get (ref);

      self_time -= MIN (child.end, own.end) - child.start;
      if (longest->len < MAX_LISTED_CHILDREN
          || compare_lengths (&ref, &g_array_index (longest, ThrSliceRef, longest->len - 1)) < 0)
        {
          g_array_sort (g_array_append_val (longest, ref), compare_lengths);
          g_array_set_size (longest, MIN (longest->len, MAX_LISTED_CHILDREN));
        }
    }

  if (own.ending == THR_SLICE_CLOSED && end - first <= MAX_STEPS)
    /* Translators: of a slice, without those that are nested in it. */
    thr_hit_add_fact (facts, _ ("Self time"), thr_time_format_duration (facts->time_unit, self_time));
  if (end > first)
    /* Translators: the slices that are nested in one. */
    thr_hit_add_fact (facts, _ ("Children"), g_strdup_printf ("%'u", end - first));
  for (guint i = 0; i < longest->len; i++)
    add_slice_link (facts, "", g_array_index (longest, ThrSliceRef, i), FALSE);
}

static void
describe_nesting (ThrSliceRef slice, ThrHit *facts)
{
  ThrSliceRef parent = { slice.track, slice.depth - 1, THR_SLICE_NONE };

  if (thr_slice_ref_get (slice).depth > 0)
    parent.index = thr_slice_track_find (slice.track, parent.depth, thr_slice_ref_get (slice).start, 0);
  if (parent.index != THR_SLICE_NONE)
    add_slice_link (facts, C_ ("slice", "Parent"), parent, FALSE);
  if (slice.track->class->nests)
    describe_children (slice, facts);
}

static void
describe_slice (const ThrTracks *tracks, const ThrHit *bar, ThrHit *facts)
{
  const GArray *flows = thr_hit_list_flows (bar, tracks);
  ThrSliceRef slice = bar->slice;

  if (slice.track->class->nests || slice.track->class->has_own_depths)
    describe_nesting (slice, facts);
  for (guint i = 0; i < MIN (flows->len, MAX_LISTED_FLOWS); i++)
    {
      const ThrFlow *flow = &g_array_index (flows, ThrFlow, i);
      gboolean leaves = thr_slice_ref_equal (flow->from, slice);

      /* Translators: before the name of another slice. */
      add_slice_link (facts, leaves ? _ ("Leads to") : _ ("Follows from"), leaves ? flow->to : flow->from,
                      flow->to.track != flow->from.track);
    }
  describe_arguments (tracks->trace, slice, facts);
}

void
thr_bar_describe (const ThrTracks *tracks, const ThrHit *bar, ThrHit *facts)
{
  describe_time_spent (tracks, bar, facts);
  if (bar->slice.track != NULL)
    describe_slice (tracks, bar, facts);
}

struct _ThrBarDetails
{
  GtkWidget parent_instance;

  ThrDocument *document;
  ThrViewState *state;
  GtkWidget *content; /* NULL while no bar is selected */
};

G_DEFINE_FINAL_TYPE (ThrBarDetails, thr_bar_details, GTK_TYPE_WIDGET)

#define FACT_KEY "thr-fact"

/* Each link selects something, so it does so even if that is already in view. */
static gboolean
on_link_activated (GtkWidget *label, const char *address, ThrBarDetails *self)
{
  const ThrVisibility *visibility = thr_document_get_visibility (self->document);
  const ThrHitFact fact = *(const ThrHitFact *) g_object_get_data (G_OBJECT (label), FACT_KEY);
  ThrEntryId entry = fact.entry != THR_ENTRY_NONE
                         ? fact.entry
                         : thr_entries_find_time (&visibility->trace->entries, fact.time);

  thr_view_state_announce_jump (self->state);
  thr_view_state_select (self->state, thr_visibility_find_nearest_listed (visibility, entry));
  thr_view_state_reveal (self->state, fact.entry != THR_ENTRY_NONE
                                          ? thr_trace_get_entry_time (visibility->trace, entry)
                                          : fact.time);
  if (fact.slice.track != NULL)
    {
      ThrSlice slice = thr_slice_ref_get (fact.slice);

      thr_view_state_show_place (self->state, &(ThrPlace){ slice.start, slice.end, entry, THR_TASK_NONE,
                                                           THR_PLACE_NO_CPU, fact.slice.track });
    }
  return TRUE;
}

static GtkWidget *
new_value (ThrBarDetails *self, const ThrHitFact *fact)
{
  GtkWidget *label = thr_wrapping_label_new_with_text (fact->value, "numeric");

  if (fact->entry != THR_ENTRY_NONE || fact->time != THR_TIME_NONE)
    {
      g_autofree char *markup =
          g_markup_printf_escaped ("<a href=\"\">%s</a>", gtk_label_get_text (GTK_LABEL (label)));
      ThrHitFact target = { .time = fact->time, .entry = fact->entry, .slice = fact->slice };

      gtk_label_set_markup (GTK_LABEL (label), markup);
      g_object_set_data_full (G_OBJECT (label), FACT_KEY, g_memdup2 (&target, sizeof target), g_free);
      g_signal_connect (label, "activate-link", G_CALLBACK (on_link_activated), self);
    }
  gtk_widget_set_hexpand (label, TRUE);
  return label;
}

static void
add_row (GtkGrid *grid, int row, const char *label, GtkWidget *value)
{
  GtkWidget *name = thr_wrapping_label_new_with_text (label, "dim-label");

  gtk_label_set_wrap (GTK_LABEL (name), FALSE);
  gtk_grid_attach (grid, name, 0, row, 1, 1);
  gtk_grid_attach (grid, value, 1, row, 1, 1);
}

/* What thr_bar_describe() adds follows the first fact, which is the duration. */
static GtkWidget *
new_table (ThrBarDetails *self, const ThrHit *bar)
{
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 14, "row-spacing", 3, "margin-top", 10,
                                "margin-bottom", 10, NULL);
  const ThrTracks *tracks = thr_document_get_tracks (self->document);
  g_autoptr (ThrHit) more = thr_hit_new (NULL, bar->time_unit);
  int row = 0;

  if (tracks != NULL)
    thr_bar_describe (tracks, bar, more);

  for (guint i = 0; i < bar->facts->len; i++)
    {
      const ThrHitFact *fact = &g_array_index (bar->facts, ThrHitFact, i);

      add_row (grid, row++, fact->label, new_value (self, fact));
      for (guint k = 0; i == 0 && k < more->facts->len; k++)
        {
          fact = &g_array_index (more->facts, ThrHitFact, k);
          add_row (grid, row++, fact->label, new_value (self, fact));
        }
    }
  return GTK_WIDGET (grid);
}

static void
on_zoom_clicked (ThrBarDetails *self)
{
  const ThrHit *bar = thr_view_state_get_bar (self->state);

  thr_view_state_frame (self->state, bar->start, bar->end);
}

static void
on_mark_clicked (ThrBarDetails *self)
{
  const ThrHit *bar = thr_view_state_get_bar (self->state);

  thr_view_state_mark_interval (self->state, bar->start, bar->end);
}

static void
add_button (ThrBarDetails *self, GtkWidget *box, const char *label, void (*handler) (ThrBarDetails *))
{
  GtkWidget *button = gtk_button_new_with_label (label);

  /* Or beside the Filters dialog they would make the window wider than a small screen. */
  gtk_label_set_ellipsize (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button))), PANGO_ELLIPSIZE_END);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (handler), self);
  gtk_widget_set_tooltip_text (button, label);
  gtk_box_append (GTK_BOX (box), button);
}

static void
update (ThrBarDetails *self)
{
  const ThrHit *bar = thr_view_state_get_bar (self->state);
  GtkWidget *buttons;
  ThrSubject subject;

  g_clear_pointer (&self->content, gtk_widget_unparent);
  gtk_widget_set_visible (GTK_WIDGET (self), bar != NULL);
  if (bar == NULL)
    return;

  buttons = g_object_new (GTK_TYPE_BOX, "spacing", 6, "margin-top", 8, NULL);
  if (thr_hit_get_subject (bar, thr_document_get_tracks (self->document), &subject))
    gtk_box_append (GTK_BOX (buttons), g_object_new (GTK_TYPE_BUTTON, "label", _ ("Explain"), "action-name",
                                                     "win.explain", NULL));
  /* Translators: a verb; the button zooms to the selected bar. */
  add_button (self, buttons, _ ("Zoom"), on_zoom_clicked);
  add_button (self, buttons, _ ("Set Markers"), on_mark_clicked);

  self->content = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  gtk_box_append (GTK_BOX (self->content), thr_wrapping_label_new_with_text (bar->title, "heading"));
  if (bar->subtitle != NULL)
    gtk_box_append (GTK_BOX (self->content), thr_wrapping_label_new_with_text (bar->subtitle, "dim-label"));
  gtk_box_append (GTK_BOX (self->content), buttons);
  gtk_box_append (GTK_BOX (self->content), new_table (self, bar));
  gtk_box_append (GTK_BOX (self->content), gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));
  gtk_widget_set_parent (self->content, GTK_WIDGET (self));
}

static void
thr_bar_details_dispose (GObject *object)
{
  ThrBarDetails *self = THR_BAR_DETAILS (object);

  g_clear_pointer (&self->content, gtk_widget_unparent);
  g_clear_object (&self->state);
  g_clear_object (&self->document);

  G_OBJECT_CLASS (thr_bar_details_parent_class)->dispose (object);
}

static void
thr_bar_details_class_init (ThrBarDetailsClass *class)
{
  G_OBJECT_CLASS (class)->dispose = thr_bar_details_dispose;
  gtk_widget_class_set_layout_manager_type (GTK_WIDGET_CLASS (class), GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (class), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
thr_bar_details_init (ThrBarDetails *self)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Selected bar"),
                                  -1);
}

GtkWidget *
thr_bar_details_new (ThrDocument *document, ThrViewState *view_state)
{
  ThrBarDetails *self = g_object_new (THR_TYPE_BAR_DETAILS, NULL);

  self->document = g_object_ref (document);
  self->state = g_object_ref (view_state);
  thr_follow (self, view_state, "bar-changed", update);
  update (self);
  return GTK_WIDGET (self);
}
