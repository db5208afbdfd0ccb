/* Makes blank items. */

#include "ui/position-model.h"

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

void
thr_position_model_init (GListModelInterface *interface, guint (*get_n_items) (GListModel *model))
{
  interface->get_item_type = get_item_type;
  interface->get_n_items = get_n_items;
  interface->get_item = get_item;
}
