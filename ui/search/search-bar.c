/* Turns what is typed into a search, and shows how that is going. */

#include "ui/search/search-bar.h"

#include "ui/menus.h"
#include "ui/search/search-choices.h"
#include "ui/search/searcher.h"
#include "ui/widgets.h"

#include <glib/gi18n.h>

typedef enum
{
  ACTION_SEARCH_FOR,
  ACTION_COLUMN,
  ACTION_MODE,
  ACTION_NEXT,
  ACTION_PREVIOUS,
  ACTION_CANCEL,
  N_ACTIONS
} Action;

struct _ThrSearchBar
{
  GtkBox parent_instance;

  GtkLabel *status, *fault;
  GtkPopover *fault_popover;
  GtkWidget *cancel, *entry, *progress_bar;
  GtkMenuButton *options;

  ThrViewState *view_state;
  ThrSearcher *searcher;
  GSimpleAction *actions[N_ACTIONS];
  char *column, *mode;
  GError *error;
  gboolean is_edited; /* since the search last started */

  /* Where to go once the matches are known: 1, -1, or 0 for nowhere. A new search may
   * stay on the selected entry. */
  int wanted_direction;
  gboolean may_stay;
};

G_DEFINE_FINAL_TYPE (ThrSearchBar, thr_search_bar, GTK_TYPE_BOX)

static guint jumping_signal, done_signal;

static const char *
get_text (ThrSearchBar *self)
{
  return gtk_editable_get_text (GTK_EDITABLE (self->entry));
}

static ThrListOptions *
get_list_options (ThrSearchBar *self)
{
  return thr_view_state_get_list_options (self->view_state);
}

/* The reason is too long for the bar, so it hangs under the entry while that has the focus. */
static void
show_fault (ThrSearchBar *self)
{
  const GError *error = self->error;
  gboolean is_typing = (gtk_widget_get_state_flags (self->entry) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;

  gtk_label_set_text (self->fault, error != NULL ? error->message : "");
  gtk_widget_set_visible (GTK_WIDGET (self->fault_popover),
                          error != NULL && is_typing && gtk_widget_get_mapped (self->entry));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->entry), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  gtk_label_get_text (self->fault), -1);
  gtk_accessible_update_state (GTK_ACCESSIBLE (self->entry), GTK_ACCESSIBLE_STATE_INVALID,
                               error != NULL ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE,
                               -1);
}

static char *
describe_state (ThrSearchBar *self)
{
  const ThrMatches *matches = thr_view_state_get_matches (self->view_state);
  ThrEntryId selected = thr_view_state_get_selected (self->view_state);
  guint32 count = matches != NULL ? matches->listed->n_set : 0;

  if (self->error != NULL)
    /* Translators: short for "invalid regular expression"; there is little room. */
    return g_strdup (_ ("Bad regex"));
  if (thr_searcher_is_running (self->searcher))
    /* Translators: how far a search has got. */
    return g_strdup_printf (_ ("%d%% done"), (int) (thr_searcher_get_fraction (self->searcher) * 100));
  if (matches == NULL)
    return g_strdup (*get_text (self) != '\0' && !self->is_edited ? _ ("Cancelled") : "");
  if (count == 0)
    return g_strdup (_ ("No matches"));
  if (selected != THR_ENTRY_NONE && thr_bitmap_get (matches->listed, selected))
    /* Translators: the number of the selected match, and of all matches. */
    return g_strdup_printf (_ ("%'u of %'u"), thr_bitmap_rank (matches->listed, selected) + 1, count);
  return g_strdup_printf (ngettext ("%'u match", "%'u matches", count), count);
}

static void
show_state (ThrSearchBar *self)
{
  const ThrMatches *matches = thr_view_state_get_matches (self->view_state);
  gboolean is_running = thr_searcher_is_running (self->searcher);
  gboolean can_step =
      *get_text (self) != '\0' && self->error == NULL && (matches == NULL || matches->listed->n_set > 0);
  g_autofree char *text = describe_state (self);

  show_fault (self);
  gtk_label_set_text (self->status, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->status), self->error != NULL ? self->error->message : text);
  gtk_widget_set_css_classes (
      GTK_WIDGET (self->status),
      (const char *[]){ "caption", "numeric", self->error != NULL ? "error" : "dim-label", NULL });
  gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (self->progress_bar),
                                 thr_searcher_get_fraction (self->searcher));
  gtk_widget_set_visible (self->progress_bar, is_running);
  gtk_widget_set_visible (self->cancel, is_running);

  g_simple_action_set_enabled (self->actions[ACTION_CANCEL], is_running);
  g_simple_action_set_enabled (self->actions[ACTION_NEXT], can_step);
  g_simple_action_set_enabled (self->actions[ACTION_PREVIOUS], can_step);
}

