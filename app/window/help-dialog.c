/* Makes a row for each line of three tables. */

#include "app/window/help-dialog.h"

#include "app/installation.h"
#include "app/window/shortcuts.h"
#include "ui/graph/canvas.h"
#include "ui/widgets/toast.h"
#include "ui/widgets/widgets.h"

#include <glib/gi18n.h>

#define SAMPLE_WIDTH 64
#define SAMPLE_HEIGHT 18

static const struct
{
  const char *title, *gesture;
} gestures[] = {
  { N_ ("Zoom about the pointer"), N_ ("Ctrl+wheel") },
  { N_ ("Zoom to a range"), N_ ("Shift+drag, or drag on the ruler") },
  { N_ ("Zoom to a bar"), N_ ("Double-click") },
  { N_ ("Pan and scroll"), N_ ("Drag") },
  { N_ ("Measure and sum up a range"), N_ ("Ctrl+drag") },
  { N_ ("Select a bar, and light up its task"), N_ ("Click") },
  { N_ ("Hide something, or show only that"), N_ ("Right-click") },
  { N_ ("Set marker A or B"), N_ ("Click or Shift+click the ruler") },
  { N_ ("Move a lane"), N_ ("Drag its name") },
  { N_ ("Resize a lane, or the column of names"), N_ ("Drag its edge") },
};

typedef enum
{
  SHAPE_RUNS,
  SHAPE_LOAD,
  SHAPE_BAR,
  SHAPE_STRIP,
  SHAPE_TICKS,
  SHAPE_HATCH,
} Shape;

typedef struct
{
  const char *title;
  Shape shape;
  gsize colour; /* its offset in a ThrPalette */
} Look;

#define COLOUR(member) offsetof (ThrPalette, member)

static const Look looks[] = {
  { N_ ("Tasks on a CPU: a colour for each process, and a shade for each thread"), SHAPE_RUNS },
  { N_ ("Zoomed out: the height is the share of time that was busy"), SHAPE_LOAD },
  { N_ ("A task that a rule hides"), SHAPE_BAR, COLOUR (hidden) },
  { N_ ("A thread ran"), SHAPE_BAR, COLOUR (running) },
  { N_ ("It waited for a CPU"), SHAPE_BAR, COLOUR (runnable) },
  { N_ ("It was blocked, as on a disk"), SHAPE_BAR, COLOUR (blocked) },
  { N_ ("It slept, or a CPU was idle"), SHAPE_STRIP, COLOUR (idle) },
  { N_ ("It moved to another CPU"), SHAPE_TICKS, COLOUR (migration) },
  { N_ ("Hard interrupts"), SHAPE_STRIP, COLOUR (irq) },
  { N_ ("Soft interrupts"), SHAPE_STRIP, COLOUR (softirq) },
  { N_ ("Events: darker where there are more"), SHAPE_TICKS, COLOUR (tick) },
  { N_ ("Events that the search has found"), SHAPE_TICKS, COLOUR (match) },
  { N_ ("Events are lost or missing, so nothing is known"), SHAPE_HATCH, COLOUR (lost_hatch) },
};

typedef struct
{
  GtkWidget *group, *widget;
  char *words; /* that a search finds it by */
} Row;

struct _ThrHelpDialog
{
  AdwWindow parent_instance;

  GtkEditable *search;
  AdwPreferencesPage *page;
  GtkWidget *nothing_found;

  GArray *rows;
};

G_DEFINE_FINAL_TYPE (ThrHelpDialog, thr_help_dialog, ADW_TYPE_WINDOW)

static void
on_search_changed (ThrHelpDialog *self)
{
  const char *text = gtk_editable_get_text (self->search);
  const GtkWidget *last_found_group = NULL;

  for (guint i = 0; i < self->rows->len; i++)
    {
      const Row *row = &g_array_index (self->rows, Row, i);
      gboolean is_found = g_str_match_string (text, row->words, TRUE);

      if (is_found)
        last_found_group = row->group;
      gtk_widget_set_visible (row->widget, is_found);
      gtk_widget_set_visible (row->group, row->group == last_found_group);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->page), last_found_group != NULL);
  gtk_widget_set_visible (self->nothing_found, last_found_group == NULL);
}

/* Adds their names to @names too. */
static GtkWidget *
create_keys (const char *keys, GString *names)
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "spacing", 6, "valign", GTK_ALIGN_CENTER, NULL);
  g_auto (GStrv) accelerators = g_strsplit (keys, " ", 0);

  for (guint i = 0; accelerators[i] != NULL; i++)
    {
      g_autofree char *name = thr_shortcut_name_key (accelerators[i]);

      g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", name);
      gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", name, "css-classes",
                                                   (const char *[]){ "key", NULL }, NULL));
    }
  return box;
}

