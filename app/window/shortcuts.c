/* The table of keys. */

#include "app/window/shortcuts.h"

#include <glib/gi18n.h>

const ThrShortcut thr_shortcuts[] = {
  { N_ ("General") },
  { N_ ("Find a command, task, event type, lane or time"), "<Control>p", "win.palette" },
  { N_ ("Open a trace"), "<Control>o", "win.open" },
  { N_ ("Record a trace"), "<Control><Shift>r", "win.record" },
  { N_ ("Append a trace"), "<Control><Shift>o", "win.append-files" },
  { N_ ("Save the workspace"), "<Control>s", "win.save-workspace" },
  { N_ ("Reload"), "<Control>r F5", "win.reload" },
  { N_ ("Export"), "<Control><Shift>e", "win.export" },
  { N_ ("Cancel loading"), "Escape" },
  { N_ ("Main menu"), "F10" },
  { N_ ("New window"), "<Control>n", "app.new-window" },
  { N_ ("Close the window"), "<Control>w", "window.close" },
  { N_ ("Help"), "F1", "app.help" },
  { N_ ("Keyboard shortcuts"), "<Control>question", "app.shortcuts" },
  { N_ ("Quit"), "<Control>q", "app.quit" },

  { N_ ("Views") },
  { N_ ("Graph"), "<Alt>0", "win.focus-graph" },
  { N_ ("Events"), "<Alt>1", "win.show-tab::events" },
  { N_ ("Latency"), "<Alt>2", "win.show-tab::latency" },
  { N_ ("Statistics"), "<Alt>3", "win.show-tab::statistics" },
  { N_ ("Flame Graph"), "<Alt>4", "win.show-tab::flame" },
  { N_ ("Compare"), "<Alt>5", "win.show-tab::compare" },
  { N_ ("Pairs"), "<Alt>6", "win.show-tab::pairs" },
  { N_ ("Findings"), "<Alt>7", "win.show-tab::findings" },
  { N_ ("Slices"), "<Alt>8", "win.show-tab::slices" },
  { N_ ("Show or hide the details"), "F9", "win.show-details" },
  { N_ ("Maximize the Graph"), "<Control>m", "win.maximize-graph" },
  { N_ ("Maximize the Tab"), "<Control><Shift>m", "win.maximize-tab" },
  { N_ ("Take hold of a divider, to move it with the arrow keys"), "F8" },
  { N_ ("Full screen"), "F11", "win.fullscreen" },

  { N_ ("Filters") },
  { N_ ("Tasks"), "<Control>t", "win.filter-tasks" },
  { N_ ("Events"), "<Control>e", "win.filter-events" },
  { N_ ("CPUs"), "<Control>u", "win.filter-cpus" },
  { N_ ("Show or hide a row of the dialog"), "space" },
  { N_ ("Switch its first or second tick"), "1 2" },
  { N_ ("Close or open it"), "Left Right" },
  { N_ ("Go to its lane"), "Return" },
  { N_ ("Expression"), "<Control>k", "win.filter-expression" },
  { N_ ("Suggest names in an expression"), "Down" },
  { N_ ("Take a suggestion"), "Tab" },
  { N_ ("Undo"), "<Control>z", "win.undo" },
  { N_ ("Redo"), "<Control><Shift>z", "win.redo" },
  { N_ ("Clear all"), "<Control><Shift>k", "win.clear-filters" },

  { N_ ("List") },
  { N_ ("First or last row"), "Home End" },
  { N_ ("Extend the selection"), "<Shift>Up <Shift>Down" },
  { N_ ("Select all"), "<Control>a" },
  { N_ ("Copy the selected rows"), "<Control>c" },
  { N_ ("Filter by the selected row"), "Menu <Shift>F10" },
  { N_ ("Resize a column, in the header"), "<Shift>Left <Shift>Right" },

  { N_ ("Tables") },
  { N_ ("Go to the row’s place in the trace"), "Return" },
  { N_ ("Copy the selected rows"), "<Control>c" },
  { N_ ("Sort, copy or export"), "Menu <Shift>F10" },
  { N_ ("Previous or next bar of a histogram"), "Left Right" },

  { N_ ("Search") },
  { N_ ("Search events"), "<Control>f", "win.search" },
  { N_ ("Next match"), "<Control>g F3", "win.next-match" },
  { N_ ("Previous match"), "<Control><Shift>g <Shift>F3", "win.previous-match" },

  { N_ ("Places") },
  { N_ ("Go to a time or event number"), "<Control>j", "win.go-to" },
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
  { N_ ("Next of its type"), "e", "win.next-of-type" },
  { N_ ("Previous of its type"), "<Shift>e", "win.previous-of-type" },
  { N_ ("Next run of the task"), "r", "win.next-run" },
  { N_ ("Previous run of the task"), "<Shift>r", "win.previous-run" },
  { N_ ("The task’s waker"), "k", "win.go-to-waker" },

  { N_ ("Graph") },
  { N_ ("Zoom in or out"), "w s" },
  { N_ ("Pan left or right"), "a d Left Right" },
  { N_ ("Zoom in"), "<Control>plus <Control>equal", "win.zoom-in" },
  { N_ ("Zoom out"), "<Control>minus", "win.zoom-out" },
  { N_ ("Fit the whole trace"), "<Control>0", "win.zoom-fit" },
  { N_ ("Fit the selected bar, and then the whole trace"), "f" },
  { N_ ("Fit the whole trace, from the graph"), "Home" },
  { N_ ("Previous or next bar"), "comma period" },
  { N_ ("Select the bar, and then zoom to it"), "Return" },

  { N_ ("Markers") },
  { N_ ("Set marker A or B"), "1 2 bracketleft bracketright" },
  { N_ ("Mark the selection"), "m" },
  { N_ ("Explain the selected bar"), "x" },
  { N_ ("Zoom to the markers"), "z" },
  { N_ ("Clear the markers"), "Escape" },

  { N_ ("Lanes") },
  { N_ ("Choose lanes"), "<Control>l", "win.lanes" },
  { N_ ("Previous or next lane"), "Up Down" },
  { N_ ("Previous or next row of the lane"), "<Control>Up <Control>Down" },
  { N_ ("Scroll by a page"), "Page_Up Page_Down" },
  { N_ ("Open or close a group"), "Return space" },
  { N_ ("Move the lane"), "<Alt>Up <Alt>Down" },
  { N_ ("Resize the lane"), "<Shift>Up <Shift>Down" },
  { N_ ("Resize the column of names"), "<Shift>Left <Shift>Right" },
  { N_ ("Show all rows of the lane"), "h" },
  { N_ ("Pin the lane"), "p" },
  { N_ ("Remove the lane"), "Delete" },
  { N_ ("Menu of the bar or lane"), "Menu <Shift>F10" },

  { N_ ("Flame Graph") },
  { N_ ("Move between frames"), "Left Right Up Down" },
  { N_ ("Zoom to the frame"), "Return" },
  { N_ ("Zoom out by one frame"), "BackSpace" },
  { N_ ("Reset the zoom"), "Escape" },
  { N_ ("Copy the frame’s name"), "<Control>c" },
  { N_ ("Show the frame’s events in the list"), "l" },
  { N_ ("Next of those events"), "F4", "win.flame-next-entry" },
  { N_ ("Previous of those events"), "<Shift>F4", "win.flame-previous-entry" },
  { NULL },
};

