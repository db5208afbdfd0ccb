/* The rows of a rule dialog: what they stand for, which match the search, and their check boxes. */

#include "ui/filter/choice-list.h"

#include "core/base/order.h"
#include "core/model/trace.h"
#include "ui/graph/canvas.h"
#include "ui/signals.h"
#include "ui/widgets/accessible-names.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/list-models.h"
#include "ui/widgets/short-text.h"

#include <adwaita.h>
#include <glib/gi18n.h>

/* Lists the tasks, event types, CPUs or buffers of a trace. */

static ThrChoice *
get_last_row (ThrChoices *self)
{
  return &g_array_index (self->rows, ThrChoice, self->rows->len - 1);
}

/* Search finds the row by its label, its detail and @keywords. */
static ThrChoice *
add_row (ThrChoices *self, const char *label, const char *detail, const char *keywords)
{
  g_autofree char *words = g_strconcat (keywords, label, " ", detail, NULL);
  g_autofree char *key = g_utf8_casefold (words, -1);
  ThrChoice row = {
    .label = g_string_chunk_insert (self->strings, label),
    .detail = g_string_chunk_insert (self->strings, detail),
    .search_key = g_string_chunk_insert (self->strings, key),
    .first_id = self->ids->len,
  };

  g_array_append_val (self->rows, row);
  return get_last_row (self);
}

static void
add_id (ThrChoices *self, guint32 id, guint32 n_entries)
{
  g_array_append_val (self->ids, id);
  get_last_row (self)->n_ids++;
  get_last_row (self)->n_entries += n_entries;
}

/* Only a merged trace needs to say where something comes from. */
static char *
describe_source (const ThrTrace *trace, const ThrSource *source)
{
  if (trace->sources->len == 1)
    return g_strdup ("");
  return thr_source_format_name (source, trace);
}

static void
add_task_row (ThrChoices *self, const ThrTask *task)
{
  g_autoptr (GString) other_names = g_string_new (NULL);
  char pid[16] = "";

  for (guint i = 0; i + 1 < task->n_names; i++)
    g_string_append_printf (other_names, "%s ", task->names[i].name);
  if (task->process != NULL && task->process->name != NULL)
    g_string_append_printf (other_names, "%s ", task->process->name);
  if (task->pid != THR_PID_UNKNOWN)
    g_snprintf (pid, sizeof pid, "%d", task->pid);

  add_row (self, task->name, pid, other_names->str)->task = task;
}

static int
compare_busiest_first (gconstpointer a, gconstpointer b)
{
  const ThrChoice *first = a, *second = b;

  return THR_COMPARE (second->n_entries, first->n_entries);
}

static void
add_tasks (ThrChoices *self, const ThrTrace *trace)
{
  for (ThrTaskId id = 0; id < trace->n_tasks; id++)
    if (thr_task_is_idle (&trace->tasks[id]))
      {
        if (self->rows->len == 0)
          add_task_row (self, &trace->tasks[id]);
        add_id (self, id, trace->tasks[id].n_entries);
      }

  for (ThrTaskId id = 0; id < trace->n_tasks; id++)
    if (!thr_task_is_idle (&trace->tasks[id]))
      {
        add_task_row (self, &trace->tasks[id]);
        add_id (self, id, trace->tasks[id].n_entries);
      }

  g_array_sort (self->rows, compare_busiest_first);
}

static int
compare_types (gconstpointer a, gconstpointer b)
{
  const ThrEventType *first = *(const ThrEventType *const *) a, *second = *(const ThrEventType *const *) b;
  int order = g_strcmp0 (first->system, second->system);

  return order != 0 ? order : strcmp (first->name, second->name);
}

/* Types of one name from several files share a row. */
static void
add_system (ThrChoices *self, const ThrEventType *const *types, guint n_types)
{
  /* Translators: a system is a group of kernel events, such as "sched". */
  const char *system = types[0]->system != NULL ? types[0]->system : _ ("No system");
  g_autofree char *prefix = g_strconcat (system, "/", NULL);
  guint position = self->rows->len;
  guint64 n_entries = 0;
  ThrChoice *group;

  add_row (self, system, "", "");
  for (guint i = 0; i < n_types; i++)
    {
      if (i == 0 || !g_str_equal (types[i]->name, types[i - 1]->name))
        add_row (self, types[i]->name, "", prefix)->is_member = TRUE;
      add_id (self, types[i]->id, types[i]->n_entries);
      n_entries += types[i]->n_entries;
    }

  group = &g_array_index (self->rows, ThrChoice, position);
  group->n_ids = n_types;
  group->n_members = self->rows->len - position - 1;
  group->n_entries = n_entries;
}

