/* Turns what is typed into a search, and shows how that is going. */

#include "ui/list/search-bar.h"

#include "core/base/job.h"
#include "ui/signals.h"
#include "ui/widgets/menus.h"
#include "ui/widgets/short-text.h"
#include "ui/widgets/widgets.h"

#include <glib/gi18n.h>

#define PROGRESS_INTERVAL_MS 150

/* Where and how to search, by the names that the actions win.search-column and
 * win.search-mode use. A field column is "field:NAME". */

#define DEFAULT_COLUMN "words"
#define DEFAULT_MODE "contains"

#define MAX_FIELD_BYTES 16

typedef struct
{
  const char *name;
  const char *label;
  const char *short_label; /* NULL for the default */
} Choice;

static const Choice columns[] = {
  { DEFAULT_COLUMN, N_ ("Task, Event and Info") },
  /* Translators: "All" is short for "All Columns". */
  { "all", N_ ("All Columns"), N_ ("All") },
  { "number", N_ ("Event Number"), N_ ("#") },
  { "time", N_ ("Time"), N_ ("Time") },
  { "file", N_ ("File"), N_ ("File") },
  { "buffer", N_ ("Buffer"), N_ ("Buffer") },
  { "cpu", N_ ("CPU"), N_ ("CPU") },
  { "task", N_ ("Task"), N_ ("Task") },
  { "pid", N_ ("PID"), N_ ("PID") },
  { "flags", N_ ("Flags"), N_ ("Flags") },
  { "event", N_ ("Event"), N_ ("Event") },
  { "info", N_ ("Info"), N_ ("Info") },
  { NULL },
};

/* In the order of ThrSearchMode. */
static const Choice modes[] = {
  { DEFAULT_MODE, N_ ("_Contains") },
  /* Translators: "Whole" is short for "Whole Value". */
  { "equals", N_ ("_Whole Value"), N_ ("Whole") },
  /* Translators: "Regex" is short for "Regular Expression". */
  { "regex", N_ ("_Regular Expression"), N_ ("Regex") },
  /* Translators: "Not" is short for "Does Not Contain". */
  { "lacks", N_ ("Does _Not Contain"), N_ ("Not") },
  { NULL },
};

/* Gives the row that ends the table if there is no such name. */
static const Choice *
find_choice (const Choice *choice, const char *name)
{
  while (choice->name != NULL && !g_str_equal (choice->name, name))
    choice++;
  return choice;
}

static const char *
get_field (const char *column)
{
  return g_str_has_prefix (column, THR_FIELD_COLUMN_PREFIX) ? column + strlen (THR_FIELD_COLUMN_PREFIX)
                                                            : NULL;
}

static gboolean
search_column_is_valid (const char *column, ThrListOptions *options)
{
  if (get_field (column) != NULL)
    return g_strv_contains (thr_list_options_get_fields (options), get_field (column));
  return find_choice (columns, column)->name != NULL;
}

static gboolean
search_mode_is_valid (const char *mode)
{
  return find_choice (modes, mode)->name != NULL;
}

static GMenu *
new_section (const Choice *choice, const char *action)
{
  GMenu *section = g_menu_new ();

  for (; choice->name != NULL; choice++)
    thr_menu_append_target (section, _ (choice->label), action, "s", choice->name);
  return section;
}

static GMenu *
search_choices_new_menu (ThrListOptions *options)
{
  g_autoptr (GMenu) where = new_section (columns, "win.search-column");
  g_autoptr (GMenu) how = new_section (modes, "win.search-mode");
  GMenu *menu = g_menu_new ();

  for (const char *const *field = thr_list_options_get_fields (options); *field != NULL; field++)
    if (g_utf8_validate (*field, -1, NULL))
      {
        g_autofree char *label = thr_menu_label_new (*field);
        g_autofree char *name = g_strconcat (THR_FIELD_COLUMN_PREFIX, *field, NULL);

        thr_menu_append_target (where, label, "win.search-column", "s", name);
      }

  g_menu_append_submenu (menu, _ ("_Look In"), G_MENU_MODEL (where));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (how));
  return menu;
}

/* These take valid names. The description is "Info · Regex", and empty for the defaults. */
static char *
search_choices_describe (const char *column, const char *mode)
{
  const char *labels[] = { find_choice (columns, column)->short_label,
                           find_choice (modes, mode)->short_label };
  GString *text = g_string_new (NULL);

  if (get_field (column) != NULL)
    thr_string_append_printable (text, thr_text_from_string (get_field (column)));
  thr_string_shorten (text, MAX_FIELD_BYTES);

  for (gsize i = 0; i < G_N_ELEMENTS (labels); i++)
    if (labels[i] != NULL)
      g_string_append_printf (text, "%s%s", text->len > 0 ? " · " : "", _ (labels[i]));
  return g_string_free (text, FALSE);
}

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

  ThrDocument *document;
  ThrViewState *view_state;
  ThrColumnLayout *layout;
  ThrSearch *search; /* NULL if there is none, or it was cancelled */
  ThrJob *searching;
  guint progress_source;
  GSimpleAction *actions[N_ACTIONS];
  char *column, *mode;
  GError *error;
  gboolean is_edited; /* since the search last started */

  /* Where to go once the matches are known: 1, -1, or 0 for nowhere. A new search may
   * stay on the selected entry. */
  int wanted_direction;
  ThrEntryId last_match; /* that it went to */
  gboolean may_stay;
};

