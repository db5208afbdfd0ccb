/* The rows of a rule dialog, and their keys. */

#include "ui/filter/choice-list.h"

#include "ui/accessible-names.h"
#include "ui/list-keys.h"
#include "ui/short-text.h"
#include "ui/task-colour.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define NO_ROW G_MAXUINT
#define MEMBER_INDENT 48
#define MAX_LABEL_BYTES 300

#define THR_TYPE_CHOICE_ROW (thr_choice_row_get_type ())
G_DECLARE_FINAL_TYPE (ThrChoiceRow, thr_choice_row, THR, CHOICE_ROW, GtkBox)

struct _ThrChoiceRow
{
  GtkBox parent_instance;

  GtkButton *arrow;
  GtkCheckButton *check;
  GtkDrawingArea *swatch;
  GtkLabel *label, *detail, *count;

  ThrChoiceModel *model; /* the list holds it for longer than its rows */
  guint row;
};

G_DEFINE_FINAL_TYPE (ThrChoiceRow, thr_choice_row, GTK_TYPE_BOX)

static const ThrChoice *
get_choice (ThrChoiceRow *self)
{
  return thr_choices_get_row (thr_choice_model_get_choices (self->model), self->row);
}

static ThrTicked
get_ticked (ThrChoiceRow *self)
{
  return thr_choices_get_ticked (thr_choice_model_get_choices (self->model), self->row);
}

/* The row has the focus, not its check box, so it must tell the state too. */
static void
name_row (ThrChoiceRow *self)
{
  static const char *const states[] = {
    [THR_TICKED_NONE] = N_ ("not selected"),
    [THR_TICKED_SOME] = N_ ("partly selected"),
    [THR_TICKED_ALL] = N_ ("selected"),
  };
  const char *detail = gtk_label_get_text (self->detail);
  g_autofree char *name = g_strconcat (gtk_label_get_text (self->label), detail[0] != '\0' ? " " : "", detail,
                                       ", ", _ (states[get_ticked (self)]), NULL);

  thr_list_row_set_name (GTK_WIDGET (self), name);
}

static void
update_state (ThrChoiceRow *self)
{
  if (self->row == NO_ROW)
    return;

  gtk_check_button_set_active (self->check, get_ticked (self) == THR_TICKED_ALL);
  gtk_check_button_set_inconsistent (self->check, get_ticked (self) == THR_TICKED_SOME);
  name_row (self);
  if (get_choice (self)->n_members > 0)
    {
      gboolean open = thr_choice_model_is_open (self->model, self->row);

      gtk_button_set_icon_name (self->arrow, open ? "pan-down-symbolic" : "pan-end-symbolic");
      gtk_accessible_update_relation (GTK_ACCESSIBLE (self->arrow), GTK_ACCESSIBLE_RELATION_LABELLED_BY,
                                      self->label, NULL, -1);
      gtk_accessible_update_state (GTK_ACCESSIBLE (self->arrow), GTK_ACCESSIBLE_STATE_EXPANDED, open, -1);
    }
}

/* Pointer and keys go to the row, so only assistive technology toggles the box itself. */
static void
on_check_toggled (ThrChoiceRow *self)
{
  if (self->row != NO_ROW
      && gtk_check_button_get_active (self->check) != (get_ticked (self) == THR_TICKED_ALL))
    thr_choice_model_toggle (self->model, self->row);
}

static void
on_arrow_clicked (ThrChoiceRow *self)
{
  thr_choice_model_set_open (self->model, self->row, !thr_choice_model_is_open (self->model, self->row));
}

static void
draw_swatch (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const ThrChoice *choice = get_choice (data);
  GdkRGBA colour;

  thr_task_get_colour (choice->task, adw_style_manager_get_dark (adw_style_manager_get_default ()), &colour);
  gdk_cairo_set_source_rgba (cr, &colour);
  cairo_arc (cr, width / 2.0, height / 2.0, width / 2.0, 0, 2 * G_PI);
  cairo_fill (cr);
}

