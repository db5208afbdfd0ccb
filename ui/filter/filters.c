/* Keeps a checklist for each kind of rule in step with the filter, and one with the graph's lanes. */

#include "ui/filter/filters.h"

#include "core/filter/edit.h"
#include "ui/filter/checklist.h"
#include "ui/signals.h"
#include "ui/widgets/accessible-names.h"

#include <glib/gi18n.h>

#define LANES_PER_STEP 16384

#define N_RULE_PAGES (THR_RULE_BUFFER + 1)
#define FLOATING_WIDTH 420
#define FLOATING_HEIGHT 560

enum
{
  LANE_SHOWN = 1,
  LANE_PINNED = 2,
};

#define LIST_AND_GRAPH                                                                                       \
  { { N_ ("List"), THR_VISIBLE_TEXT }, { N_ ("Graph"), THR_VISIBLE_TICK } }, THR_VISIBLE_ALL

static const ThrChecklistStyle rule_styles[N_RULE_PAGES] = {
  [THR_RULE_TASK] = { N_ ("Tasks"), N_ ("Find a process, thread or PID"), LIST_AND_GRAPH, THR_BY_CPU_TIME,
                      TRUE, TRUE },
  /* Translators: ticks are the marks of single events in the graph. */
  [THR_RULE_EVENT] = { N_ ("Events"),
                       N_ ("Find an event or system"),
                       { { N_ ("List"), THR_VISIBLE_TEXT }, { N_ ("Ticks"), THR_VISIBLE_EVENT } },
                       THR_VISIBLE_TEXT | THR_VISIBLE_EVENT,
                       THR_BY_EVENTS,
                       TRUE },
  [THR_RULE_CPU] = { N_ ("CPUs"), N_ ("Find a CPU"), LIST_AND_GRAPH, THR_BY_POSITION, TRUE },
  [THR_RULE_BUFFER] = { N_ ("Buffers"), N_ ("Find a buffer"), LIST_AND_GRAPH, THR_BY_POSITION, TRUE },
};

static const ThrChecklistStyle lane_style = {
  N_ ("Lanes"),
  N_ ("Find a lane, process or PID"),
  { { N_ ("Shown"), LANE_SHOWN }, { N_ ("Pinned"), LANE_PINNED } },
  LANE_SHOWN,
};

typedef struct
{
  ThrFilters *filters;
  ThrRuleKind kind;
  ThrChecklist *list;
  ThrJob *listing;
  ThrRule *awaited; /* to go to once there are choices, or NULL */
} RulePage;

struct _ThrFilters
{
  AdwBin parent_instance;

  GtkWidget *content, *float_button, *close_button;
  GtkStack *stack;
  GtkWindow *window; /* NULL unless it is open and floats */
  gboolean is_open, is_floating;

  ThrDocument *document;
  ThrViewState *view_state;
  ThrLaneCatalog *catalog;
  RulePage pages[N_RULE_PAGES];

  ThrChecklist *lane_list;
  GPtrArray *lanes; /* by their ids in that */
  guint n_known_lanes;
  ThrChoices *lane_choices; /* while they are being listed */
  GPtrArray *unlisted;      /* the top-level lanes that are still to go into them, last first */
  guint listing_source;
};

enum
{
  LANE_CHOSEN,
  FLOAT_WANTED,
  CLOSED,
  N_SIGNALS
};

