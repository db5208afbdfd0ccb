/* Builds a section for each thing under the pointer. */

#include "ui/widgets/entry-menu.h"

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

static const guint8 *
get_bits (const ThrVisibility *visibility, ThrRuleKind kind)
{
  return kind == THR_RULE_EVENT ? visibility->type_bits
         : kind == THR_RULE_CPU ? visibility->cpu_bits
                                : visibility->task_bits;
}

/* Returns the section, which belongs to @menu. */
static GMenu *
add_section (GMenu *menu,
             const ThrVisibility *visibility,
             const char *full_name,
             ThrRuleKind kind,
             guint32 id)
{
  g_autoptr (GArray) kin = thr_rule_kind_list_kin (kind, id, visibility->trace);
  g_autoptr (GMenu) section = g_menu_new ();
  g_autofree char *name = thr_menu_label_new (full_name);
  guint8 all_bits = THR_VISIBLE_ALL, any_bits = 0;

  for (guint i = 0; i < kin->len; i++)
    {
      all_bits &= get_bits (visibility, kind)[g_array_index (kin, guint32, i)];
      any_bits |= get_bits (visibility, kind)[g_array_index (kin, guint32, i)];
    }

  if (all_bits != THR_VISIBLE_ALL)
    /* Translators: in these three, %s is a task, a process, an event or a CPU. */
    add_item (section, g_strdup_printf (_ ("Show %s Again"), name), "win.show-again", kind, id);
  if (any_bits & (THR_VISIBLE_TEXT | (kind == THR_RULE_EVENT ? THR_VISIBLE_EVENT : THR_VISIBLE_GRAPH)))
    add_item (section, g_strdup_printf (_ ("Hide %s"), name), "win.hide", kind, id);
  add_item (section, g_strdup_printf (_ ("Show Only %s"), name), "win.show-only", kind, id);
  if (kind == THR_RULE_TASK)
    /* Translators: %s is a task. */
    add_item (section, g_strdup_printf (_ ("Show Events Involving %s"), name), "win.involving", kind, id);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  return section;
}

static void
add_process_section (GMenu *menu, const ThrVisibility *visibility, ThrTaskId thread)
{
  const ThrTask *task = &visibility->trace->tasks[thread];
  /* Translators: its name and its pid, in "Hide %s" and the like. */
  g_autofree char *name = g_strdup_printf (_ ("Process %s %d"), thr_task_get_process_name (task),
                                           thr_task_get_process_pid (task));

  add_section (menu, visibility, name, THR_RULE_PROCESS, thread);
}

static void
add_task_sections (GMenu *menu, const ThrVisibility *visibility, ThrTaskId id, gboolean offers_lane)
{
  const ThrTask *task = &visibility->trace->tasks[id];
  g_autofree char *name = thr_hit_name_task (task, visibility->trace->end);
  g_autoptr (GArray) threads = thr_rule_kind_list_kin (THR_RULE_PROCESS, id, visibility->trace);
  GMenu *section = add_section (menu, visibility, name, THR_RULE_TASK, id);

  if (thr_task_is_idle (task))
    return;
  if (offers_lane)
    thr_menu_append_target (section, _ ("Add Lane for This Task"), "win.add-task-lane", "u", id);
  if (threads->len > 1)
    add_process_section (menu, visibility, id);
}

static GMenu *
new_menu (const ThrVisibility *visibility, ThrTaskId task, int type, int cpu, gboolean offers_lane)
{
  const ThrTrace *trace = visibility->trace;
  GMenu *menu = g_menu_new ();

  if (task != THR_TASK_NONE)
    add_task_sections (menu, visibility, task, offers_lane);
  if (type >= 0)
    thr_menu_append_target (
        add_section (menu, visibility, thr_trace_get_type (trace, type)->name, THR_RULE_EVENT, type),
        _ ("Add Lane for This Event"), "win.add-event-lane", "u", type);
  if (cpu >= 0)
    {
      g_autofree char *name = thr_cpu_format (&trace->cpus[cpu]);

      add_section (menu, visibility, name, THR_RULE_CPU, cpu);
    }
  return menu;
}

GMenu *
thr_entry_menu_new (const ThrVisibility *visibility, ThrTaskId task, int type, int cpu)
{
  return new_menu (visibility, task, type, cpu, TRUE);
}

GMenu *
thr_entry_menu_new_for_task_lane (const ThrVisibility *visibility, ThrTaskId task, int type)
{
  return new_menu (visibility, task, type, -1, FALSE);
}

GMenu *
thr_entry_menu_new_for_process (const ThrVisibility *visibility, const ThrProcess *process)
{
  GMenu *menu = g_menu_new ();
  ThrTaskId thread = 0;

  while (thread < visibility->trace->n_tasks && visibility->trace->tasks[thread].process != process)
    thread++;
  if (thread < visibility->trace->n_tasks)
    add_process_section (menu, visibility, thread);
  return menu;
}
