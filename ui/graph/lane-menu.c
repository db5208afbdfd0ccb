/* The context menu of the lane view. */

#include "ui/entry-menu.h"
#include "ui/graph/lane-view-private.h"
#include "ui/menu-items.h"

#include <glib/gi18n.h>

static void
add_marker_section (GMenu *menu, ThrTime time)
{
  const char *labels[THR_N_MARKERS] = { _ ("Set Marker _A Here"), _ ("Set Marker _B Here") };
  g_autoptr (GMenu) section = g_menu_new ();

  for (ThrMarkerId marker = 0; marker < THR_N_MARKERS; marker++)
    {
      g_autoptr (GMenuItem) item = g_menu_item_new (labels[marker], NULL);

      g_menu_item_set_action_and_target (item, "win.place-marker", "(ux)", marker, time);
      g_menu_append_item (section, item);
    }
  g_menu_append (section, _ ("_Clear Markers"), "win.clear-markers");
  thr_menu_append_target (section, _ ("Book_mark Here…"), "win.edit-bookmark", "x", time);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
}

static GMenu *
new_lane_section (ThrLaneModel *model, ThrLane *lane)
{
  GMenu *section = g_menu_new ();

  if (thr_lane_is_group (lane))
    {
      g_menu_append (section, lane->collapsed ? _ ("_Expand") : _ ("C_ollapse"), "win.activate-lane");
      g_menu_append (section, _ ("_Show All Its Lanes"), "win.fill-group");
    }
  else
    g_menu_append (section, lane->pinned ? _ ("Un_pin") : _ ("_Pin to Top"), "win.pin-lane");

  if (thr_lane_model_get_neighbour (model, lane, -1) != NULL)
    g_menu_append (section, _ ("Move _Up"), "win.move-lane-up");
  if (thr_lane_model_get_neighbour (model, lane, 1) != NULL)
    g_menu_append (section, _ ("Move _Down"), "win.move-lane-down");
  if (!thr_lane_is_group (lane))
    {
      g_menu_append (section, _ ("Make _Taller"), "win.grow-lane");
      g_menu_append (section, _ ("Make _Shorter"), "win.shrink-lane");
    }
  if (lane->height != 0 || lane->extra_height > 0)
    g_menu_append (section, lane->height != 0 ? _ ("Reset _Height") : _ ("Show All Ro_ws"),
                   "win.toggle-lane-height");
  g_menu_append (section, _ ("_Remove"), "win.remove-lane");
  return section;
}

void
thr_lane_view_popup_menu_at (ThrLaneView *self, double x, double y)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);
  g_autoptr (ThrHit) hit = thr_lane_view_probe (self, x, y);
  ThrLane *lane = hit->lane;
  gboolean on_header = lane != NULL && (x < THR_HEADER_WIDTH || thr_lane_is_group (lane));
  ThrEntryId tick = thr_hit_has_bar (hit) ? hit->nearby_entry : hit->entry;
  g_autoptr (GMenu) menu = thr_entry_menu_new (
      trace, hit->task == THR_TASK_NONE && lane != NULL ? lane->task : hit->task,
      tick != THR_ENTRY_NONE ? trace->entries.type[tick] : -1, lane != NULL ? lane->cpu : -1);
  g_autoptr (GMenu) lane_section = lane != NULL ? new_lane_section (self->model, lane) : NULL;

  self->current = lane;
  if (on_header)
    g_menu_prepend_section (menu, NULL, G_MENU_MODEL (lane_section));
  else
    add_marker_section (menu, thr_lane_view_snap (self, x, y));

  if (!on_header && lane != NULL)
    g_menu_append_submenu (menu, _ ("This _Lane"), G_MENU_MODEL (lane_section));
  else
    g_menu_append (menu, _ ("Choose _Lanes…"), "win.lanes");
  thr_menu_popup_at (G_MENU_MODEL (menu), GTK_WIDGET (self), x, y);
}

void
thr_lane_view_popup_menu (ThrLaneView *self)
{
  ThrRow row;

  if (thr_lane_view_get_current (self) == NULL)
    thr_lane_view_step_lane (self, 1);
  thr_lane_view_set_current (self, self->current);

  row = thr_lane_view_get_row (self, self->current);
  thr_lane_view_popup_menu_at (self, THR_HEADER_WIDTH / 2.0, row.y + THR_LANE_MIN_HEIGHT - 1);
}