enum
{
  PROP_OPEN = 1,
  PROP_FLOATING,
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (ThrFilters, thr_filters, ADW_TYPE_BIN)

/* The pages of rules */

typedef struct
{
  ThrTrace *trace;
  ThrRuleKind kind;
  ThrChoices *choices;
} Listing;

static void
listing_free (gpointer data)
{
  g_autofree Listing *listing = data;

  g_clear_pointer (&listing->choices, thr_choices_free);
  thr_trace_unref (listing->trace);
}

static gboolean
list_choices (gpointer data, ThrJob *job, GError **error)
{
  Listing *listing = data;

  listing->choices = thr_choices_new_for_rules (listing->trace, listing->kind, thr_job_get_cancellable (job));
  return TRUE;
}

static guint8 *
create_bits (const RulePage *page)
{
  ThrDocument *document = page->filters->document;

  return thr_filter_create_table (thr_document_get_filter (document), page->kind,
                                  thr_document_get_trace (document));
}

static void
reveal_awaited (RulePage *page)
{
  if (page->awaited == NULL || !thr_checklist_has_choices (page->list))
    return;
  thr_checklist_reveal (page->list, page->awaited);
  g_clear_pointer (&page->awaited, thr_rule_unref);
}

static void
on_listed (gpointer self, gpointer data, const GError *error)
{
  Listing *listing = data;
  RulePage *page = &THR_FILTERS (self)->pages[listing->kind];

  thr_checklist_set_choices (page->list, g_steal_pointer (&listing->choices), create_bits (page));
  reveal_awaited (page);
}

/* A page costs nothing while it is out of sight. */
static void
update_page (RulePage *page)
{
  static const ThrJobClass class = { list_choices, on_listed, listing_free };
  ThrTrace *trace = thr_document_get_trace (page->filters->document);

  if (!gtk_widget_get_mapped (GTK_WIDGET (page->list)))
    return;
  if (thr_checklist_has_choices (page->list))
    thr_checklist_set_bits (page->list, create_bits (page));
  else if (page->listing == NULL)
    thr_job_start (&page->listing, page->filters, &class,
                   g_memdup2 (&(Listing){ thr_trace_ref (trace), page->kind }, sizeof (Listing)));
}

static void
update_pages (ThrFilters *self)
{
  for (guint i = 0; i < N_RULE_PAGES; i++)
    update_page (&self->pages[i]);
  gtk_widget_set_visible (GTK_WIDGET (self->pages[THR_RULE_BUFFER].list),
                          thr_document_get_trace (self->document)->n_buffers > 1);
}

static void
forget_trace (ThrFilters *self)
{
  for (RulePage *page = self->pages; page < self->pages + N_RULE_PAGES; page++)
    {
      thr_job_cancel (&page->listing);
      g_clear_pointer (&page->awaited, thr_rule_unref);
      thr_checklist_set_choices (page->list, NULL, NULL);
    }
}

/* Hide All makes a rule that shows nothing, so that what is ticked next is all that the rules name. */
static ThrFilter *
apply_edit (const RulePage *page, const ThrChecklistEdit *edit)
{
  const ThrFilter *filter = thr_document_get_filter (page->filters->document);
  const ThrTrace *trace = thr_document_get_trace (page->filters->document);
  ThrRuleKind kind = edit->are_processes ? THR_RULE_PROCESS : page->kind;
  g_autoptr (GArray) none = g_array_new (FALSE, FALSE, sizeof (guint32));

  if (edit->is_everything)
    return edit->verb == THR_CHECKLIST_UNTICK
               ? thr_filter_show_only (filter, trace, page->kind, none, THR_RULE_SHOW)
               : thr_filter_show_all (filter, kind);
  if (edit->verb == THR_CHECKLIST_TICK_ONLY)
    return thr_filter_show_only (filter, trace, kind, edit->ids, THR_RULE_SHOW);
  return thr_filter_set_shown (filter, trace, kind, edit->ids, edit->bits, edit->verb == THR_CHECKLIST_TICK);
}

static void
on_rules_edited (RulePage *page, const ThrChecklistEdit *edit)
{
  g_autoptr (ThrFilter) filter = apply_edit (page, edit);

  thr_document_set_filter (page->filters->document, filter);
  if (edit->verb == THR_CHECKLIST_TICK_ONLY)
    thr_view_state_show_chosen (page->filters->view_state, filter->rules[filter->n_rules - 1]);
}

static void
on_choice_activated (RulePage *page, guint id)
{
  ThrFilters *self = page->filters;
  ThrLane *lane = page->kind == THR_RULE_EVENT ? thr_lane_catalog_get_event_lane (self->catalog, id)
                  : page->kind == THR_RULE_CPU ? thr_lane_catalog_get_cpu_lane (self->catalog, id)
                                               : NULL;

  if (page->kind == THR_RULE_TASK)
    thr_view_state_show_task (self->view_state, id, THR_TIME_NONE);
  else if (lane != NULL)
    g_signal_emit (self, signals[LANE_CHOSEN], 0, lane);
}

/* The page of lanes */

static ThrLaneModel *
get_model (ThrFilters *self)
{
  return thr_lane_catalog_get_model (self->catalog);
}

static void
add_lane (ThrFilters *self, guint parent, ThrLane *lane)
{
  guint index;

  if (thr_lane_is_group (lane) && lane->children->len == 0)
    return;

  index = thr_choices_add (self->lane_choices, parent,
                           (ThrChoice){ lane->title, lane->subtitle, .tint = lane->tint });
  for (guint i = 0; thr_lane_is_group (lane) && i < lane->children->len; i++)
    add_lane (self, index, lane->children->pdata[i]);
  if (!thr_lane_is_group (lane))
    {
      thr_choices_add_id (self->lane_choices, self->lanes->len, 0, 0);
      g_ptr_array_add (self->lanes, lane);
    }
}

/* A lane that a rule hides is not shown, whatever was chosen for it. */
static guint8 *
create_lane_bits (ThrFilters *self)
{
  const ThrVisibility *visibility = thr_document_get_visibility (self->document);
  guint8 *bits = g_new (guint8, self->lanes->len + 1);

  for (guint id = 0; id < self->lanes->len; id++)
    {
      const ThrLane *lane = self->lanes->pdata[id];

      bits[id] = (lane->shown && !thr_lane_is_hidden (lane, visibility) ? LANE_SHOWN : 0)
                 | (lane->pinned ? LANE_PINNED : 0);
    }
  return bits;
}

static void
stop_listing_lanes (ThrFilters *self)
{
  g_clear_handle_id (&self->listing_source, g_source_remove);
  g_clear_pointer (&self->unlisted, g_ptr_array_unref);
  g_clear_pointer (&self->lane_choices, thr_choices_free);
}

static void
forget_lanes (ThrFilters *self)
{
  stop_listing_lanes (self);
  thr_checklist_set_choices (self->lane_list, NULL, NULL);
  g_ptr_array_set_size (self->lanes, 0);
}

static void update_lanes (ThrFilters *self);

static gboolean
list_more_lanes (gpointer data)
{
  ThrFilters *self = data;
  guint end = self->lanes->len + LANES_PER_STEP;

  while (self->unlisted->len > 0 && self->lanes->len < end)
    add_lane (self, THR_CHOICE_NONE, g_ptr_array_steal_index (self->unlisted, self->unlisted->len - 1));
  if (self->unlisted->len > 0)
    return G_SOURCE_CONTINUE;

  thr_checklist_set_choices (self->lane_list, g_steal_pointer (&self->lane_choices), create_lane_bits (self));
  stop_listing_lanes (self);
  if (thr_lane_model_count (get_model (self)) != self->n_known_lanes)
    update_lanes (self);
  return G_SOURCE_REMOVE;
}

/* Lanes are listed again only once all that are awaited have come. */
static void
update_lanes (ThrFilters *self)
{
  const GPtrArray *top_level = thr_lane_model_get_lanes (get_model (self));

  if (!gtk_widget_get_mapped (GTK_WIDGET (self->lane_list)) || self->unlisted != NULL)
    return;
  if (self->lanes->len > 0
      && (thr_lane_model_count (get_model (self)) == self->n_known_lanes
          || !thr_lane_catalog_is_settled (self->catalog)))
    {
      thr_checklist_set_bits (self->lane_list, create_lane_bits (self));
      return;
    }

  forget_lanes (self);
  self->n_known_lanes = thr_lane_model_count (get_model (self));
  self->lane_choices = thr_choices_new (self->n_known_lanes);
  self->unlisted = g_ptr_array_sized_new (top_level->len);
  for (guint i = top_level->len; i-- > 0;)
    g_ptr_array_add (self->unlisted, top_level->pdata[i]);
  if (list_more_lanes (self))
    self->listing_source = g_idle_add (list_more_lanes, self);
}

static void
on_lanes_edited (ThrFilters *self, const ThrChecklistEdit *edit)
{
  g_autoptr (GPtrArray) lanes = g_ptr_array_new ();
  gboolean is_on = edit->verb != THR_CHECKLIST_UNTICK;
  ThrLaneModel *model = get_model (self);

  thr_lane_model_freeze (model);
  for (guint id = 0; edit->verb == THR_CHECKLIST_TICK_ONLY && id < self->lanes->len; id++)
    thr_lane_model_set_shown (model, self->lanes->pdata[id], FALSE);
  for (guint i = 0; i < edit->ids->len; i++)
    {
      ThrLane *lane = self->lanes->pdata[g_array_index (edit->ids, guint32, i)];

      g_ptr_array_add (lanes, lane);
      if (edit->bits == LANE_PINNED)
        thr_lane_model_set_pinned (model, lane, is_on && i < THR_MAX_LANES_AT_ONCE);
      else if (is_on)
        thr_lane_model_expose (model, lane);
      else
        thr_lane_model_set_shown (model, lane, FALSE);
    }
  thr_lane_model_announce_change (model);
  thr_lane_model_thaw (model);

  if (is_on && !edit->is_everything)
    {
      thr_lane_catalog_lift_rules (self->catalog, lanes);
      g_signal_emit (self, signals[LANE_CHOSEN], 0, lanes->pdata[0]);
    }
}

static void
on_lane_activated (ThrFilters *self, guint id)
{
  g_signal_emit (self, signals[LANE_CHOSEN], 0, self->lanes->pdata[id]);
}

/* Docking and floating */

static void
close_pages (ThrFilters *self)
{
  g_object_set (self, "open", FALSE, NULL);
}

static void
take_back_content (ThrFilters *self)
{
  GtkWindow *window = g_steal_pointer (&self->window);

  if (window == NULL)
    return;
  g_signal_handlers_disconnect_by_data (window, self);
  gtk_window_set_focus (window, NULL);
  adw_window_set_content (ADW_WINDOW (window), NULL);
  adw_bin_set_child (ADW_BIN (self), self->content);
  gtk_window_destroy (window);
}

/* It has gone with the main window. The template keeps the content alive. */
static void
forget_window (ThrFilters *self)
{
  self->window = NULL;
}

static gboolean
on_close_request (ThrFilters *self)
{
  close_pages (self);
  return GDK_EVENT_STOP;
}

static void
float_content (ThrFilters *self)
{
  adw_bin_set_child (ADW_BIN (self), NULL);
  self->window = g_object_new (ADW_TYPE_WINDOW, "title", _ ("Filters"), "default-width", FLOATING_WIDTH,
                               "default-height", FLOATING_HEIGHT, "content", self->content, NULL);
  g_signal_connect_swapped (self->window, "close-request", G_CALLBACK (on_close_request), self);
  g_signal_connect_swapped (self->window, "unrealize", G_CALLBACK (forget_window), self);
  g_signal_emit (self, signals[FLOAT_WANTED], 0, self->window);
}

static void
update_place (ThrFilters *self)
{
  const char *move = self->is_floating ? _ ("Dock Beside the Graph") : _ ("Float as a Window");
  gboolean had_focus = self->window != NULL || gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL;

  if (had_focus && self->window == NULL)
    g_signal_emit (self, signals[CLOSED], 0);
  take_back_content (self);
  if (self->is_open && self->is_floating)
    float_content (self);

  gtk_widget_set_visible (GTK_WIDGET (self), self->is_open && !self->is_floating);
  gtk_widget_set_visible (self->close_button, self->is_floating);
  gtk_button_set_icon_name (GTK_BUTTON (self->float_button),
                            self->is_floating ? "view-dual-symbolic" : "window-new-symbolic");
  gtk_widget_set_tooltip_text (self->float_button, move);
  thr_widget_set_accessible_name (self->float_button, move);
  if (self->is_open)
    gtk_widget_grab_focus (gtk_stack_get_visible_child (self->stack));
}

static gboolean
on_key_pressed (ThrFilters *self, guint key, guint code, GdkModifierType modifiers, GtkEventController *keys)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (self->content));

  /* In a menu, it closes only that. */
  if (key != GDK_KEY_Escape || (focus != NULL && gtk_widget_get_ancestor (focus, GTK_TYPE_POPOVER) != NULL))
    return GDK_EVENT_PROPAGATE;
  close_pages (self);
  return GDK_EVENT_STOP;
}