static void
add_types (ThrChoices *self, const ThrTrace *trace)
{
  g_autoptr (GPtrArray) used = g_ptr_array_new ();
  const ThrEventType *const *types;

  for (guint id = 0; id < trace->types->len; id++)
    if (thr_trace_get_type (trace, id)->n_entries > 0)
      g_ptr_array_add (used, g_ptr_array_index (trace->types, id));
  g_ptr_array_sort (used, compare_types);
  types = (const ThrEventType *const *) used->pdata;

  for (guint start = 0, end = 1; start < used->len; end++)
    if (end == used->len || g_strcmp0 (types[start]->system, types[end]->system) != 0)
      {
        add_system (self, types + start, end - start);
        start = end;
      }
}

static void
add_cpus (ThrChoices *self, const ThrTrace *trace)
{
  for (guint id = 0; id < trace->n_cpus; id++)
    {
      g_autofree char *label = thr_cpu_format (&trace->cpus[id]);
      g_autofree char *source = describe_source (trace, trace->cpus[id].source);

      add_row (self, label, source, "");
      add_id (self, id, trace->cpus[id].n_entries);
    }
}

static void
add_buffers (ThrChoices *self, const ThrTrace *trace)
{
  for (guint id = 0; id < trace->n_buffers; id++)
    {
      const ThrBuffer *buffer = &trace->buffers[id];
      /* Translators: the kernel's main trace buffer, which has no name. */
      const char *name = buffer->name[0] != '\0' ? buffer->name : _ ("Top level");
      g_autofree char *label = thr_text_to_printable (thr_text_from_string (name));
      g_autofree char *source = describe_source (trace, buffer->source);

      add_row (self, label, source, "");
      add_id (self, id, buffer->n_entries);
    }
}

/* Tasks come busiest first, with all idle tasks as one row. Event types are grouped
 * by system, and those without entries are left out. @trace must outlive the result. */
static ThrChoices *
choices_new (const ThrTrace *trace, ThrRuleKind kind)
{
  static void (*const add_rows[]) (ThrChoices *, const ThrTrace *) = {
    [THR_RULE_TASK] = add_tasks,
    [THR_RULE_EVENT] = add_types,
    [THR_RULE_CPU] = add_cpus,
    [THR_RULE_BUFFER] = add_buffers,
  };
  ThrChoices *self = g_new (ThrChoices, 1);

  g_assert (kind < G_N_ELEMENTS (add_rows));

  self->rows = g_array_new (FALSE, FALSE, sizeof (ThrChoice));
  self->ids = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->strings = g_string_chunk_new (4096);
  add_rows[kind](self, trace);
  self->ticked = g_new0 (guint8, self->ids->len);
  return self;
}

void
thr_choices_free (ThrChoices *self)
{
  g_array_unref (self->rows);
  g_array_unref (self->ids);
  g_string_chunk_free (self->strings);
  g_free (self->ticked);
  g_free (self);
}

static ThrTicked
choices_get_ticked (const ThrChoices *self, guint row)
{
  const ThrChoice *choice = thr_choices_get_row (self, row);
  const guint8 *ticked = self->ticked + choice->first_id;

  if (memchr (ticked, TRUE, choice->n_ids) == NULL)
    return THR_TICKED_NONE;
  return memchr (ticked, FALSE, choice->n_ids) == NULL ? THR_TICKED_ALL : THR_TICKED_SOME;
}

static void
choices_set_ticked (ThrChoices *self, guint row, gboolean ticked)
{
  const ThrChoice *choice = thr_choices_get_row (self, row);

  memset (self->ticked + choice->first_id, ticked != FALSE, choice->n_ids);
}

/* Ticks just what @rule names, or nothing if it is NULL. */
static void
choices_tick_rule (ThrChoices *self, const ThrRule *rule)
{
  for (guint i = 0; i < self->ids->len; i++)
    self->ticked[i] = rule != NULL && thr_rule_has_id (rule, g_array_index (self->ids, guint32, i));
}

