/* Keeps a system's state in step with its events'. A system is notified of every change to them. */

#include "ui/record/event-node.h"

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

gboolean
thr_event_node_is_chosen (ThrEventNode *self)
{
  return self->n_chosen == count_events (self);
}

static void
notify_choice (ThrEventNode *self)
{
  g_object_notify (G_OBJECT (self), "chosen");
  g_object_notify (G_OBJECT (self), self->events != NULL ? "partly-chosen" : "filterable");
}

void
thr_event_node_set_chosen (ThrEventNode *self, gboolean is_chosen)
{
  /* A check box hands back the state that it was just given. */
  if (thr_event_node_is_chosen (self) == is_chosen)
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

      thr_event_node_set_chosen (event, is_chosen);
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

GListStore *
thr_event_node_build_tree (const char *const *names)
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
    g_value_set_boolean (value, thr_event_node_is_chosen (self));
  else if (id == PROP_PARTLY_CHOSEN)
    g_value_set_boolean (value, self->n_chosen > 0 && !thr_event_node_is_chosen (self));
  else
    g_value_set_boolean (value, self->events == NULL && self->n_chosen > 0);
}

static void
thr_event_node_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  ThrEventNode *self = THR_EVENT_NODE (object);

  if (id == PROP_CHOSEN)
    thr_event_node_set_chosen (self, g_value_get_boolean (value));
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