G_DEFINE_FINAL_TYPE (ThrSearchBar, thr_search_bar, GTK_TYPE_BOX)

static guint done_signal;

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

static double
get_fraction (ThrSearchBar *self)
{
  return self->searching != NULL ? thr_job_get_fraction (self->searching) : 0;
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
  if (self->searching != NULL)
    /* Translators: how far a search has got. */
    return g_strdup_printf (_ ("%d%% done"), (int) (get_fraction (self) * 100));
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
  gboolean is_running = self->searching != NULL;
  gboolean can_step =
      *get_text (self) != '\0' && self->error == NULL && (matches == NULL || matches->listed->n_set > 0);
  g_autofree char *text = describe_state (self);

  show_fault (self);
  gtk_label_set_text (self->status, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->status), self->error != NULL ? self->error->message : text);
  gtk_widget_set_css_classes (
      GTK_WIDGET (self->status),
      (const char *[]){ "caption", "numeric", self->error != NULL ? "error" : "dim-label", NULL });
  gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (self->progress_bar), get_fraction (self));
  gtk_widget_set_visible (self->progress_bar, is_running);
  gtk_widget_set_visible (self->cancel, is_running);

  g_simple_action_set_enabled (self->actions[ACTION_CANCEL], is_running);
  g_simple_action_set_enabled (self->actions[ACTION_NEXT], can_step);
  g_simple_action_set_enabled (self->actions[ACTION_PREVIOUS], can_step);
}

/* From the selection if that is in the graph, and else from the graph's edge. */
static ThrEntryId
find_next_match (ThrSearchBar *self, const ThrMatches *matches, int direction)
{
  const ThrEntries *entries = &thr_document_get_trace (self->document)->entries;
  ThrEntryId entry = thr_view_state_get_selected (self->view_state);
  ThrEntryId first, end;
  ThrTime from, to;

  thr_view_state_get_range (self->view_state, &from, &to);
  first = thr_entries_find_time (entries, from);
  end = thr_entries_find_time (entries, to);

  /* A graph that does not follow the list would otherwise lead back to one match for ever. */
  if (entry == THR_ENTRY_NONE
      || ((entry < first || entry >= end) && (self->may_stay || entry != self->last_match)))
    return thr_matches_step (matches, direction > 0 ? first - 1 : end, direction);
  return self->may_stay && thr_bitmap_get (matches->listed, entry)
             ? entry
             : thr_matches_step (matches, entry, direction);
}

static void
jump_if_wanted (ThrSearchBar *self)
{
  const ThrMatches *matches = thr_view_state_get_matches (self->view_state);
  int direction = self->wanted_direction;
  ThrEntryId entry;

  if (direction == 0 || matches == NULL || self->searching != NULL)
    return;

  self->wanted_direction = 0;
  entry = self->last_match = find_next_match (self, matches, direction);
  if (entry == THR_ENTRY_NONE)
    return;

  thr_view_state_announce_jump (self->view_state);
  thr_view_state_select (self->view_state, entry);
  gtk_widget_activate_action (GTK_WIDGET (self), "win.follow-slice", NULL);
}

typedef struct
{
  ThrSearch *search;
  ThrVisibility *visibility;
  ThrMatches *earlier, *matches;
} Work;

static void
work_free (gpointer data)
{
  g_autofree Work *work = data;

  thr_search_unref (work->search);
  thr_visibility_unref (work->visibility);
  g_clear_pointer (&work->earlier, thr_matches_unref);
  g_clear_pointer (&work->matches, thr_matches_unref);
}

static gboolean
find_matches (gpointer data, ThrJob *job, GError **error)
{
  Work *work = data;

  work->matches = thr_matches_new (work->search, work->visibility, work->earlier, thr_job_get_progress (job),
                                   thr_job_get_cancellable (job), error);
  return work->matches != NULL;
}

static void
on_matches_found (gpointer owner, gpointer data, const GError *error)
{
  ThrSearchBar *self = owner;

  g_clear_handle_id (&self->progress_source, g_source_remove);
  thr_view_state_set_matches (self->view_state, ((Work *) data)->matches);
  jump_if_wanted (self);
  show_state (self);
}

static gboolean
show_progress (gpointer self)
{
  show_state (self);
  return G_SOURCE_CONTINUE;
}

/* Runs the search over the rows that it has not seen yet. */
static void
run_search (ThrSearchBar *self)
{
  static const ThrJobClass class = { find_matches, on_matches_found, work_free };
  ThrMatches *earlier = thr_view_state_get_matches (self->view_state);

  thr_job_cancel (&self->searching);
  g_clear_handle_id (&self->progress_source, g_source_remove);
  if (self->search != NULL)
    {
      Work work = { thr_search_ref (self->search),
                    thr_visibility_ref (thr_document_get_visibility (self->document)),
                    earlier != NULL ? thr_matches_ref (earlier) : NULL };

      thr_job_start (&self->searching, self, &class, g_memdup2 (&work, sizeof work));
      self->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress, self);
    }
  show_state (self);
}

