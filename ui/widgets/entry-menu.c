/* Builds a section for each thing under the pointer. */

#include "ui/widgets/entry-menu.h"

#include "core/filter/rule.h"
#include "ui/hit.h"
#include "ui/widgets/menus.h"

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
      g_autofree char *name = thr_cpu_format (&trace->cpus[cpu]);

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
