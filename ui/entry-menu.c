/* Builds and shows context menus. */

#include "ui/entry-menu.h"

#include "core/query/rule.h"
#include "ui/hit.h"
#include "ui/menu-items.h"

#include <glib/gi18n.h>

/* Takes @label. */
static void
add_item (GMenu *section, char *label, const char *action, ThrRuleKind kind, guint32 id)
{
  thr_menu_append_target (section, label, action, "(uu)", kind, id);
  g_free (label);
}

static void
add_section (GMenu *menu, const char *full_name, ThrRuleKind kind, guint32 id, gboolean offers_lane)
{
  g_autoptr (GMenu) section = g_menu_new ();
  g_autofree char *name = thr_menu_label_new (full_name);

  /* Translators: %s is a task, an event or a CPU. */
  add_item (section, g_strdup_printf (_ ("Hide %s"), name), "win.hide", kind, id);
  /* Translators: %s is a task, an event or a CPU. */
  add_item (section, g_strdup_printf (_ ("Show Only %s"), name), "win.show-only", kind, id);
  if (kind == THR_RULE_TASK)
    /* Translators: %s is a task. */
    add_item (section, g_strdup_printf (_ ("Show Events Involving %s"), name), "win.involving", kind, id);
  if (offers_lane)
    thr_menu_append_target (section, _ ("Add Lane for This Task"), "win.add-task-lane", "u", id);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
}

static GMenu *
new_menu (const ThrTrace *trace, ThrTaskId task, int type, int cpu, gboolean offers_lane)
{
  GMenu *menu = g_menu_new ();

  if (task != THR_TASK_NONE)
    {
      const ThrTask *info = &trace->tasks[task];
      g_autofree char *name = thr_hit_name_task (info, trace->end);

      add_section (menu, name, THR_RULE_TASK, task, offers_lane && !thr_task_is_idle (info));
    }
  if (type >= 0)
    add_section (menu, thr_trace_get_type (trace, type)->name, THR_RULE_EVENT, type, FALSE);
  if (cpu >= 0)
    {
      g_autofree char *name = g_strdup_printf (_ ("CPU %u"), trace->cpus[cpu].number);

      add_section (menu, name, THR_RULE_CPU, cpu, FALSE);
    }
  return menu;
}

GMenu *
thr_entry_menu_new (const ThrTrace *trace, ThrTaskId task, int type, int cpu)
{
  return new_menu (trace, task, type, cpu, TRUE);
}

GMenu *
thr_entry_menu_new_for_task_lane (const ThrTrace *trace, ThrTaskId task, int type)
{
  return new_menu (trace, task, type, -1, FALSE);
}

static gboolean
remove_popover (gpointer popover)
{
  gtk_widget_unparent (popover);
  return G_SOURCE_REMOVE;
}

/* The chosen item is activated after this, and needs the parent to find its action. The popover
 * must still go before any timeout runs: that of GTK's tooltips fails on one whose window has closed. */
static void
on_closed (GtkPopover *popover)
{
  g_idle_add_full (G_PRIORITY_HIGH, remove_popover, g_object_ref (popover), g_object_unref);
}

void
thr_menu_popup_at (GMenuModel *menu, GtkWidget *widget, double x, double y)
{
  /* A box positions and disposes of any child, which a widget of our own might not. */
  GtkWidget *parent = gtk_widget_get_ancestor (widget, GTK_TYPE_BOX);
  graphene_point_t point;
  GtkWidget *popover;

  g_return_if_fail (parent != NULL);

  if (g_menu_model_get_n_items (menu) == 0
      || !gtk_widget_compute_point (widget, parent, &GRAPHENE_POINT_INIT (x, y), &point))
    return;

  popover = gtk_popover_menu_new_from_model (menu);
  gtk_widget_set_parent (popover, parent);
  gtk_widget_set_halign (popover, GTK_ALIGN_START);
  gtk_popover_set_has_arrow (GTK_POPOVER (popover), FALSE);
  gtk_popover_set_pointing_to (GTK_POPOVER (popover), &(GdkRectangle){ point.x, point.y, 1, 1 });
  g_signal_connect (popover, "closed", G_CALLBACK (on_closed), NULL);
  g_signal_connect_object (popover, "closed", G_CALLBACK (gtk_widget_grab_focus), widget, G_CONNECT_SWAPPED);
  gtk_popover_popup (GTK_POPOVER (popover));
}
