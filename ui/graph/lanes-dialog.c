/* Lists every lane of a trace, to search, tick and pin. */

#include "ui/graph/lanes-dialog.h"

#include "ui/signals.h"
#include "ui/widgets/accessible-names.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/list-models.h"

#include <glib/gi18n.h>

/* The lanes of a model that match a search, as a list for a GtkListView. */

struct _ThrLaneSearch
{
  GObject parent_instance;

  ThrLaneModel *model;
  guint n_known_lanes;
  GStrv words;        /* case-folded */
  GPtrArray *matches; /* ThrLane */
};

static void
append_names (GString *names, const ThrLane *lane)
{
  if (lane != NULL)
    g_string_append_printf (names, "%s %s ", lane->title, lane->subtitle != NULL ? lane->subtitle : "");
}

static gboolean
matches (const ThrLaneSearch *self, const ThrLane *lane)
{
  g_autoptr (GString) names = NULL;
  g_autofree char *folded = NULL;

  if (self->words[0] == NULL)
    return TRUE;

  names = g_string_new (NULL);
  append_names (names, lane);
  append_names (names, lane->parent);
  folded = g_str_is_ascii (names->str) ? g_ascii_strdown (names->str, -1) : g_utf8_casefold (names->str, -1);
  for (char **word = self->words; *word != NULL; word++)
    if (strstr (folded, *word) == NULL)
      return FALSE;
  return TRUE;
}

static guint
get_n_items (GListModel *list)
{
  return THR_LANE_SEARCH (list)->matches->len;
}

static void
list_model_init (GListModelInterface *interface)
{
  thr_position_model_init (interface, get_n_items);
}

