/* Builds and shows context menus. */

#include "ui/entry-menu.h"

#include "core/query/rule.h"

#include <glib/gi18n.h>

#define MAX_NAME_CHARACTERS 40

/* Takes @label. */
static void
add_item (GMenu *section, char *label, const char *action, ThrRuleKind kind, guint32 id)
{
  g_autoptr (GString) escaped = g_string_new (label);
  g_autoptr (GMenuItem) item = NULL;

  /* A lone underscore would mark a mnemonic. */
  g_string_replace (escaped, "_", "__", 0);
  item = g_menu_item_new (escaped->str, NULL);
  g_menu_item_set_action_and_target (item, action, "(uu)", kind, id);
  g_menu_append_item (section, item);
  g_free (label);
}

static char *
shorten (const char *name)
{
  g_autofree char *start = NULL;

  if (g_utf8_strlen (name, -1) <= MAX_NAME_CHARACTERS)
    return g_strdup (name);
  start = g_utf8_substring (name, 0, MAX_NAME_CHARACTERS);
  return g_strconcat (start, "…", NULL);
}

static void
add_lane_item (GMenu *section, ThrTaskId task)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (_ ("Add Lane for This Task"), NULL);

  g_menu_item_set_action_and_target (item, "win.add-task-lane", "u", task);
  g_menu_append_item (section, item);
}

static void
add_section (GMenu *menu, const char *full_name, ThrRuleKind kind, guint32 id, gboolean offers_lane)
{
  g_autoptr (GMenu) section = g_menu_new ();
  g_autofree char *name = shorten (full_name);

  /* Translators: in these three, %s is a task, an event or a CPU. */
  add_item (section, g_strdup_printf (_ ("Hide %s"), name), "win.hide", kind, id);
  add_item (section, g_strdup_printf (_ ("Show Only %s"), name), "win.show-only", kind, id);
  if (kind == THR_RULE_TASK)
    add_item (section, g_strdup_printf (_ ("Show Events Involving %s"), name), "win.involving", kind, id);
  if (offers_lane)
    add_lane_item (section, id);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
}

GMenu *
thr_entry_menu_new (const ThrTrace *trace, ThrTaskId task, int type, int cpu)
{
  GMenu *menu = g_menu_new ();

  if (task != THR_TASK_NONE)
    {
      const ThrTask *info = &trace->tasks[task];
      g_autofree char *name =
          info->pid > 0 ? g_strdup_printf ("%s %d", info->name, info->pid) : g_strdup (info->name);

      add_section (menu, name, THR_RULE_TASK, task, !thr_task_is_idle (info));
    }
  if (type >= 0)
    {
      const char *raw_name = thr_trace_get_type (trace, type)->name;
      g_autofree char *name = thr_text_to_printable (thr_text_from_string (raw_name));

      add_section (menu, name, THR_RULE_EVENT, type, FALSE);
    }
  if (cpu >= 0)
    {
      g_autofree char *name = g_strdup_printf (_ ("CPU %u"), trace->cpus[cpu].number);

      add_section (menu, name, THR_RULE_CPU, cpu, FALSE);
    }
  return menu;
}

static gboolean
remove_popover (gpointer popover)
{
  gtk_widget_unparent (popover);
  return G_SOURCE_REMOVE;
}

/* The chosen item is activated after this, and needs the parent to find its action. */
static void
on_closed (GtkPopover *popover)
{
  g_idle_add_full (G_PRIORITY_DEFAULT, remove_popover, g_object_ref (popover), g_object_unref);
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
  gtk_popover_popup (GTK_POPOVER (popover));
}
