/* Shows each choice in a label that can be cut short. */

#include "ui/widgets/list-models.h"

#include "ui/widgets/short-text.h"

/* Makes blank items. */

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
