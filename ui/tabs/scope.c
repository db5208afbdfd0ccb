/* Keeps its own copy of the range, which is what lets it stay behind. */

#include "ui/tabs/scope.h"

#include "ui/signals.h"

#include <glib/gi18n.h>

#define SETTLE_MS 120

struct _ThrScope
{
  GObject parent_instance;

  ThrDocument *document;
  ThrViewState *view_state;
  ThrFilter *no_rules;

  ThrScopeRange range;
  gboolean obeys_rules;
  gboolean has_times; /* a marker may be missing */
  ThrTime from, to;
  guint settle_source;
};

enum
{
  PROP_RANGE = 1,
  PROP_OBEYS_RULES,
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (ThrScope, thr_scope, G_TYPE_OBJECT)

static void
read_times (ThrScope *self)
{
  self->from = G_MININT64;
  self->to = G_MAXINT64;
  if (self->range == THR_SCOPE_VISIBLE)
    thr_view_state_get_range (self->view_state, &self->from, &self->to);
  self->has_times = self->range != THR_SCOPE_MARKERS
                    || thr_view_state_get_marked_interval (self->view_state, &self->from, &self->to);
}

static gboolean
announce (gpointer data)
{
  ThrScope *self = data;

  g_clear_handle_id (&self->settle_source, g_source_remove);
  g_signal_emit (self, changed_signal, 0);
  return G_SOURCE_REMOVE;
}

static void
follow_move (ThrScope *self, ThrScopeRange moved)
{
  if (moved != self->range || thr_view_state_is_guided (self->view_state))
    return;
  read_times (self);
  g_clear_handle_id (&self->settle_source, g_source_remove);
  self->settle_source = g_timeout_add (SETTLE_MS, announce, self);
}

static void
on_range_changed (ThrScope *self)
{
  follow_move (self, THR_SCOPE_VISIBLE);
}

static void
on_markers_changed (ThrScope *self)
{
  follow_move (self, THR_SCOPE_MARKERS);
}

static void
on_visibility_changed (ThrScope *self)
{
  if (self->obeys_rules)
    announce (self);
}

ThrScopeRange
thr_scope_get_choice (ThrScope *self)
{
  return self->range;
}

const char *
thr_scope_range_get_label (ThrScopeRange range)
{
  static const char *const labels[] = { N_ ("Whole Trace"), N_ ("Visible Range"), N_ ("Between Markers") };

  return _ (labels[range]);
}

const char *
thr_scope_get_range (ThrScope *self, ThrTime *from, ThrTime *to)
{
  *from = self->from;
  *to = self->to;
  return self->has_times ? NULL : _ ("Set markers A and B, with Ctrl+drag in the graph or the keys 1 and 2");
}

const char *
thr_scope_get_listed_range (ThrScope *self, ThrTime *from, ThrTime *to)
{
  g_autoptr (GArray) ranges = thr_filter_list_time_ranges (thr_scope_get_filter (self), THR_VISIBLE_TEXT);
  const char *advice = thr_scope_get_range (self, from, to);

  *from = MAX (*from, g_array_index (ranges, ThrTimeRange, 0).from);
  *to = MAX (MIN (*to, g_array_index (ranges, ThrTimeRange, ranges->len - 1).to), *from);
  return advice;
}

ThrFilter *
thr_scope_get_filter (ThrScope *self)
{
  return self->obeys_rules ? thr_document_get_visibility (self->document)->filter : self->no_rules;
}

gboolean
thr_scope_is_settling (ThrScope *self)
{
  return self->settle_source != 0;
}

static void
thr_scope_get_property (GObject *object, guint id, GValue *value, GParamSpec *property)
{
  if (id == PROP_RANGE)
    g_value_set_uint (value, THR_SCOPE (object)->range);
  else
    g_value_set_boolean (value, THR_SCOPE (object)->obeys_rules);
}

static void
thr_scope_set_property (GObject *object, guint id, const GValue *value, GParamSpec *property)
{
  ThrScope *self = THR_SCOPE (object);

  if (id == PROP_RANGE)
    {
      self->range = g_value_get_uint (value);
      read_times (self);
    }
  else
    self->obeys_rules = g_value_get_boolean (value);
  announce (self);
}

static void
thr_scope_finalize (GObject *object)
{
  ThrScope *self = THR_SCOPE (object);

  g_clear_handle_id (&self->settle_source, g_source_remove);
  thr_filter_unref (self->no_rules);
  g_object_unref (self->view_state);
  g_object_unref (self->document);
  G_OBJECT_CLASS (thr_scope_parent_class)->finalize (object);
}

static void
thr_scope_class_init (ThrScopeClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);

  object_class->get_property = thr_scope_get_property;
  object_class->set_property = thr_scope_set_property;
  object_class->finalize = thr_scope_finalize;
  g_object_class_install_property (
      object_class, PROP_RANGE,
      g_param_spec_uint ("range", NULL, NULL, 0, THR_N_SCOPE_RANGES - 1, 0, G_PARAM_READWRITE));
  g_object_class_install_property (object_class, PROP_OBEYS_RULES,
                                   g_param_spec_boolean ("obeys-rules", NULL, NULL, TRUE, G_PARAM_READWRITE));
  changed_signal = thr_signal_new (class, "changed", 0);
}

static void
thr_scope_init (ThrScope *self)
{
  self->no_rules = thr_filter_new (NULL, 0);
  self->obeys_rules = TRUE;
}

ThrScope *
thr_scope_new (ThrDocument *document, ThrViewState *view_state)
{
  ThrScope *self = g_object_new (THR_TYPE_SCOPE, NULL);

  self->document = g_object_ref (document);
  self->view_state = g_object_ref (view_state);
  read_times (self);
  thr_follow (self, document, "trace-changed", read_times);
  thr_follow (self, document, "visibility-changed", on_visibility_changed);
  thr_follow (self, view_state, "range-changed", on_range_changed);
  thr_follow (self, view_state, "markers-changed", on_markers_changed);
  return self;
}
