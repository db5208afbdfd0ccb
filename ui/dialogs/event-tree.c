/* A tree of the events that the kernel offers, which is fetched on a worker. */

#include "ui/dialogs/event-tree.h"

#include "core/base/job.h"
#include "core/recorder/connection.h"
#include "ui/signals.h"
#include "ui/widgets/accessible-names.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/short-text.h"

#include <glib/gi18n.h>

/* A system or an event in the tree of what can be recorded, and whether it is chosen.
 *
 * Properties: label, and the writable filter and chosen. A system is chosen when all of its
 * events are and partly-chosen when some are. An event that is chosen is filterable. */

#define THR_TYPE_EVENT_NODE (thr_event_node_get_type ())
G_DECLARE_FINAL_TYPE (ThrEventNode, thr_event_node, THR, EVENT_NODE, GObject)

struct _ThrEventNode
{
  GObject parent_instance;

  char *name;           /* "system" or "system:event" */
  ThrEventNode *system; /* NULL for a system */
  GListStore *events;   /* NULL for an event */
  guint n_chosen;       /* events; for an event, 0 or 1 */
  char *filter;         /* "" for none */
};

enum
{
  PROP_LABEL = 1,
  PROP_CHOSEN,
  PROP_PARTLY_CHOSEN,
  PROP_FILTERABLE,
  PROP_FILTER,
  N_PROPERTIES
};

G_DEFINE_FINAL_TYPE (ThrEventNode, thr_event_node, G_TYPE_OBJECT)

static guint
count_events (ThrEventNode *self)
{
  return self->events != NULL ? g_list_model_get_n_items (G_LIST_MODEL (self->events)) : 1;
}

static gboolean
event_node_is_chosen (ThrEventNode *self)
{
  return self->n_chosen == count_events (self);
}

static void
notify_choice (ThrEventNode *self)
{
  g_object_notify (G_OBJECT (self), "chosen");
  g_object_notify (G_OBJECT (self), self->events != NULL ? "partly-chosen" : "filterable");
}

static void
event_node_set_chosen (ThrEventNode *self, gboolean is_chosen)
{
  /* A check box hands back the state that it was just given. */
  if (event_node_is_chosen (self) == is_chosen)
    return;

  if (self->events == NULL)
    {
      self->n_chosen = is_chosen;
      self->system->n_chosen += is_chosen ? 1 : -1;
      notify_choice (self);
      notify_choice (self->system);
      return;
    }

  g_object_freeze_notify (G_OBJECT (self));
  for (guint i = 0; i < count_events (self); i++)
    {
      g_autoptr (ThrEventNode) event = g_list_model_get_item (G_LIST_MODEL (self->events), i);

      event_node_set_chosen (event, is_chosen);
    }
  g_object_thaw_notify (G_OBJECT (self));
}

/* The list holds the node. */
static ThrEventNode *
add_node (GListStore *list, ThrEventNode *system, const char *name, gsize length)
{
  g_autoptr (ThrEventNode) self = g_object_new (THR_TYPE_EVENT_NODE, NULL);

  self->name = g_strndup (name, length);
  self->system = system;
  self->events = system == NULL ? g_list_store_new (THR_TYPE_EVENT_NODE) : NULL;
  g_list_store_append (list, self);
  return self;
}

/* A list of systems, from sorted "system:event" names. */
static GListStore *
event_node_build_tree (const char *const *names)
{
  GListStore *systems = g_list_store_new (THR_TYPE_EVENT_NODE);
  ThrEventNode *system = NULL;

  for (; *names != NULL; names++)
    {
      gsize length = strcspn (*names, ":");

      if ((*names)[length] == '\0')
        continue;
      if (system == NULL || strlen (system->name) != length || !g_str_has_prefix (*names, system->name))
        system = add_node (systems, NULL, *names, length);
      add_node (system->events, system, *names, strlen (*names));
    }
  return systems;
}

static void
thr_event_node_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  ThrEventNode *self = THR_EVENT_NODE (object);

  if (id == PROP_LABEL)
    g_value_set_string (value, self->events != NULL ? self->name : strchr (self->name, ':') + 1);
  else if (id == PROP_FILTER)
    g_value_set_string (value, self->filter);
  else if (id == PROP_CHOSEN)
    g_value_set_boolean (value, event_node_is_chosen (self));
  else if (id == PROP_PARTLY_CHOSEN)
    g_value_set_boolean (value, self->n_chosen > 0 && !event_node_is_chosen (self));
  else
    g_value_set_boolean (value, self->events == NULL && self->n_chosen > 0);
}