/* Takes @search, which may be NULL. */
static void
set_search (ThrSearchBar *self, ThrSearch *search)
{
  g_clear_pointer (&self->search, thr_search_unref);
  self->search = search;
  thr_view_state_set_matches (self->view_state, NULL);
  run_search (self);
}

static GPtrArray *
list_chosen_columns (ThrSearchBar *self)
{
  if (g_str_equal (self->column, DEFAULT_COLUMN))
    return thr_search_new_default_columns (thr_document_get_trace (self->document), THR_COLUMN_TYPE);
  return thr_column_layout_list_values (self->layout,
                                        g_str_equal (self->column, "all") ? NULL : self->column);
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
  g_autoptr (GPtrArray) chosen = list_chosen_columns (self);
  ThrSearchMode mode = find_choice (modes, self->mode) - modes;

  g_clear_error (&self->error);
  self->is_edited = FALSE;
  self->wanted_direction = direction;
  self->may_stay = TRUE;
  set_search (self,
              *get_text (self) != '\0' ? thr_search_new (get_text (self), mode, chosen, &self->error) : NULL);
}

/* What the list shows has changed, or its whole trace has. */
static void
on_columns_changed (ThrSearchBar *self)
{
  g_autoptr (GPtrArray) chosen = list_chosen_columns (self);

  if (self->search != NULL && !thr_search_has_columns (self->search, chosen))
    start_search (self, 0);
}

static void
step (ThrSearchBar *self, int direction)
{
  gboolean is_running = self->searching != NULL;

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
  set_search (self, NULL);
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
  if (self->searching != NULL)
    cancel_search (self);
  else
    g_signal_emit (self, done_signal, 0);
}

static void
show_choices (ThrSearchBar *self)
{
  g_autofree char *summary = search_choices_describe (self->column, self->mode);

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
  if (search_column_is_valid (g_variant_get_string (name, NULL), get_list_options (self)))
    set_choice (self, &self->column, g_variant_get_string (name, NULL));
}

static void
choose_mode (ThrSearchBar *self, GVariant *name)
{
  if (search_mode_is_valid (g_variant_get_string (name, NULL)))
    set_choice (self, &self->mode, g_variant_get_string (name, NULL));
}

static void
on_list_options_changed (ThrSearchBar *self)
{
  g_autoptr (GMenu) menu = search_choices_new_menu (get_list_options (self));

  thr_menu_prevent_leaks (G_MENU_MODEL (menu));
  gtk_menu_button_set_menu_model (self->options, G_MENU_MODEL (menu));
  if (!search_column_is_valid (self->column, get_list_options (self)))
    set_choice (self, &self->column, DEFAULT_COLUMN);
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
      thr_follow (self, self->actions[i], table[i].has_state ? "change-state" : "activate", table[i].run);
    }
}

static gboolean
thr_search_bar_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (THR_SEARCH_BAR (widget)->entry);
}

static void
thr_search_bar_dispose (GObject *object)
{
  g_clear_handle_id (&THR_SEARCH_BAR (object)->progress_source, g_source_remove);
  G_OBJECT_CLASS (thr_search_bar_parent_class)->dispose (object);
}

static void
thr_search_bar_finalize (GObject *object)
{
  ThrSearchBar *self = THR_SEARCH_BAR (object);

  for (Action i = 0; i < N_ACTIONS; i++)
    g_object_unref (self->actions[i]);
  g_clear_pointer (&self->search, thr_search_unref);
  g_object_unref (self->layout);
  g_object_unref (self->document);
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

  G_OBJECT_CLASS (class)->dispose = thr_search_bar_dispose;
  G_OBJECT_CLASS (class)->finalize = thr_search_bar_finalize;
  widget_class->focus = thr_widget_focus_children;
  widget_class->grab_focus = thr_search_bar_grab_focus;
  done_signal = thr_signal_new (class, "done", 0);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/list/search-bar.ui");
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
  self->column = g_strdup (DEFAULT_COLUMN);
  self->mode = g_strdup (DEFAULT_MODE);
  gtk_widget_init_template (GTK_WIDGET (self));
  create_actions (self);
}

GtkWidget *
thr_search_bar_new (ThrDocument *document, ThrViewState *view_state, ThrColumnLayout *layout)
{
  ThrSearchBar *self = g_object_new (THR_TYPE_SEARCH_BAR, NULL);

  self->view_state = g_object_ref (view_state);
  self->document = g_object_ref (document);
  self->layout = g_object_ref (layout);
  thr_follow (self, document, "visibility-changed", run_search);
  thr_follow (self, layout, "content-changed", on_columns_changed);
  thr_follow (self, view_state, "selection-changed", on_selection_changed);
  thr_follow (self, get_list_options (self), "changed", on_list_options_changed);

  thr_follow (self, self->entry, "state-flags-changed", show_fault);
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
