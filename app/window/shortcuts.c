/* The table of keys. */

#include "app/window/shortcuts.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *title;
  const char *keys;    /* accelerators, separated by spaces; NULL makes the title that of a group */
  const char *action;  /* NULL if a view binds the keys itself */
  const char *section; /* of a group that starts a page of the shortcuts window: two columns of 12 lines */
} Shortcut;

static const Shortcut shortcuts[] = {
  { N_ ("General"), .section = N_ ("Window") },
  { N_ ("Open"), "<Control>o", "win.open" },
  { N_ ("Record"), "<Control><Shift>r", "win.record" },
  { N_ ("Append a trace"), "<Control><Shift>o", "win.append-files" },
  { N_ ("Save the workspace"), "<Control>s", "win.save-workspace" },
  { N_ ("Reload"), "<Control>r F5", "win.reload" },
  { N_ ("Export"), "<Control><Shift>e", "win.export" },
  { N_ ("Show or hide the details"), "F9", "win.show-details" },
  { N_ ("New window"), "<Control>n", "app.new-window" },
  { N_ ("Close the window"), "<Control>w", "window.close" },
  { N_ ("Keyboard shortcuts"), "<Control>question", "app.shortcuts" },
  { N_ ("Quit"), "<Control>q", "app.quit" },

  { N_ ("Filters") },
  { N_ ("Tasks"), "<Control>t", "win.filter-tasks" },
  { N_ ("Events"), "<Control>e", "win.filter-events" },
  { N_ ("CPUs"), "<Control>u", "win.filter-cpus" },
  { N_ ("Expression"), "<Control>k", "win.filter-expression" },
  { N_ ("Undo"), "<Control>z", "win.undo" },
  { N_ ("Redo"), "<Control><Shift>z", "win.redo" },
  { N_ ("Clear all"), "<Control><Shift>k", "win.clear-filters" },

  { N_ ("List") },
  { N_ ("Extend the selection"), "<Shift>Up <Shift>Down" },
  { N_ ("Select all"), "<Control>a" },
  { N_ ("Copy the selected rows"), "<Control>c" },
  { N_ ("Filter by the selected row"), "Menu" },
  { N_ ("Resize a column, in the header"), "<Shift>Left <Shift>Right" },

  { N_ ("Search"), .section = N_ ("Navigation") },
  { N_ ("Search events"), "<Control>f", "win.search" },
  { N_ ("Next match"), "<Control>g F3", "win.next-match" },
  { N_ ("Previous match"), "<Control><Shift>g <Shift>F3", "win.previous-match" },

  { N_ ("Places") },
  { N_ ("Go to a time or entry"), "<Control>j", "win.go-to" },
  { N_ ("Back"), "<Alt>Left", "win.back" },
  { N_ ("Forward"), "<Alt>Right", "win.forward" },
  { N_ ("Add a bookmark"), "<Control>d", "win.add-bookmark" },
  { N_ ("List the bookmarks"), "<Control>b", "win.bookmarks" },
  { N_ ("Next bookmark"), "F2", "win.next-bookmark" },
  { N_ ("Previous bookmark"), "<Shift>F2", "win.previous-bookmark" },

  { N_ ("From the Selected Event") },
  { N_ ("Next of its task"), "t", "win.next-of-task" },
  { N_ ("Previous of its task"), "<Shift>t", "win.previous-of-task" },
  { N_ ("Next on its CPU"), "c", "win.next-of-cpu" },
  { N_ ("Previous on its CPU"), "<Shift>c", "win.previous-of-cpu" },
  { N_ ("Next of its kind"), "e", "win.next-of-type" },
  { N_ ("Previous of its kind"), "<Shift>e", "win.previous-of-type" },
  { N_ ("Next run of the task"), "r", "win.next-run" },
  { N_ ("Previous run of the task"), "<Shift>r", "win.previous-run" },
  { N_ ("The task’s waker"), "k", "win.go-to-waker" },

  { N_ ("Graph"), .section = N_ ("Graph") },
  { N_ ("Zoom in or out"), "w s" },
  { N_ ("Pan left or right"), "a d" },
  { N_ ("Zoom in"), "<Control>plus <Control>equal", "win.zoom-in" },
  { N_ ("Zoom out"), "<Control>minus", "win.zoom-out" },
  { N_ ("Fit the whole trace"), "<Control>0", "win.zoom-fit" },
  { N_ ("Previous or next bar"), "comma period" },

  { N_ ("Markers") },
  { N_ ("Set marker A or B"), "1 2" },
  { N_ ("Mark the selection"), "m" },
  { N_ ("Zoom to the markers"), "z" },
  { N_ ("Clear the markers"), "Escape" },

  { N_ ("Lanes") },
  { N_ ("Choose lanes"), "<Control>l", "win.lanes" },
  { N_ ("Previous or next lane"), "Up Down" },
  { N_ ("Move the lane"), "<Alt>Up <Alt>Down" },
  { N_ ("Resize the lane"), "<Shift>Up <Shift>Down" },
  { N_ ("Pin the lane"), "p" },
  { N_ ("Remove the lane"), "Delete" },

  { N_ ("Frames"), .section = N_ ("Flame Graph") },
  { N_ ("Move between frames"), "Left Right Up Down" },
  { N_ ("Zoom to the frame"), "Return" },
  { N_ ("Zoom out by one frame"), "BackSpace" },
  { N_ ("Reset the zoom"), "Escape" },
  { N_ ("Copy the frame’s name"), "<Control>c" },

  { N_ ("A Frame’s Entries") },
  { N_ ("Show them in the list"), "l" },
  { N_ ("Next entry"), "F4", "win.flame-next-entry" },
  { N_ ("Previous entry"), "<Shift>F4", "win.flame-previous-entry" },
};