static void
show_page (ThrFilters *self, ThrChecklist *list)
{
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (list));
  g_object_set (self, "open", TRUE, NULL);
  if (self->window != NULL)
    gtk_window_present (self->window);
  gtk_widget_grab_focus (GTK_WIDGET (list));
}

void
thr_filters_show_rules (ThrFilters *self, ThrRuleKind kind, ThrRule *rule)
{
  RulePage *page = &self->pages[thr_rule_kind_get_base (kind)];

  show_page (self, page->list);
  g_clear_pointer (&page->awaited, thr_rule_unref);
  page->awaited = rule != NULL ? thr_rule_ref (rule) : NULL;
  reveal_awaited (page);
}

void
thr_filters_show_lanes (ThrFilters *self)
{
  show_page (self, self->lane_list);
}

/* The widget */

static gboolean *
get_flag (GObject *object, guint id)
{
  return id == PROP_OPEN ? &THR_FILTERS (object)->is_open : &THR_FILTERS (object)->is_floating;
}

static void
thr_filters_get_property (GObject *object, guint id, GValue *value, GParamSpec *property)
{
  g_value_set_boolean (value, *get_flag (object, id));
}

static void
thr_filters_set_property (GObject *object, guint id, const GValue *value, GParamSpec *property)
{
  if (*get_flag (object, id) == g_value_get_boolean (value))
    return;
  *get_flag (object, id) = g_value_get_boolean (value);
  update_place (THR_FILTERS (object));
}