/* @description says in words what @suffix shows. */
static void
add_row (ThrHelpDialog *self,
         AdwPreferencesGroup *group,
         const char *title,
         GtkWidget *suffix,
         const char *description)
{
  Row row = { GTK_WIDGET (group),
              g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title", title, NULL) };

  adw_action_row_add_suffix (ADW_ACTION_ROW (row.widget), suffix);
  gtk_accessible_update_property (GTK_ACCESSIBLE (row.widget), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  description, -1);
  adw_preferences_group_add (group, row.widget);
  row.words = g_strjoin (" ", adw_preferences_group_get_title (group), title, description, NULL);
  g_array_append_val (self->rows, row);
}

static AdwPreferencesGroup *
add_group (ThrHelpDialog *self, const char *title)
{
  g_autofree char *markup = g_markup_escape_text (title, -1);
  AdwPreferencesGroup *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", markup, NULL);

  adw_preferences_page_add (self->page, group);
  return group;
}

static void
add_keys (ThrHelpDialog *self)
{
  AdwPreferencesGroup *group = NULL;

  for (const ThrShortcut *shortcut = thr_shortcuts; shortcut->title != NULL; shortcut++)
    if (shortcut->keys == NULL)
      group = add_group (self, _ (shortcut->title));
    else
      {
        g_autoptr (GString) names = g_string_new (NULL);
        GtkWidget *keys = create_keys (shortcut->keys, names);

        add_row (self, group, _ (shortcut->title), keys, names->str);
      }
}

static void
add_gestures (ThrHelpDialog *self)
{
  AdwPreferencesGroup *group = add_group (self, _ ("Mouse"));

  for (gsize i = 0; i < G_N_ELEMENTS (gestures); i++)
    add_row (self, group, _ (gestures[i].title), gtk_label_new (_ (gestures[i].gesture)),
             _ (gestures[i].gesture));
}

static void
draw_sample (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const Look *look = data;
  const ThrPalette *palette = thr_palette_get ();
  g_autoptr (ThrCanvas) canvas =
      thr_canvas_new_for_cairo (gtk_widget_get_pango_context (GTK_WIDGET (area)), cr);
  ThrColour colour = look->colour != 0 ? G_STRUCT_MEMBER (ThrColour, palette, look->colour) : 0;
  ThrBox all = { 0, 0, width, height };

  thr_canvas_set_clip (canvas, all);
  thr_canvas_fill (canvas, all,
                   look->shape == SHAPE_BAR     ? colour
                   : look->shape == SHAPE_HATCH ? palette->lost
                                                : palette->background);
  if (look->shape == SHAPE_STRIP)
    thr_canvas_fill (canvas, (ThrBox){ 0, height / 2.0 - 1, width, 3 }, colour);
  if (look->shape == SHAPE_HATCH)
    thr_canvas_hatch (canvas, all, colour);

  for (int x = 0; x < width; x++)
    {
      ThrColour task = thr_palette_get_tint (
          palette, (ThrTint){ x < width / 2 ? 0 : THR_N_HUES / 2, x * THR_N_SHADES / width });
      int load = look->shape == SHAPE_LOAD ? 2 + (x + x * x % 7) * (height - 2) / (width + 6) : height;

      if (look->shape == SHAPE_RUNS || look->shape == SHAPE_LOAD)
        thr_canvas_fill (canvas, (ThrBox){ x, height - load, 1, load }, task);
      else if (look->shape == SHAPE_TICKS && x * x % 11 == 3)
        thr_canvas_fill (canvas, (ThrBox){ x, 4, 1, height - 8 }, colour);
    }
}

static void
add_looks (ThrHelpDialog *self)
{
  AdwPreferencesGroup *group = add_group (self, _ ("Colours"));

  for (gsize i = 0; i < G_N_ELEMENTS (looks); i++)
    {
      GtkWidget *sample = g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", SAMPLE_WIDTH,
                                        "content-height", SAMPLE_HEIGHT, "valign", GTK_ALIGN_CENTER,
                                        "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

      gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (sample), draw_sample, (gpointer) &looks[i], NULL);
      thr_palette_follow (sample);
      add_row (self, group, _ (looks[i].title), sample, "");
    }
}

static void
open_manual (ThrHelpDialog *self)
{
  g_autofree char *path = thr_installation_find_manual ();
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);
  g_autofree char *name = g_filename_display_name (path);

  if (!g_app_info_launch_default_for_uri (uri, NULL, NULL))
    thr_widget_show_toast (GTK_WIDGET (self->page), _ ("No browser could open %s"), name);
}

static void
clear_row (gpointer row)
{
  g_free (((Row *) row)->words);
}

static void
thr_help_dialog_finalize (GObject *object)
{
  g_array_unref (THR_HELP_DIALOG (object)->rows);

  G_OBJECT_CLASS (thr_help_dialog_parent_class)->finalize (object);
}

static void
thr_help_dialog_class_init (ThrHelpDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_help_dialog_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/help-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrHelpDialog, search);
  gtk_widget_class_bind_template_child (widget_class, ThrHelpDialog, page);
  gtk_widget_class_bind_template_child (widget_class, ThrHelpDialog, nothing_found);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, open_manual);
  gtk_widget_class_bind_template_callback (widget_class, gtk_window_close);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
thr_help_dialog_init (ThrHelpDialog *self)
{
  self->rows = g_array_new (FALSE, FALSE, sizeof (Row));
  g_array_set_clear_func (self->rows, clear_row);
  gtk_widget_init_template (GTK_WIDGET (self));
  thr_window_prevent_leaks (GTK_WINDOW (self));

  gtk_widget_grab_focus (GTK_WIDGET (self->search));
}

GtkWindow *
thr_help_dialog_new (GtkWindow *parent, gboolean has_only_keys)
{
  ThrHelpDialog *self = g_object_new (THR_TYPE_HELP_DIALOG, "transient-for", parent, "title",
                                      has_only_keys ? _ ("Keyboard Shortcuts") : _ ("Help"), NULL);

  if (!has_only_keys)
    {
      add_gestures (self);
      add_looks (self);
    }
  add_keys (self);
  return GTK_WINDOW (self);
}