static void
jump_if_wanted (ThrSearchBar *self)
{
  const ThrMatches *matches = thr_view_state_get_matches (self->view_state);
  ThrEntryId entry = thr_view_state_get_selected (self->view_state);
  int direction = self->wanted_direction;

  if (direction == 0 || matches == NULL || thr_searcher_is_running (self->searcher))
    return;

  self->wanted_direction = 0;
  if (!self->may_stay || entry == THR_ENTRY_NONE || !thr_bitmap_get (matches->listed, entry))
    entry = thr_matches_step (matches, entry, direction);
  if (entry == THR_ENTRY_NONE)
    return;

  g_signal_emit (self, jumping_signal, 0);
  thr_view_state_select (self->view_state, entry);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.follow-slice", NULL);
}

static void
on_searcher_changed (ThrSearchBar *self)
{
  jump_if_wanted (self);
  show_state (self);
}

/* A user who has moved on during a long search is left where they are. */
static void
on_selection_changed (ThrSearchBar *self)
{
  self->wanted_direction = 0;
  show_state (self);
}

static void
start_search (ThrSearchBar *self, int direction)
{
  g_autoptr (ThrSearch) search = NULL;

  g_clear_error (&self->error);
  if (*get_text (self) != '\0')
    search = thr_search_choices_new_search (get_text (self), self->column, self->mode,
                                            get_list_options (self), &self->error);

  self->is_edited = FALSE;
  self->wanted_direction = direction;
  self->may_stay = TRUE;
  thr_searcher_set_search (self->searcher, search);
}

static void
step (ThrSearchBar *self, int direction)
{
  gboolean is_running = thr_searcher_is_running (self->searcher);

  if (self->is_edited || (!is_running && thr_view_state_get_matches (self->view_state) == NULL))
    {
      start_search (self, direction);
      return;
    }

  self->may_stay &= self->wanted_direction != 0;
  self->wanted_direction = direction;
  jump_if_wanted (self);
}

static void
next_match (ThrSearchBar *self)
{
  step (self, 1);
}

static void
previous_match (ThrSearchBar *self)
{
  step (self, -1);
}

static void
cancel_search (ThrSearchBar *self)
{
  thr_searcher_set_search (self->searcher, NULL);
}

static void
search_for (ThrSearchBar *self, GVariant *text)
{
  gtk_editable_set_text (GTK_EDITABLE (self->entry), g_variant_get_string (text, NULL));
  start_search (self, 1);
}

static void
on_edited (ThrSearchBar *self)
{
  self->is_edited = TRUE;
  if (*get_text (self) == '\0')
    start_search (self, 0);
}

/* This comes a little after the last key, by when Enter may have started the search. */
static void
on_search_changed (ThrSearchBar *self)
{
  if (self->is_edited)
    start_search (self, 1);
}

static void
on_escape (ThrSearchBar *self)
{
  if (thr_searcher_is_running (self->searcher))
    cancel_search (self);
  else
    g_signal_emit (self, done_signal, 0);
}

static void
show_choices (ThrSearchBar *self)
{
  g_autofree char *summary = thr_search_choices_describe (self->column, self->mode);

  g_simple_action_set_state (self->actions[ACTION_COLUMN], g_variant_new_string (self->column));
  g_simple_action_set_state (self->actions[ACTION_MODE], g_variant_new_string (self->mode));
  if (*summary != '\0')
    gtk_menu_button_set_label (self->options, summary);
  else
    gtk_menu_button_set_icon_name (self->options, "pan-down-symbolic");
}

static void
set_choice (ThrSearchBar *self, char **choice, const char *name)
{
  g_free (*choice);
  *choice = g_strdup (name);
  show_choices (self);
  start_search (self, 1);
}

static void
choose_column (ThrSearchBar *self, GVariant *name)
{
  if (thr_search_column_is_valid (g_variant_get_string (name, NULL), get_list_options (self)))
    set_choice (self, &self->column, g_variant_get_string (name, NULL));
}

static void
choose_mode (ThrSearchBar *self, GVariant *name)
{
  if (thr_search_mode_is_valid (g_variant_get_string (name, NULL)))
    set_choice (self, &self->mode, g_variant_get_string (name, NULL));
}

static void
on_list_options_changed (ThrSearchBar *self)
{
  g_autoptr (GMenu) menu = thr_search_choices_new_menu (get_list_options (self));

  thr_menu_prevent_leaks (G_MENU_MODEL (menu));
  gtk_menu_button_set_menu_model (self->options, G_MENU_MODEL (menu));
  if (!thr_search_column_is_valid (self->column, get_list_options (self)))
    set_choice (self, &self->column, THR_DEFAULT_SEARCH_COLUMN);
}