static void
thr_event_node_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  ThrEventNode *self = THR_EVENT_NODE (object);

  if (id == PROP_CHOSEN)
    event_node_set_chosen (self, g_value_get_boolean (value));
  else if (self->system != NULL && !g_str_equal (self->filter, g_value_get_string (value)))
    {
      g_free (self->filter);
      self->filter = g_value_dup_string (value);
      g_object_notify_by_pspec (object, spec);
      notify_choice (self->system);
    }
}

static void
thr_event_node_finalize (GObject *object)
{
  ThrEventNode *self = THR_EVENT_NODE (object);

  g_free (self->name);
  g_free (self->filter);
  g_clear_object (&self->events);

  G_OBJECT_CLASS (thr_event_node_parent_class)->finalize (object);
}

static void
thr_event_node_class_init (ThrEventNodeClass *class)
{
  const GParamFlags writable = G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY;
  GObjectClass *object_class = G_OBJECT_CLASS (class);
  GParamSpec *properties[N_PROPERTIES] = {
    [PROP_LABEL] = g_param_spec_string ("label", NULL, NULL, NULL, G_PARAM_READABLE),
    [PROP_CHOSEN] = g_param_spec_boolean ("chosen", NULL, NULL, FALSE, writable),
    [PROP_PARTLY_CHOSEN] = g_param_spec_boolean ("partly-chosen", NULL, NULL, FALSE, G_PARAM_READABLE),
    [PROP_FILTERABLE] = g_param_spec_boolean ("filterable", NULL, NULL, FALSE, G_PARAM_READABLE),
    [PROP_FILTER] = g_param_spec_string ("filter", NULL, NULL, "", writable),
  };

  object_class->get_property = thr_event_node_get_property;
  object_class->set_property = thr_event_node_set_property;
  object_class->finalize = thr_event_node_finalize;
  for (guint id = PROP_LABEL; id < N_PROPERTIES; id++)
    g_object_class_install_property (object_class, id, properties[id]);
}

static void
thr_event_node_init (ThrEventNode *self)
{
  self->filter = g_strdup ("");
}

#define MAX_FAILURE_BYTES 1000

struct _ThrEventTree
{
  AdwBin parent_instance;

  GtkStack *stack, *results;
  GtkLabel *failure;
  GtkWidget *search;
  GtkListView *list;

  char *helper;
  ThrJob *fetching;
  GListStore *systems; /* NULL until they are fetched */
};

G_DEFINE_FINAL_TYPE (ThrEventTree, thr_event_tree, ADW_TYPE_BIN)

static void
emit_changed (ThrEventTree *self)
{
  g_signal_emit_by_name (self, "changed");
}

static gboolean
is_match (gpointer item, gpointer pattern)
{
  g_autofree char *name = g_ascii_strdown (THR_EVENT_NODE (item)->name, -1);

  return pattern == NULL || g_pattern_match_simple (pattern, name);
}

/* The events of a system that match, or NULL for an event. */
static GListModel *
list_matches (gpointer item, gpointer pattern)
{
  ThrEventNode *node = item;

  if (node->events == NULL)
    return NULL;
  return G_LIST_MODEL (
      gtk_filter_list_model_new (G_LIST_MODEL (g_object_ref (node->events)),
                                 GTK_FILTER (gtk_custom_filter_new (is_match, g_strdup (pattern), g_free))));
}

static gboolean
has_matches (gpointer item, gpointer pattern)
{
  g_autoptr (GListModel) matches = list_matches (item, pattern);

  return g_list_model_get_n_items (matches) > 0;
}