G_DEFINE_FINAL_TYPE_WITH_CODE (ThrLaneSearch,
                               thr_lane_search,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static void
gather (ThrLaneSearch *self, GPtrArray *lanes)
{
  for (guint i = 0; i < lanes->len; i++)
    {
      ThrLane *lane = lanes->pdata[i];
      guint position = self->matches->len;

      g_ptr_array_add (self->matches, lane);
      if (thr_lane_is_group (lane))
        gather (self, lane->children);
      if (thr_lane_is_group (lane) ? self->matches->len == position + 1 : !matches (self, lane))
        g_ptr_array_remove_index (self->matches, position);
    }
}

static void
refill (ThrLaneSearch *self)
{
  guint n_before = self->matches->len;

  g_ptr_array_set_size (self->matches, 0);
  gather (self, thr_lane_model_get_lanes (self->model));
  self->n_known_lanes = thr_lane_model_count (self->model);
  g_list_model_items_changed (G_LIST_MODEL (self), 0, n_before, self->matches->len);
}

static void
on_model_changed (ThrLaneSearch *self)
{
  if (thr_lane_model_count (self->model) != self->n_known_lanes)
    refill (self);
}

static void
thr_lane_search_finalize (GObject *object)
{
  ThrLaneSearch *self = THR_LANE_SEARCH (object);

  g_ptr_array_unref (self->matches);
  g_strfreev (self->words);
  g_object_unref (self->model);

  G_OBJECT_CLASS (thr_lane_search_parent_class)->finalize (object);
}

static void
thr_lane_search_class_init (ThrLaneSearchClass *class)
{
  G_OBJECT_CLASS (class)->finalize = thr_lane_search_finalize;
}

static void
thr_lane_search_init (ThrLaneSearch *self)
{
  self->matches = g_ptr_array_new ();
}

ThrLaneSearch *
thr_lane_search_new (ThrLaneModel *model)
{
  ThrLaneSearch *self = g_object_new (THR_TYPE_LANE_SEARCH, NULL);

  self->model = g_object_ref (model);
  thr_follow (self, model, "changed", on_model_changed);
  thr_lane_search_set_text (self, "");
  return self;
}

void
thr_lane_search_set_text (ThrLaneSearch *self, const char *text)
{
  g_autofree char *folded = g_utf8_casefold (text, -1);

  g_strfreev (self->words);
  self->words = g_strsplit (folded, " ", -1);
  refill (self);
}

static ThrLane *
lane_search_get_lane (ThrLaneSearch *self, guint position)
{
  return position < self->matches->len ? self->matches->pdata[position] : NULL;
}

/* The matches that @position stands for are those from *@first up to the result. */
static guint
find_extent (ThrLaneSearch *self, guint position, guint *first)
{
  const ThrLane *lane = lane_search_get_lane (self, position);
  guint end;

  *first = lane != NULL ? position : 0;
  if (lane == NULL)
    return self->matches->len;

  for (end = position + 1; end < self->matches->len; end++)
    if (lane_search_get_lane (self, end)->parent != lane)
      break;
  return end;
}

void
thr_lane_search_set_shown (ThrLaneSearch *self, guint position, gboolean shown)
{
  guint first, end = find_extent (self, position, &first);

  thr_lane_model_freeze (self->model);
  for (guint i = first; i < end; i++)
    {
      ThrLane *lane = self->matches->pdata[i];

      if (thr_lane_is_group (lane))
        continue;
      if (shown)
        thr_lane_model_expose (self->model, lane);
      else
        thr_lane_model_set_shown (self->model, lane, FALSE);
    }
  thr_lane_model_thaw (self->model);
}

guint
thr_lane_search_count (ThrLaneSearch *self, guint position, guint *n_shown)
{
  guint first, end = find_extent (self, position, &first);
  guint n_lanes = 0;

  *n_shown = 0;
  for (guint i = first; i < end; i++)
    {
      const ThrLane *lane = self->matches->pdata[i];

      n_lanes += !thr_lane_is_group (lane);
      *n_shown += lane->shown;
    }
  return n_lanes;
}

#define INDENT 24
#define UNPINNED_OPACITY 0.4

struct _ThrLanesDialog
{
  AdwWindow parent_instance;

  ThrLaneModel *model; /* which the search holds */
  ThrLaneSearch *search;
  GPtrArray *bound_items; /* GtkListItem */

  AdwWindowTitle *window_title;
  GtkSearchEntry *search_entry;
  GtkStack *stack;
  GtkListView *list;
};

static guint chosen_signal;

G_DEFINE_FINAL_TYPE (ThrLanesDialog, thr_lanes_dialog, ADW_TYPE_WINDOW)

static GtkWidget *
get_pin_button (GtkListItem *item)
{
  return gtk_widget_get_prev_sibling (gtk_widget_get_last_child (gtk_list_item_get_child (item)));
}

static ThrLane *
get_lane (ThrLanesDialog *self, GtkListItem *item)
{
  return lane_search_get_lane (self->search, gtk_list_item_get_position (item));
}

static void
update_item (ThrLanesDialog *self, GtkListItem *item)
{
  GtkCheckButton *check = GTK_CHECK_BUTTON (gtk_widget_get_first_child (gtk_list_item_get_child (item)));
  GtkWidget *pin = get_pin_button (item);
  const ThrLane *lane = get_lane (self, item);
  gboolean is_pinned = lane != NULL && lane->pinned;
  guint n_shown, n_lanes = thr_lane_search_count (self->search, gtk_list_item_get_position (item), &n_shown);

  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (pin), is_pinned);
  gtk_widget_set_opacity (gtk_button_get_child (GTK_BUTTON (pin)), is_pinned ? 1 : UNPINNED_OPACITY);
  gtk_check_button_set_active (check, n_shown > 0);
  gtk_check_button_set_inconsistent (check, n_shown > 0 && n_shown < n_lanes);
  gtk_accessible_update_state (GTK_ACCESSIBLE (gtk_list_item_get_child (item)), GTK_ACCESSIBLE_STATE_CHECKED,
                               n_shown == 0        ? GTK_ACCESSIBLE_TRISTATE_FALSE
                               : n_shown < n_lanes ? GTK_ACCESSIBLE_TRISTATE_MIXED
                                                   : GTK_ACCESSIBLE_TRISTATE_TRUE,
                               -1);
}

static void
update (ThrLanesDialog *self)
{
  guint n_shown, n_lanes = thr_lane_search_count (self->search, G_MAXUINT, &n_shown);
  /* Translators: how many of the lanes that are listed are in the graph. */
  g_autofree char *subtitle =
      g_strdup_printf (ngettext ("%'u of %'u shown", "%'u of %'u shown", n_shown), n_shown, n_lanes);

  adw_window_title_set_subtitle (self->window_title, subtitle);
  gtk_stack_set_visible_child_name (self->stack, n_lanes > 0 ? "list" : "empty");
  for (guint i = 0; i < self->bound_items->len; i++)
    update_item (self, self->bound_items->pdata[i]);
}

