/* A system or an event in the tree of what can be recorded, and whether it is chosen.
 *
 * Properties: label, and the writable filter and chosen. A system is chosen when all of its
 * events are and partly-chosen when some are. An event that is chosen is filterable. */

#pragma once

#include <gio/gio.h>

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

/* A list of systems, from sorted "system:event" names. */
GListStore *thr_event_node_build_tree (const char *const *names);

gboolean thr_event_node_is_chosen (ThrEventNode *self);
void thr_event_node_set_chosen (ThrEventNode *self, gboolean is_chosen);
