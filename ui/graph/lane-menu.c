/* The context menu of the lane view. */

#include "ui/entry-menu.h"
#include "ui/graph/lane-view-private.h"
#include "ui/menu-items.h"
#include "ui/menus.h"

#include <glib/gi18n.h>

static void
add_marker_section (GMenu *menu, ThrTime time)
{
  const char *labels[THR_N_MARKERS] = { _ ("Set Marker _A Here"), _ ("Set Marker _B Here") };
  g_autoptr (GMenu) section = g_menu_new ();

  for (ThrMarkerId marker = 0; marker < THR_N_MARKERS; marker++)
    thr_menu_append_target (section, labels[marker], "win.place-marker", "(ux)", marker, time);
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
      g_menu_append (section, _ ("Make Short_er"), "win.shrink-lane");
    }
  if (lane->height != 0 || lane->extra_height > 0)
    g_menu_append (section, lane->height != 0 ? _ ("Reset _Height") : _ ("Show All Ro_ws"),
                   "win.toggle-lane-height");
  g_menu_append (section, _ ("_Remove"), "win.remove-lane");
  return section;
}

static GMenu *
new_rule_menu (ThrLaneView *self, const ThrHit *hit)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);
  const ThrLane *lane = hit->lane;
  ThrTaskId task = hit->task == THR_TASK_NONE && lane != NULL ? lane->task : hit->task;
  ThrEntryId tick = thr_hit_has_bar (hit) ? hit->nearby_entry : hit->entry;
  int type = tick != THR_ENTRY_NONE ? trace->entries.type[tick] : -1;

  if (lane != NULL && lane == thr_lane_catalog_get_thread_lane (self->catalog, task))
    return thr_entry_menu_new_for_task_lane (trace, task, type);
  return thr_entry_menu_new (trace, task, type, lane != NULL ? lane->cpu : -1);
}

/* For the CPU on which a bar began. A wait begins on its waker's, which tells nothing of it. */
static void
add_cpu_item (ThrLaneView *self, GMenu *menu, const ThrHit *hit)
{
  const ThrTrace *trace = thr_document_get_trace (self->document);
  g_autofree char *label = NULL;
  int cpu = hit->lane->cpu;

  if (cpu < 0 && thr_hit_has_bar (hit) && hit->entry != THR_ENTRY_NONE && hit->entry != hit->wake_entry)
    cpu = thr_trace_get_entry_cpu (trace, hit->entry);
  if (cpu < 0)
    return;

  label = g_strdup_printf (thr_lane_catalog_get_frequency_lane (self->catalog, cpu) != NULL
                               ? _ ("Pin CPU %u and Its Frequency")
                               : _ ("Pin CPU %u"),
                           trace->cpus[cpu].number);
  thr_menu_append_target (menu, label, "win.pin-cpu", "u", cpu);
}

/* For @hit at @time, shown at a point. */
static void
show_menu (ThrLaneView *self, const ThrHit *hit, ThrTime time, double x, double y)
{
  ThrLane *lane = hit->lane;
  gboolean on_header = lane != NULL && (x < THR_HEADER_WIDTH || thr_lane_is_group (lane));
  g_autoptr (GMenu) menu = new_rule_menu (self, hit);
  g_autoptr (GMenu) lane_section = lane != NULL ? new_lane_section (self->model, lane) : NULL;

  self->has_pointer = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  thr_lane_view_choose_lane (self, lane);
  if (on_header)
    g_menu_prepend_section (menu, NULL, G_MENU_MODEL (lane_section));
  else
    add_marker_section (menu, time);

  if (!on_header && lane != NULL)
    {
      add_cpu_item (self, menu, hit);
      g_menu_append_submenu (menu, _ ("This _Lane"), G_MENU_MODEL (lane_section));
    }
  else
    g_menu_append (menu, _ ("Choose _Lanes…"), "win.lanes");
  thr_menu_popup_at (G_MENU_MODEL (menu), GTK_WIDGET (self), x, y);
}

void
thr_lane_view_popup_menu_at (ThrLaneView *self, double x, double y)
{
  g_autoptr (ThrHit) hit = thr_lane_view_probe (self, x, y);

  show_menu (self, hit, thr_lane_view_snap (self, x, y), x, y);
}

void
thr_lane_view_popup_menu (ThrLaneView *self)
{
  double x, y;

  if (thr_lane_view_get_picked_point (self, &x, &y))
    {
      show_menu (self, self->picked, self->cursor_time, x, y);
      return;
    }

  if (thr_lane_view_get_current (self) == NULL)
    thr_lane_view_step_lane (self, 1);
  thr_lane_view_set_current (self, self->current);
  y = thr_lane_view_get_row (self, self->current).y + THR_LANE_MIN_HEIGHT - 1;
  thr_lane_view_popup_menu_at (self, THR_HEADER_WIDTH / 2.0, y);
}