static void
show_matches (ThrEventTree *self)
{
  g_autofree char *text =
      g_strstrip (g_ascii_strdown (gtk_editable_get_text (GTK_EDITABLE (self->search)), -1));
  g_autofree char *pattern = text[0] != '\0' ? g_strdup_printf ("*%s*", g_strdelimit (text, "/", ':')) : NULL;
  g_autoptr (GtkSingleSelection) rows = NULL;
  GtkFilterListModel *systems;

  if (self->systems == NULL)
    return;

  systems = gtk_filter_list_model_new (
      G_LIST_MODEL (g_object_ref (self->systems)),
      GTK_FILTER (gtk_custom_filter_new (has_matches, g_strdup (pattern), g_free)));
  rows = gtk_single_selection_new (G_LIST_MODEL (gtk_tree_list_model_new (
      G_LIST_MODEL (systems), FALSE, pattern != NULL, list_matches, g_strdup (pattern), g_free)));
  gtk_list_view_set_model (self->list, GTK_SELECTION_MODEL (rows));
  gtk_stack_set_visible_child_name (self->results,
                                    g_list_model_get_n_items (G_LIST_MODEL (rows)) > 0 ? "some" : "none");
}

typedef struct
{
  char *helper;
  ThrOffer *offer;
} Work;

static void
work_free (gpointer data)
{
  g_autofree Work *work = data;

  g_clear_pointer (&work->offer, thr_offer_free);
  g_free (work->helper);
}

static gboolean
fetch_offer (gpointer data, ThrJob *job, GError **error)
{
  Work *work = data;

  work->offer = thr_offer_fetch (work->helper, THR_RIGHTS_ASKED, thr_job_get_cancellable (job), error);
  return work->offer != NULL;
}

static void
on_fetched (gpointer owner, gpointer data, const GError *error)
{
  const ThrOffer *offer = ((Work *) data)->offer;
  g_autofree char *failure = thr_short_text_new (offer != NULL ? "" : error->message, MAX_FAILURE_BYTES);
  ThrEventTree *self = owner;

  gtk_stack_set_visible_child_name (self->stack, offer != NULL ? "tree" : "start");
  gtk_label_set_text (self->failure, failure);
  if (offer == NULL)
    return;

  self->systems = event_node_build_tree ((const char *const *) offer->events);
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (self->systems)); i++)
    {
      g_autoptr (ThrEventNode) system = g_list_model_get_item (G_LIST_MODEL (self->systems), i);

      thr_follow (self, system, "notify::chosen", emit_changed);
    }
  show_matches (self);
  if (gtk_widget_get_mapped (self->search))
    gtk_widget_grab_focus (self->search);
}

static void
on_fetch (ThrEventTree *self)
{
  static const ThrJobClass class = { fetch_offer, on_fetched, work_free };

  thr_job_start (&self->fetching, self, &class,
                 g_memdup2 (&(Work){ g_strdup (self->helper) }, sizeof (Work)));
  gtk_stack_set_visible_child_name (self->stack, "fetching");
}

void
thr_event_tree_set_helper (ThrEventTree *self, const char *helper)
{
  if (g_strcmp0 (helper, self->helper) == 0)
    return;

  g_free (self->helper);
  self->helper = g_strdup (helper);
  thr_job_cancel (&self->fetching);
  gtk_list_view_set_model (self->list, NULL);
  g_clear_object (&self->systems);
  gtk_stack_set_visible_child_name (self->stack, "start");
}

static gboolean
has_filters (ThrEventNode *system)
{
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (system->events)); i++)
    {
      g_autoptr (ThrEventNode) event = g_list_model_get_item (G_LIST_MODEL (system->events), i);

      if (event->filter[0] != '\0')
        return TRUE;
    }
  return FALSE;
}

static gboolean
add_nodes (GListStore *nodes, ThrRecipe *recipe, GError **error)
{
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (nodes)); i++)
    {
      g_autoptr (ThrEventNode) node = g_list_model_get_item (G_LIST_MODEL (nodes), i);
      g_autofree char *pattern = g_strconcat (node->name, node->events != NULL ? ":*" : "", NULL);

      if (node->n_chosen == 0)
        continue;

      if (node->events != NULL && (!event_node_is_chosen (node) || has_filters (node)))
        {
          if (!add_nodes (node->events, recipe, error))
            return FALSE;
        }
      else if (!thr_recipe_set (recipe, "event", pattern, error)
               || (node->filter[0] != '\0' && !thr_recipe_set (recipe, "filter", node->filter, error)))
        return FALSE;
    }
  return TRUE;
}

gboolean
thr_event_tree_add_to_recipe (ThrEventTree *self, ThrRecipe *recipe, GError **error)
{
  return self->systems == NULL || add_nodes (self->systems, recipe, error);
}