static void
thr_choice_row_class_init (ThrChoiceRowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/filter/choice-row.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrChoiceRow, arrow);
  gtk_widget_class_bind_template_child (widget_class, ThrChoiceRow, check);
  gtk_widget_class_bind_template_child (widget_class, ThrChoiceRow, swatch);
  gtk_widget_class_bind_template_child (widget_class, ThrChoiceRow, label);
  gtk_widget_class_bind_template_child (widget_class, ThrChoiceRow, detail);
  gtk_widget_class_bind_template_child (widget_class, ThrChoiceRow, count);
  gtk_widget_class_bind_template_callback (widget_class, on_arrow_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_check_toggled);
}

static void
thr_choice_row_init (ThrChoiceRow *self)
{
  self->row = NO_ROW;
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (self->swatch, draw_swatch, self, NULL);
}

static void
on_setup (GtkListItemFactory *factory, GtkListItem *item, ThrChoiceModel *model)
{
  ThrChoiceRow *self = g_object_new (THR_TYPE_CHOICE_ROW, NULL);

  self->model = model;
  g_signal_connect_object (model, "rows-changed", G_CALLBACK (update_state), self, G_CONNECT_SWAPPED);
  gtk_list_item_set_child (item, GTK_WIDGET (self));
}

static void
on_bind (GtkListItemFactory *factory, GtkListItem *item)
{
  ThrChoiceRow *self = THR_CHOICE_ROW (gtk_list_item_get_child (item));
  g_autofree char *label = NULL;
  g_autofree char *count = NULL;
  const ThrChoice *choice;

  self->row = thr_choice_model_get_row (self->model, gtk_list_item_get_position (item));
  choice = get_choice (self);
  label = thr_short_text_new (choice->label, MAX_LABEL_BYTES);
  count = g_strdup_printf ("%'llu", (unsigned long long) choice->n_entries);

  gtk_label_set_text (self->label, label);
  gtk_label_set_text (self->detail, choice->detail);
  gtk_label_set_text (self->count, count);
  gtk_widget_set_css_classes (GTK_WIDGET (self->label),
                              (const char *[]){ choice->n_members > 0 ? "heading" : NULL, NULL });
  gtk_widget_set_margin_start (GTK_WIDGET (self->check), choice->is_member ? MEMBER_INDENT : 0);
  gtk_widget_set_visible (GTK_WIDGET (self->arrow), choice->n_members > 0);
  gtk_widget_set_visible (GTK_WIDGET (self->swatch), choice->task != NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self->swatch));
  update_state (self);
}

static void
on_activate (GtkListView *view, guint position, ThrChoiceModel *model)
{
  thr_choice_model_toggle (model, thr_choice_model_get_row (model, position));
}

static gboolean
on_key_pressed (GtkWidget *view, guint key)
{
  GtkWidget *focus = gtk_widget_get_focus_child (view);
  ThrChoiceRow *self;

  if (focus == NULL)
    return GDK_EVENT_PROPAGATE;
  self = THR_CHOICE_ROW (gtk_widget_get_first_child (focus));

  if (key == GDK_KEY_space)
    thr_choice_model_toggle (self->model, self->row);
  else if ((key == GDK_KEY_Left || key == GDK_KEY_Right) && get_choice (self)->n_members > 0)
    thr_choice_model_set_open (self->model, self->row, key == GDK_KEY_Right);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

GtkWidget *
thr_choice_list_new (ThrChoiceModel *model)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  GtkNoSelection *selection = gtk_no_selection_new (G_LIST_MODEL (g_object_ref (model)));
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkWidget *view;

  g_signal_connect (factory, "setup", G_CALLBACK (on_setup), model);
  g_signal_connect (factory, "bind", G_CALLBACK (on_bind), NULL);
  view = gtk_list_view_new (GTK_SELECTION_MODEL (selection), factory);
  gtk_list_view_set_single_click_activate (GTK_LIST_VIEW (view), TRUE);
  gtk_widget_add_css_class (view, "choices");
  g_signal_connect (view, "activate", G_CALLBACK (on_activate), model);

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), view);
  gtk_widget_add_controller (view, keys);
  thr_list_view_tab_by_row (GTK_LIST_VIEW (view));
  return view;
}
