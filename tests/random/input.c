/* Real pointer and key events, sent through the X server. */

#include "tests/random/user.h"

typedef struct
{
  int x, y;
} Point;

static const char *const keys[] = {
  "Tab",       "Tab Tab Tab", "shift+Tab", "Return",     "space",       "Escape",     "Up",
  "Down",      "Left",        "Right",     "Home",       "End",         "Prior",      "Next",
  "shift+Up",  "shift+Down",  "alt+Up",    "alt+Down",   "alt+Left",    "shift+Left", "shift+Right",
  "Menu Down", "F10 Down",    "Delete",    "w w w",      "s",           "a",          "d",
  "1",         "2",           "m",         "z",          "p",           "l",          "comma",
  "period",    "BackSpace",   "ctrl+a",    "ctrl+c",     "ctrl+z",      "F5",         "F4",
  "t",         "k",           "r",         "ctrl+f s c", "Down Return",
};

static void run_xdotool (const char *format, ...) G_GNUC_PRINTF (1, 2);

static void
run_xdotool (const char *format, ...)
{
  g_autoptr (GString) command = g_string_new ("xdotool ");
  g_auto (GStrv) words = NULL;
  va_list arguments;
  int status;

  va_start (arguments, format);
  g_string_append_vprintf (command, format, arguments);
  va_end (arguments);

  g_test_message ("%s", command->str);
  words = g_strsplit (command->str, " ", 0);
  /* With these flags GLib need not fork, which is slow under ASan. */
  g_assert_true (g_spawn_sync (NULL, words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL,
                               NULL, NULL, NULL, &status, NULL));
  g_assert_cmpint (status, ==, 0);
}

/* With no window manager, every window is at the corner of the screen. */
static Point
pick_point (ThrRandomUser *user, GtkWidget *widget)
{
  GtkNative *native = gtk_widget_get_native (widget);
  graphene_rect_t bounds;
  double x, y;

  g_assert_true (gtk_widget_compute_bounds (widget, GTK_WIDGET (native), &bounds));
  gtk_native_get_surface_transform (native, &x, &y);
  x += bounds.origin.x + bounds.size.width * g_rand_double (user->random);
  y += bounds.origin.y + bounds.size.height * g_rand_double (user->random);

  for (GdkSurface *surface = gtk_native_get_surface (native); GDK_IS_POPUP (surface);
       surface = gdk_popup_get_parent (GDK_POPUP (surface)))
    {
      x += gdk_popup_get_position_x (GDK_POPUP (surface));
      y += gdk_popup_get_position_y (GDK_POPUP (surface));
    }
  return (Point){ (int) CLAMP (x, 0, G_MAXINT16), (int) CLAMP (y, 0, G_MAXINT16) };
}

void
thr_random_use_pointer (ThrRandomUser *user)
{
  static const char *const gestures[] = {
    "click 1",
    "click 1",
    "click 1",
    "click 2",
    "click 3",
    "click --repeat 2 --delay 1 1",
    "click --repeat 5 --delay 1 4",
    "click --repeat 5 --delay 1 5",
    "keydown ctrl click --repeat 12 --delay 1 4 keyup ctrl",
    "keydown ctrl click --repeat 4 --delay 1 5 keyup ctrl",
    "keydown shift click 1 keyup shift",
    "keydown ctrl click 1 keyup ctrl",
  };
  static const char *const modifiers[] = { "Super_L", "Super_L", "shift", "ctrl" };
  Point from = pick_point (user, user->front), to = pick_point (user, user->front);
  const char *modifier = thr_random_pick (user, modifiers);

  if (thr_random_below (user, 4) != 0)
    run_xdotool ("mousemove %d %d %s", from.x, from.y, thr_random_pick (user, gestures));
  else
    run_xdotool ("mousemove %d %d keydown %s mousedown 1 mousemove %d %d mousemove %d %d mouseup 1 keyup %s",
                 from.x, from.y, modifier, (from.x + to.x) / 2, (from.y + to.y) / 2, to.x, to.y, modifier);
}

static gboolean
is_control (GtkWidget *widget)
{
  GtkAccessibleRole role = gtk_accessible_get_accessible_role (GTK_ACCESSIBLE (widget));

  return GTK_IS_BUTTON (widget) || GTK_IS_CHECK_BUTTON (widget) || GTK_IS_SWITCH (widget)
         || GTK_IS_TEXT (widget) || role == GTK_ACCESSIBLE_ROLE_MENU_ITEM
         || role == GTK_ACCESSIBLE_ROLE_MENU_ITEM_CHECKBOX || role == GTK_ACCESSIBLE_ROLE_MENU_ITEM_RADIO
         || role == GTK_ACCESSIBLE_ROLE_LIST_ITEM;
}

static void
list_controls (GtkWidget *widget, GPtrArray *controls)
{
  if (!gtk_widget_get_mapped (widget) || !gtk_widget_is_sensitive (widget))
    return;
  if (is_control (widget))
    g_ptr_array_add (controls, widget);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    list_controls (child, controls);
}

/* Controls are small, so a pointer that goes just anywhere would seldom hit one. */
void
thr_random_use_control (ThrRandomUser *user)
{
  g_autoptr (GPtrArray) controls = g_ptr_array_new ();
  GtkWidget *control;
  const char *text;
  Point point;

  list_controls (user->front, controls);
  if (controls->len == 0)
    return;

  control = controls->pdata[thr_random_below (user, controls->len)];
  point = pick_point (user, control);
  if (!GTK_IS_TEXT (control))
    {
      run_xdotool ("mousemove %d %d click 1", point.x, point.y);
      return;
    }

  text = thr_random_pick_text (user);
  g_test_message ("type “%s” at %d %d", text, point.x, point.y);
  gtk_widget_grab_focus (control);
  gtk_editable_set_text (GTK_EDITABLE (control), text);
  if (g_rand_boolean (user->random))
    run_xdotool ("mousemove %d %d key Return", point.x, point.y);
}

void
thr_random_press_keys (ThrRandomUser *user)
{
  Point point = pick_point (user, user->front);

  /* With no window manager, keys go to the window under the pointer. */
  run_xdotool ("mousemove %d %d key --delay 0 %s", point.x, point.y, thr_random_pick (user, keys));
}