static void
thr_filters_dispose (GObject *object)
{
  ThrFilters *self = THR_FILTERS (object);

  if (self->document != NULL)
    {
      take_back_content (self);
      forget_trace (self);
      forget_lanes (self);
      g_signal_handlers_disconnect_by_data (self->document, self);
      g_signal_handlers_disconnect_by_data (self->catalog, self);
      g_signal_handlers_disconnect_by_data (get_model (self), self);
    }
  G_OBJECT_CLASS (thr_filters_parent_class)->dispose (object);
  g_clear_pointer (&self->lanes, g_ptr_array_unref);
  g_clear_object (&self->catalog);
  g_clear_object (&self->view_state);
  g_clear_object (&self->document);
}

static void
thr_filters_class_init (ThrFiltersClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  object_class->get_property = thr_filters_get_property;
  object_class->set_property = thr_filters_set_property;
  object_class->dispose = thr_filters_dispose;
  g_object_class_install_property (object_class, PROP_OPEN,
                                   g_param_spec_boolean ("open", NULL, NULL, FALSE, G_PARAM_READWRITE));
  g_object_class_install_property (object_class, PROP_FLOATING,
                                   g_param_spec_boolean ("floating", NULL, NULL, FALSE, G_PARAM_READWRITE));
  signals[LANE_CHOSEN] = thr_signal_new (class, "lane-chosen", 1, G_TYPE_POINTER);
  signals[FLOAT_WANTED] = thr_signal_new (class, "float-wanted", 1, GTK_TYPE_WINDOW);
  signals[CLOSED] = thr_signal_new (class, "closed", 0);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/filter/filters.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrFilters, content);
  gtk_widget_class_bind_template_child (widget_class, ThrFilters, float_button);
  gtk_widget_class_bind_template_child (widget_class, ThrFilters, close_button);
  gtk_widget_class_bind_template_child (widget_class, ThrFilters, stack);
  gtk_widget_class_bind_template_callback (widget_class, close_pages);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
}

