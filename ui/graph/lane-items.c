/* Gives each lane on screen a child widget that draws nothing, for a screen reader to find
 * and for the focus to rest on. */

#include "ui/graph/lane-view-private.h"
#include "ui/row-items.h"
#include "ui/short-text.h"

#include <glib/gi18n.h>

#define MAX_PART_BYTES 200
#define NAME_KEY "thr-name"

/* @part may be NULL. */
static void
append_part (GString *name, const char *separator, const char *part)
{
  gsize limit = name->len + MAX_PART_BYTES;

  if (part == NULL)
    return;
  g_string_append_printf (name, "%s%s", separator, part);
  thr_string_shorten (name, limit);
}

static void
append_hit (GString *name, const ThrHit *hit)
{
  append_part (name, ": ", hit->title);
  append_part (name, ", ", hit->subtitle);
  for (guint i = 0; i < hit->facts->len; i++)
    {
      append_part (name, ", ", g_array_index (hit->facts, ThrHitFact, i).label);
      append_part (name, " ", g_array_index (hit->facts, ThrHitFact, i).value);
    }
}

/* GTK announces a name whenever it is set, and this runs at each step of scrolling. */
static void
set_name (GtkAccessible *item, const char *name)
{
  if (g_strcmp0 (g_object_get_data (G_OBJECT (item), NAME_KEY), name) == 0)
    return;

  g_object_set_data_full (G_OBJECT (item), NAME_KEY, g_strdup (name), g_free);
  gtk_accessible_update_property (item, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

static void
describe_item (ThrLaneView *self, GtkAccessible *item, const ThrLane *lane)
{
  g_autoptr (GString) name = g_string_new (NULL);
  g_autofree char *summary = thr_lane_is_group (lane) ? thr_lane_summarize_group (lane) : NULL;

  append_part (name, "", lane->title);
  append_part (name, " ", lane->subtitle);
  append_part (name, ", ", summary);
  if (lane->pinned)
    /* Translators: said of a lane that stays at the top of the graph. */
    append_part (name, ", ", _ ("Pinned"));
  if (thr_lane_is_filtered (lane, thr_document_get_visibility (self->document)))
    append_part (name, ", ", _ ("Hidden by a rule"));
  if (lane == self->current && self->picked != NULL)
    append_hit (name, self->picked);

  set_name (item, name->str);
  gtk_accessible_update_state (item, GTK_ACCESSIBLE_STATE_SELECTED, lane == self->current, -1);
  if (thr_lane_is_group (lane))
    gtk_accessible_update_state (item, GTK_ACCESSIBLE_STATE_EXPANDED, !lane->collapsed, -1);
}

static GtkWidget *
take_item (GHashTable *items, const ThrLane *lane)
{
  GtkWidget *item = g_hash_table_lookup (items, lane);

  if (g_hash_table_steal (items, lane))
    return item;

  item = thr_row_item_new (GTK_ACCESSIBLE_ROLE_LIST_ITEM);
  gtk_widget_set_focusable (item, TRUE);
  return item;
}

void
thr_lane_view_update_items (ThrLaneView *self)
{
  GtkWidget *widget = GTK_WIDGET (self), *previous = NULL;
  g_autoptr (GHashTable) old_items = self->items;
  int height = gtk_widget_get_height (widget);
  ThrRow row;

  self->items = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) gtk_widget_unparent);
  for (int y = 0; y < height && (row = thr_lane_view_find_row (self, y)).lane != NULL; y = row.y + row.height)
    {
      GtkWidget *item = take_item (old_items, row.lane);

      describe_item (self, GTK_ACCESSIBLE (item), row.lane);
      if (gtk_widget_get_parent (item) == NULL || gtk_widget_get_prev_sibling (item) != previous)
        gtk_widget_insert_after (item, widget, previous);
      thr_row_item_place (item, (GtkAllocation){ 0, row.y, gtk_widget_get_width (widget), row.height });
      g_hash_table_insert (self->items, row.lane, item);
      previous = item;
    }

  /* Before the old items go, as one of them may have the focus. */
  if (thr_widget_holds_focus (widget))
    gtk_widget_grab_focus (widget);
  gtk_widget_queue_draw (widget);
}
