/* A model of bare positions, and labels that can be cut short. */

#include "ui/widgets/list-models.h"

#include "ui/widgets/short-text.h"

#define ROWS_PER_STEP 40
#define ROWS_WITH_WIDGETS 240

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static gpointer
get_item (GListModel *model, guint position)
{
  return position < g_list_model_get_n_items (model) ? g_object_new (G_TYPE_OBJECT, NULL) : NULL;
}

static guint
count_positions (GListModel *model)
{
  return ((ThrPositions *) model)->n_announced;
}

static GtkBitset *
get_selection_in_range (GtkSelectionModel *model, guint position, guint n_items)
{
  return gtk_bitset_ref (((ThrPositions *) model)->selected);
}

static gboolean
set_selection (GtkSelectionModel *model, GtkBitset *selected, GtkBitset *mask)
{
  ThrPositions *self = (ThrPositions *) model;
  g_autoptr (GtkBitset) added = gtk_bitset_copy (selected);

  gtk_bitset_intersect (added, mask);
  gtk_bitset_subtract (self->selected, mask);
  gtk_bitset_union (self->selected, added);
  if (self->n_announced > 0)
    gtk_selection_model_selection_changed (model, 0, self->n_announced);
  return TRUE;
}

static void
list_model_init (GListModelInterface *interface)
{
  interface->get_item_type = get_item_type;
  interface->get_n_items = count_positions;
  interface->get_item = get_item;
}

static void
selection_model_init (GtkSelectionModelInterface *interface)
{
  interface->get_selection_in_range = get_selection_in_range;
  interface->set_selection = set_selection;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (ThrPositions,
                               thr_positions,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init)
                                   G_IMPLEMENT_INTERFACE (GTK_TYPE_SELECTION_MODEL, selection_model_init))

static void
thr_positions_finalize (GObject *object)
{
  gtk_bitset_unref (THR_POSITIONS (object)->selected);
  G_OBJECT_CLASS (thr_positions_parent_class)->finalize (object);
}

static void
thr_positions_class_init (ThrPositionsClass *class)
{
  G_OBJECT_CLASS (class)->finalize = thr_positions_finalize;
}

static void
thr_positions_init (ThrPositions *self)
{
  self->selected = gtk_bitset_new_empty ();
}

/* Only the end is announced as changed. If rows were replaced, GTK would look for the old ones
 * through the whole list, and make all their widgets again. */
static void
announce (ThrPositions *self, guint n_positions)
{
  guint n_old = self->n_announced, n_staying = MIN (n_positions, n_old);

  self->n_announced = n_positions;
  if (n_positions == self->length)
    g_clear_handle_id (&self->announcer, g_source_remove);
  g_list_model_items_changed (G_LIST_MODEL (self), n_staying, n_old - n_staying, n_positions - n_staying);
}

/* GTK makes widgets for its first 200 rows, on screen or not. All at once, that is a stall. */
static gboolean
announce_more (gpointer data)
{
  ThrPositions *self = data;
  guint n_positions = self->n_announced + ROWS_PER_STEP;

  announce (self, n_positions > ROWS_WITH_WIDGETS ? self->length : MIN (n_positions, self->length));
  return G_SOURCE_CONTINUE;
}

void
thr_positions_reset (ThrPositions *self, guint length)
{
  self->length = length;
  gtk_bitset_remove_all (self->selected);
  announce_more (self);
  if (self->n_announced < length && self->announcer == 0)
    self->announcer = g_idle_add (announce_more, self);
}

void
thr_positions_reach (ThrPositions *self, guint position)
{
  if (position >= self->n_announced)
    announce (self, self->length);
}

#define MAX_WIDTH_CHARACTERS 70
#define MAX_TEXT_BYTES 400

static void
on_setup (GtkListItemFactory *factory, GtkListItem *item)
{
  gtk_list_item_set_child (item,
                           g_object_new (GTK_TYPE_LABEL, "xalign", 0.0f, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                         "max-width-chars", MAX_WIDTH_CHARACTERS, NULL));
}

static void
on_bind (GtkListItemFactory *factory, GtkListItem *item)
{
  g_autofree char *text =
      thr_short_text_new (gtk_string_object_get_string (gtk_list_item_get_item (item)), MAX_TEXT_BYTES);

  gtk_label_set_text (GTK_LABEL (gtk_list_item_get_child (item)), text);
}

void
thr_drop_down_shorten_choices (GtkDropDown *drop_down)
{
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();

  g_signal_connect (factory, "setup", G_CALLBACK (on_setup), NULL);
  g_signal_connect (factory, "bind", G_CALLBACK (on_bind), NULL);
  gtk_drop_down_set_factory (drop_down, factory);
}