static void
thr_filters_init (ThrFilters *self)
{
  self->lanes = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
}

static ThrChecklist *
add_page (ThrFilters *self, const ThrChecklistStyle *style)
{
  ThrChecklist *list = thr_checklist_new (style);

  g_object_bind_property (
      list, "visible", gtk_stack_add_titled (self->stack, GTK_WIDGET (list), style->title, _ (style->title)),
      "visible", G_BINDING_DEFAULT);
  return list;
}

GtkWidget *
thr_filters_new (ThrDocument *document, ThrViewState *view_state, ThrLaneCatalog *catalog)
{
  ThrFilters *self = g_object_new (THR_TYPE_FILTERS, NULL);

  self->document = g_object_ref (document);
  self->view_state = g_object_ref (view_state);
  self->catalog = g_object_ref (catalog);

  for (ThrRuleKind kind = 0; kind < N_RULE_PAGES; kind++)
    {
      RulePage *page = &self->pages[kind];

      *page = (RulePage){ self, kind, add_page (self, &rule_styles[kind]) };
      g_signal_connect_swapped (page->list, "map", G_CALLBACK (update_page), page);
      g_signal_connect_swapped (page->list, "edited", G_CALLBACK (on_rules_edited), page);
      g_signal_connect_swapped (page->list, "activated", G_CALLBACK (on_choice_activated), page);
    }
  thr_follow (self, document, "trace-changing", forget_trace);
  thr_follow (self, document, "filter-changed", update_pages);

  self->lane_list = add_page (self, &lane_style);
  thr_follow (self, self->lane_list, "map", update_lanes);
  thr_follow (self, self->lane_list, "edited", on_lanes_edited);
  thr_follow (self, self->lane_list, "activated", on_lane_activated);
  thr_follow (self, get_model (self), "clearing", forget_lanes);
  thr_follow (self, get_model (self), "changed", update_lanes);
  thr_follow (self, catalog, "settled", update_lanes);

  update_pages (self);
  update_place (self);
  return GTK_WIDGET (self);
}