GArray *
thr_choices_collect_ticked (const ThrChoices *self)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < self->ids->len; i++)
    if (self->ticked[i])
      g_array_append_val (ids, g_array_index (self->ids, guint32, i));
  return ids;
}

void
thr_choices_count (const ThrChoices *self, guint *n_ticked, guint *n_all)
{
  *n_ticked = *n_all = 0;
  for (guint row = 0; row < self->rows->len; row++)
    if (thr_choices_get_row (self, row)->n_members == 0)
      {
        *n_ticked += choices_get_ticked (self, row) != THR_TICKED_NONE;
        *n_all += 1;
      }
}

/* Searches, folds and ticks the rows of a rule dialog. */

/* With more rows than this, groups start closed. */
#define MAX_ROWS_OPEN 60

typedef struct
{
  guint8 found; /* of a group: any of its members is */
  guint8 open;
} RowState;

struct _ThrChoiceModel
{
  GObject parent_instance;

  ThrTrace *trace;
  ThrChoices *choices;
  RowState *states; /* by row */
  GArray *shown;    /* rows, by position */
};

enum
{
  ROWS_CHANGED,
  EDITED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static guint
get_n_items (GListModel *model)
{
  return THR_CHOICE_MODEL (model)->shown->len;
}

static void
list_model_init (GListModelInterface *interface)
{
  thr_position_model_init (interface, get_n_items);
}

G_DEFINE_FINAL_TYPE_WITH_CODE (ThrChoiceModel,
                               thr_choice_model,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

/* Reports only the stretch that differs, so that the view keeps its place and focus. */
static void
replace_shown (ThrChoiceModel *self, GArray *new)
{
  g_autoptr (GArray) old = self->shown;
  guint start = 0, old_end = old->len, new_end = new->len;

  while (start < MIN (old_end, new_end)
         && g_array_index (old, guint, start) == g_array_index (new, guint, start))
    start++;
  while (start < MIN (old_end, new_end)
         && g_array_index (old, guint, old_end - 1) == g_array_index (new, guint, new_end - 1))
    {
      old_end--;
      new_end--;
    }

  self->shown = new;
  if (old_end > start || new_end > start)
    g_list_model_items_changed (G_LIST_MODEL (self), start, old_end - start, new_end - start);
  g_signal_emit (self, signals[ROWS_CHANGED], 0);
}

static void
update_shown (ThrChoiceModel *self)
{
  GArray *shown = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint row = 0; row < self->choices->rows->len; row++)
    {
      if (self->states[row].found)
        g_array_append_val (shown, row);
      if (!self->states[row].open)
        row += thr_choices_get_row (self->choices, row)->n_members;
    }
  replace_shown (self, shown);
}

void
thr_choice_model_search (ThrChoiceModel *self, const char *text, gboolean ticked_only)
{
  g_autofree char *folded = g_utf8_casefold (text, -1);
  g_autofree char *glob = g_strconcat ("*", g_strstrip (folded), "*", NULL);
  g_autoptr (GPatternSpec) pattern = g_pattern_spec_new (glob);
  gboolean open = folded[0] != '\0' || ticked_only || self->choices->rows->len <= MAX_ROWS_OPEN;
  guint group = 0;

  for (guint row = 0; row < self->choices->rows->len; row++)
    {
      const ThrChoice *choice = thr_choices_get_row (self->choices, row);
      gboolean found = choice->n_members == 0 && g_pattern_spec_match_string (pattern, choice->search_key)
                       && (!ticked_only || choices_get_ticked (self->choices, row) != THR_TICKED_NONE);

      self->states[row] = (RowState){ .found = found, .open = open };
      if (!choice->is_member)
        group = row;
      self->states[group].found |= found;
    }
  update_shown (self);
}

static gboolean
choice_model_is_open (ThrChoiceModel *self, guint row)
{
  return self->states[row].open;
}

static void
choice_model_set_open (ThrChoiceModel *self, guint row, gboolean open)
{
  self->states[row].open = open != FALSE;
  update_shown (self);
}

static gboolean
is_found_leaf (ThrChoiceModel *self, guint row)
{
  return self->states[row].found && thr_choices_get_row (self->choices, row)->n_members == 0;
}

/* Returns whether that changed anything. */
static gboolean
tick_rows (ThrChoiceModel *self, guint start, guint end, gboolean ticked)
{
  ThrTicked wanted = ticked ? THR_TICKED_ALL : THR_TICKED_NONE;
  gboolean changed = FALSE;

  for (guint row = start; row < end; row++)
    if (is_found_leaf (self, row) && choices_get_ticked (self->choices, row) != wanted)
      {
        choices_set_ticked (self->choices, row, ticked);
        changed = TRUE;
      }

  if (changed)
    {
      g_signal_emit (self, signals[ROWS_CHANGED], 0);
      g_signal_emit (self, signals[EDITED], 0);
    }
  return changed;
}

/* These two leave alone what the search did not find. */
static void
choice_model_toggle (ThrChoiceModel *self, guint row)
{
  guint end = row + 1 + thr_choices_get_row (self->choices, row)->n_members;

  if (!tick_rows (self, row, end, TRUE))
    tick_rows (self, row, end, FALSE);
}

void
thr_choice_model_tick_found (ThrChoiceModel *self, gboolean ticked)
{
  tick_rows (self, 0, self->choices->rows->len, ticked);
}

void
thr_choice_model_tick_rule (ThrChoiceModel *self, const ThrRule *rule)
{
  choices_tick_rule (self->choices, rule);
  g_signal_emit (self, signals[ROWS_CHANGED], 0);
}

const ThrChoices *
thr_choice_model_get_choices (ThrChoiceModel *self)
{
  return self->choices;
}

/* "Row" is always a place in the choices, and "position" one in the model. */
static guint
choice_model_get_row (ThrChoiceModel *self, guint position)
{
  return g_array_index (self->shown, guint, position);
}

static void
thr_choice_model_finalize (GObject *object)
{
  ThrChoiceModel *self = THR_CHOICE_MODEL (object);

  g_array_unref (self->shown);
  g_free (self->states);
  thr_choices_free (self->choices);
  thr_trace_unref (self->trace);

  G_OBJECT_CLASS (thr_choice_model_parent_class)->finalize (object);
}

static void
thr_choice_model_class_init (ThrChoiceModelClass *class)
{

  G_OBJECT_CLASS (class)->finalize = thr_choice_model_finalize;

  signals[ROWS_CHANGED] = thr_signal_new (class, "rows-changed", 0);
  signals[EDITED] = thr_signal_new (class, "edited", 0);
}

static void
thr_choice_model_init (ThrChoiceModel *self)
{
  self->shown = g_array_new (FALSE, FALSE, sizeof (guint));
}

ThrChoiceModel *
thr_choice_model_new (ThrTrace *trace, ThrRuleKind kind)
{
  ThrChoiceModel *self = g_object_new (THR_TYPE_CHOICE_MODEL, NULL);

  self->trace = thr_trace_ref (trace);
  self->choices = choices_new (trace, kind);
  self->states = g_new (RowState, self->choices->rows->len);
  thr_choice_model_search (self, "", FALSE);
  return self;
}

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
  return choices_get_ticked (thr_choice_model_get_choices (self->model), self->row);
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
      gboolean open = choice_model_is_open (self->model, self->row);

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
    choice_model_toggle (self->model, self->row);
}

static void
on_arrow_clicked (ThrChoiceRow *self)
{
  choice_model_set_open (self->model, self->row, !choice_model_is_open (self->model, self->row));
}

static void
draw_swatch (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const ThrChoice *choice = get_choice (data);
  GdkRGBA colour = thr_colour_to_rgba (thr_palette_get_tint (thr_palette_get (), choice->task->tint));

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
  thr_follow (self, model, "rows-changed", update_state);
  gtk_list_item_set_child (item, GTK_WIDGET (self));
}

static void
on_bind (GtkListItemFactory *factory, GtkListItem *item)
{
  ThrChoiceRow *self = THR_CHOICE_ROW (gtk_list_item_get_child (item));
  g_autofree char *label = NULL;
  g_autofree char *count = NULL;
  const ThrChoice *choice;

  self->row = choice_model_get_row (self->model, gtk_list_item_get_position (item));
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
  choice_model_toggle (model, choice_model_get_row (model, position));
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
    choice_model_toggle (self->model, self->row);
  else if ((key == GDK_KEY_Left || key == GDK_KEY_Right) && get_choice (self)->n_members > 0)
    choice_model_set_open (self->model, self->row, key == GDK_KEY_Right);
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