static void
on_row_activated (ThrEventTree *self, guint position)
{
  g_autoptr (GtkTreeListRow) row =
      g_list_model_get_item (G_LIST_MODEL (gtk_list_view_get_model (self->list)), position);
  g_autoptr (ThrEventNode) node = gtk_tree_list_row_get_item (row);

  if (node->events != NULL)
    gtk_tree_list_row_set_expanded (row, !gtk_tree_list_row_get_expanded (row));
  else
    event_node_set_chosen (node, !event_node_is_chosen (node));
}

static void
on_row_setup (GtkListItemFactory *factory, GtkListItem *item)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/org/thresher/Thresher/dialogs/event-row.ui");

  gtk_list_item_set_child (item, GTK_WIDGET (gtk_builder_get_object (builder, "expander")));
  g_object_set_data (G_OBJECT (item), "check", gtk_builder_get_object (builder, "check"));
  g_object_set_data (G_OBJECT (item), "filter", gtk_builder_get_object (builder, "filter"));
}

static void
drop_binding (gpointer binding)
{
  g_binding_unbind (binding);
  g_object_unref (binding);
}

static void
on_row_bind (GtkListItemFactory *factory, GtkListItem *item)
{
  static const struct
  {
    const char *property, *widget, *widget_property;
    GBindingFlags flags;
  } links[] = {
    { "label", "check", "label" },
    { "chosen", "check", "active", G_BINDING_BIDIRECTIONAL },
    { "partly-chosen", "check", "inconsistent" },
    { "filterable", "filter", "visible" },
    { "filter", "filter", "text", G_BINDING_BIDIRECTIONAL },
  };
  GtkTreeListRow *row = gtk_list_item_get_item (item);
  g_autoptr (ThrEventNode) node = gtk_tree_list_row_get_item (row);
  GPtrArray *bindings = g_ptr_array_new_with_free_func (drop_binding);

  gtk_tree_expander_set_list_row (GTK_TREE_EXPANDER (gtk_list_item_get_child (item)), row);
  thr_list_row_set_name (gtk_list_item_get_child (item), node->name);
  thr_widget_set_accessible_name (gtk_list_item_get_child (item), node->name);
  for (gsize i = 0; i < G_N_ELEMENTS (links); i++)
    g_ptr_array_add (bindings,
                     g_object_ref (g_object_bind_property (
                         node, links[i].property, g_object_get_data (G_OBJECT (item), links[i].widget),
                         links[i].widget_property, links[i].flags | G_BINDING_SYNC_CREATE)));
  g_object_set_data_full (G_OBJECT (item), "bindings", bindings, (GDestroyNotify) g_ptr_array_unref);
}

static void
on_row_unbind (GtkListItemFactory *factory, GtkListItem *item)
{
  g_object_set_data (G_OBJECT (item), "bindings", NULL);
  gtk_tree_expander_set_list_row (GTK_TREE_EXPANDER (gtk_list_item_get_child (item)), NULL);
}

static void
thr_event_tree_dispose (GObject *object)
{
  ThrEventTree *self = THR_EVENT_TREE (object);

  g_clear_object (&self->systems);
  g_clear_pointer (&self->helper, g_free);

  G_OBJECT_CLASS (thr_event_tree_parent_class)->dispose (object);
}

static void
thr_event_tree_class_init (ThrEventTreeClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = thr_event_tree_dispose;
  thr_signal_new (class, "changed", 0);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/dialogs/event-tree.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrEventTree, stack);
  gtk_widget_class_bind_template_child (widget_class, ThrEventTree, results);
  gtk_widget_class_bind_template_child (widget_class, ThrEventTree, failure);
  gtk_widget_class_bind_template_child (widget_class, ThrEventTree, search);
  gtk_widget_class_bind_template_child (widget_class, ThrEventTree, list);
  gtk_widget_class_bind_template_callback (widget_class, on_fetch);
  gtk_widget_class_bind_template_callback (widget_class, show_matches);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_row_setup);
  gtk_widget_class_bind_template_callback (widget_class, on_row_bind);
  gtk_widget_class_bind_template_callback (widget_class, on_row_unbind);
}

static void
thr_event_tree_init (ThrEventTree *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  thr_list_view_tab_by_row (self->list);
}