static void
create_actions (ThrSearchBar *self)
{
  static const struct
  {
    const char *name;
    GCallback run;
    const char *parameter_type;
    gboolean has_state;
  } table[N_ACTIONS] = {
    [ACTION_SEARCH_FOR] = { "search-for", G_CALLBACK (search_for), "s" },
    [ACTION_COLUMN] = { "search-column", G_CALLBACK (choose_column), "s", TRUE },
    [ACTION_MODE] = { "search-mode", G_CALLBACK (choose_mode), "s", TRUE },
    [ACTION_NEXT] = { "next-match", G_CALLBACK (next_match) },
    [ACTION_PREVIOUS] = { "previous-match", G_CALLBACK (previous_match) },
    [ACTION_CANCEL] = { "cancel-search", G_CALLBACK (cancel_search) },
  };

  for (Action i = 0; i < N_ACTIONS; i++)
    {
      const GVariantType *type =
          table[i].parameter_type != NULL ? G_VARIANT_TYPE (table[i].parameter_type) : NULL;

      self->actions[i] = table[i].has_state
                             ? g_simple_action_new_stateful (table[i].name, type, g_variant_new_string (""))
                             : g_simple_action_new (table[i].name, type);
      g_signal_connect_object (self->actions[i], table[i].has_state ? "change-state" : "activate",
                               table[i].run, self, G_CONNECT_SWAPPED);
    }
}

static gboolean
thr_search_bar_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (THR_SEARCH_BAR (widget)->entry);
}

static void
thr_search_bar_finalize (GObject *object)
{
  ThrSearchBar *self = THR_SEARCH_BAR (object);

  for (Action i = 0; i < N_ACTIONS; i++)
    g_object_unref (self->actions[i]);
  g_object_unref (self->searcher);
  g_object_unref (self->view_state);
  g_clear_error (&self->error);
  g_free (self->column);
  g_free (self->mode);
  G_OBJECT_CLASS (thr_search_bar_parent_class)->finalize (object);
}

static void
thr_search_bar_class_init (ThrSearchBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = thr_search_bar_finalize;
  widget_class->focus = thr_widget_focus_children;
  widget_class->grab_focus = thr_search_bar_grab_focus;
  jumping_signal = g_signal_new ("jumping", G_TYPE_FROM_CLASS (class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
  done_signal = g_signal_new ("done", G_TYPE_FROM_CLASS (class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                              G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/search/search-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrSearchBar, status);
  gtk_widget_class_bind_template_child (widget_class, ThrSearchBar, fault);
  gtk_widget_class_bind_template_child (widget_class, ThrSearchBar, fault_popover);
  gtk_widget_class_bind_template_child (widget_class, ThrSearchBar, cancel);
  gtk_widget_class_bind_template_child (widget_class, ThrSearchBar, entry);
  gtk_widget_class_bind_template_child (widget_class, ThrSearchBar, progress_bar);
  gtk_widget_class_bind_template_child (widget_class, ThrSearchBar, options);
  gtk_widget_class_bind_template_callback (widget_class, on_edited);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_escape);
  gtk_widget_class_bind_template_callback (widget_class, next_match);
  gtk_widget_class_bind_template_callback (widget_class, previous_match);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Return, GDK_SHIFT_MASK, "win.previous-match",
                                       NULL);
}

static void
thr_search_bar_init (ThrSearchBar *self)
{
  self->column = g_strdup (THR_DEFAULT_SEARCH_COLUMN);
  self->mode = g_strdup (THR_DEFAULT_SEARCH_MODE);
  gtk_widget_init_template (GTK_WIDGET (self));
  create_actions (self);
}

GtkWidget *
thr_search_bar_new (ThrDocument *document, ThrViewState *view_state)
{
  ThrSearchBar *self = g_object_new (THR_TYPE_SEARCH_BAR, NULL);

  self->view_state = g_object_ref (view_state);
  self->searcher = thr_searcher_new (document, view_state);
  g_signal_connect_object (self->searcher, "changed", G_CALLBACK (on_searcher_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (view_state, "selection-changed", G_CALLBACK (on_selection_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (get_list_options (self), "changed", G_CALLBACK (on_list_options_changed), self,
                           G_CONNECT_SWAPPED);

  g_signal_connect_object (self->entry, "state-flags-changed", G_CALLBACK (show_fault), self,
                           G_CONNECT_SWAPPED);
  on_list_options_changed (self);
  show_choices (self);
  show_state (self);
  return GTK_WIDGET (self);
}

void
thr_search_bar_add_actions (ThrSearchBar *self, GActionMap *map)
{
  for (Action i = 0; i < N_ACTIONS; i++)
    g_action_map_add_action (map, G_ACTION (self->actions[i]));
}