/* A group stands for its first match. */
static void
go_to (ThrLanesDialog *self, guint position)
{
  ThrLane *lane = lane_search_get_lane (self->search, position);

  if (lane != NULL && thr_lane_is_group (lane))
    lane = lane_search_get_lane (self->search, position + 1);
  if (lane != NULL)
    g_signal_emit (self, chosen_signal, 0, lane);
}

static void
on_go_clicked (GtkWidget *button, GtkListItem *item)
{
  go_to (THR_LANES_DIALOG (gtk_widget_get_root (button)), gtk_list_item_get_position (item));
}

static void
toggle_pin (GtkWidget *widget, GtkListItem *item)
{
  ThrLanesDialog *self = THR_LANES_DIALOG (gtk_widget_get_root (widget));
  ThrLane *lane = get_lane (self, item);

  if (lane != NULL)
    thr_lane_model_set_pinned (self->model, lane, !lane->pinned);
}

static GtkWidget *
new_button (GType type, const char *icon, const char *name, GCallback on_clicked, GtkListItem *item)
{
  GtkWidget *button = g_object_new (type, "icon-name", icon, "has-frame", FALSE, "tooltip-text", name,
                                    "valign", GTK_ALIGN_CENTER, NULL);

  thr_widget_set_accessible_name (button, name);
  g_signal_connect_object (button, "clicked", on_clicked, item, 0);
  return button;
}

/* The whole row is the switch, so its check button only shows the state. */
static void
on_item_setup (ThrLanesDialog *self, GtkListItem *item)
{
  GtkWidget *box =
      g_object_new (GTK_TYPE_BOX, "spacing", 8, "accessible-role", GTK_ACCESSIBLE_ROLE_CHECKBOX, NULL);

  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_CHECK_BUTTON, "can-target", FALSE, "can-focus", FALSE,
                                               "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "hexpand",
                                               TRUE, "xalign", 0.0, NULL));
  gtk_widget_add_css_class (gtk_widget_get_last_child (box), "dim-label");
  gtk_box_append (GTK_BOX (box), new_button (GTK_TYPE_TOGGLE_BUTTON, "view-pin-symbolic", _ ("Pin to Top"),
                                             G_CALLBACK (toggle_pin), item));
  gtk_box_append (GTK_BOX (box), new_button (GTK_TYPE_BUTTON, "go-next-symbolic", _ ("Go to This Lane"),
                                             G_CALLBACK (on_go_clicked), item));
  gtk_list_item_set_child (item, box);
}

static void
on_item_bind (ThrLanesDialog *self, GtkListItem *item)
{
  const ThrLane *lane = get_lane (self, item);
  GtkWidget *box = gtk_list_item_get_child (item);
  GtkWidget *subtitle = gtk_widget_get_prev_sibling (get_pin_button (item));
  GtkWidget *title = gtk_widget_get_prev_sibling (subtitle);
  g_autofree char *name = g_strjoin (" ", lane->title, lane->subtitle, NULL);

  gtk_widget_set_margin_start (box, lane->parent != NULL ? INDENT : 0);
  gtk_widget_set_css_classes (title, (const char *[]){ thr_lane_is_group (lane) ? "heading" : NULL, NULL });
  gtk_label_set_text (GTK_LABEL (title), lane->title);
  gtk_label_set_text (GTK_LABEL (subtitle), lane->subtitle != NULL ? lane->subtitle : "");
  gtk_widget_set_visible (get_pin_button (item), !thr_lane_is_group (lane));
  thr_widget_set_accessible_name (box, name);
  thr_list_row_set_name (box, name);
  g_ptr_array_add (self->bound_items, item);
  update_item (self, item);
}

static void
on_item_unbind (ThrLanesDialog *self, GtkListItem *item)
{
  g_ptr_array_remove_fast (self->bound_items, item);
}

static void
on_row_activated (ThrLanesDialog *self, guint position)
{
  guint n_shown, n_lanes = thr_lane_search_count (self->search, position, &n_shown);

  thr_lane_search_set_shown (self->search, position, n_shown < n_lanes);
  if (n_shown < n_lanes)
    go_to (self, position);
}