void
thr_shortcuts_install (GtkWidget *window)
{
  GtkEventController *controller = gtk_shortcut_controller_new ();

  gtk_widget_add_controller (window, controller);
  for (guint i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    {
      g_auto (GStrv) keys = g_strsplit (shortcuts[i].action != NULL ? shortcuts[i].keys : "", " ", 0);

      /* Backwards, because menus show the one that was added last. */
      for (guint k = g_strv_length (keys); k-- > 0;)
        gtk_shortcut_controller_add_shortcut (GTK_SHORTCUT_CONTROLLER (controller),
                                              gtk_shortcut_new (gtk_shortcut_trigger_parse_string (keys[k]),
                                                                gtk_named_action_new (shortcuts[i].action)));
    }
}

static void
append_property (GString *xml, const char *name, const char *value)
{
  g_autofree char *element = g_markup_printf_escaped ("<property name='%s'>%s</property>", name, value);

  g_string_append (xml, element);
}

static void
start_section (GString *xml, const char *title, gboolean is_first)
{
  if (!is_first)
    g_string_append (xml, "</object></child>");
  g_string_append (xml, "<child><object class='GtkShortcutsSection'>");
  append_property (xml, "section-name", title);
  append_property (xml, "title", _ (title));
  append_property (xml, "max-height", "12");
}

/* Before GTK 4.14 a shortcuts window can be filled only by a builder. */
static char *
describe_window (void)
{
  GString *xml = g_string_new ("<interface><object class='GtkShortcutsWindow' id='window'>");

  for (guint i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    {
      gboolean is_group = shortcuts[i].keys == NULL;

      if (is_group && i > 0)
        g_string_append (xml, "</object></child>");
      if (shortcuts[i].section != NULL)
        start_section (xml, shortcuts[i].section, i == 0);
      g_string_append_printf (xml, "<child><object class='GtkShortcuts%s'>", is_group ? "Group" : "Shortcut");
      append_property (xml, "title", _ (shortcuts[i].title));
      if (!is_group)
        {
          append_property (xml, "accelerator", shortcuts[i].keys);
          g_string_append (xml, "</object></child>");
        }
    }
  g_string_append (xml, "</object></child></object></child></object></interface>");
  return g_string_free (xml, FALSE);
}

void
thr_shortcuts_show (GtkWindow *parent)
{
  g_autofree char *xml = describe_window ();
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_string (xml, -1);
  GtkWindow *window = GTK_WINDOW (gtk_builder_get_object (builder, "window"));

  g_object_set (window, "transient-for", parent, "modal", TRUE, "destroy-with-parent", TRUE, NULL);
  gtk_window_present (window);
}