static void
bind_keys (GtkShortcutController *controller, const ThrShortcut *shortcut)
{
  g_auto (GStrv) keys = g_strsplit (shortcut->keys, " ", 0);
  g_autoptr (GVariant) target = NULL;
  g_autofree char *action = NULL;

  g_action_parse_detailed_name (shortcut->action, &action, &target, NULL);

  /* Backwards, because menus show the one that was added last. */
  for (guint i = g_strv_length (keys); i-- > 0;)
    {
      GtkShortcut *binding =
          gtk_shortcut_new (gtk_shortcut_trigger_parse_string (keys[i]), gtk_named_action_new (action));

      gtk_shortcut_set_arguments (binding, target);
      gtk_shortcut_controller_add_shortcut (controller, binding);
    }
}

void
thr_shortcuts_install (GtkWidget *window)
{
  GtkEventController *controller = gtk_shortcut_controller_new ();

  gtk_widget_add_controller (window, controller);
  for (const ThrShortcut *shortcut = thr_shortcuts; shortcut->title != NULL; shortcut++)
    if (shortcut->action != NULL)
      bind_keys (GTK_SHORTCUT_CONTROLLER (controller), shortcut);
}

char *
thr_shortcut_name_key (const char *accelerator)
{
  GdkModifierType modifiers;
  guint key;

  gtk_accelerator_parse (accelerator, &key, &modifiers);
  return gtk_accelerator_get_label (key, modifiers);
}