static GtkListItem *
find_focused_item (ThrLanesDialog *self)
{
  GtkWidget *row = gtk_widget_get_focus_child (GTK_WIDGET (self->list));

  for (guint i = 0; i < self->bound_items->len; i++)
    if (gtk_widget_get_parent (gtk_list_item_get_child (self->bound_items->pdata[i])) == row)
      return self->bound_items->pdata[i];
  return NULL;
}

/* P pins, as it does in the graph. On a row itself, Space ticks, and a sideways arrow enters its buttons. */
static gboolean
on_list_key_pressed (ThrLanesDialog *self, guint key, guint code, GdkModifierType modifiers)
{
  GtkListItem *item = find_focused_item (self);
  GtkWidget *box = item != NULL ? gtk_list_item_get_child (item) : NULL;
  gboolean is_on_row = box != NULL && gtk_widget_is_focus (gtk_widget_get_parent (box));

  if (box == NULL || (modifiers & gtk_accelerator_get_default_mod_mask ()) != 0)
    return GDK_EVENT_PROPAGATE;

  if (gdk_keyval_to_lower (key) == GDK_KEY_p)
    toggle_pin (box, item);
  else if (is_on_row && key == GDK_KEY_space)
    on_row_activated (self, gtk_list_item_get_position (item));
  else if (is_on_row && (key == GDK_KEY_Right || key == GDK_KEY_Left))
    gtk_widget_child_focus (box, GTK_DIR_TAB_FORWARD);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
on_search_changed (ThrLanesDialog *self)
{
  thr_lane_search_set_text (self->search, gtk_editable_get_text (GTK_EDITABLE (self->search_entry)));
  gtk_widget_activate_action (GTK_WIDGET (self->list), "list.scroll-to-item", "u", 0);
  update (self);
}

static void
on_search_activated (ThrLanesDialog *self)
{
  on_search_changed (self);
  go_to (self, 0);
}

static void
on_all_clicked (ThrLanesDialog *self)
{
  thr_lane_search_set_shown (self->search, G_MAXUINT, TRUE);
}

static void
on_none_clicked (ThrLanesDialog *self)
{
  thr_lane_search_set_shown (self->search, G_MAXUINT, FALSE);
}

static void
thr_lanes_dialog_finalize (GObject *object)
{
  g_ptr_array_unref (THR_LANES_DIALOG (object)->bound_items);
  g_object_unref (THR_LANES_DIALOG (object)->search);

  G_OBJECT_CLASS (thr_lanes_dialog_parent_class)->finalize (object);
}

static void
thr_lanes_dialog_class_init (ThrLanesDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_lanes_dialog_finalize;
  chosen_signal = thr_signal_new (class, "lane-chosen", 1, G_TYPE_POINTER);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/graph/lanes-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrLanesDialog, window_title);
  gtk_widget_class_bind_template_child (widget_class, ThrLanesDialog, search_entry);
  gtk_widget_class_bind_template_child (widget_class, ThrLanesDialog, stack);
  gtk_widget_class_bind_template_child (widget_class, ThrLanesDialog, list);
  gtk_widget_class_bind_template_callback (widget_class, on_item_setup);
  gtk_widget_class_bind_template_callback (widget_class, on_item_bind);
  gtk_widget_class_bind_template_callback (widget_class, on_item_unbind);
  gtk_widget_class_bind_template_callback (widget_class, on_list_key_pressed);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_search_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_all_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_none_clicked);
  gtk_widget_class_bind_template_callback (widget_class, gtk_window_close);
}

static void
thr_lanes_dialog_init (ThrLanesDialog *self)
{
  self->bound_items = g_ptr_array_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  thr_list_view_tab_by_row (self->list);
}

GtkWindow *
thr_lanes_dialog_new (ThrLaneModel *model)
{
  ThrLanesDialog *self = g_object_new (THR_TYPE_LANES_DIALOG, NULL);
  g_autoptr (GtkNoSelection) rows = NULL;

  self->model = model;
  self->search = thr_lane_search_new (model);
  rows = gtk_no_selection_new (G_LIST_MODEL (g_object_ref (self->search)));
  gtk_list_view_set_model (self->list, GTK_SELECTION_MODEL (rows));
  thr_follow (self, model, "changed", update);
  update (self);
  return GTK_WINDOW (self);
}
