/* Makes labels and items. */

#include "ui/menu-items.h"

#include "ui/short-text.h"

#define MAX_LABEL_BYTES 60

char *
thr_menu_label_new (const char *text)
{
  g_autofree char *shortened = thr_short_text_new (text, MAX_LABEL_BYTES);
  GString *label = g_string_new (shortened);

  g_string_replace (label, "_", "__", 0);
  return g_string_free (label, FALSE);
}

void
thr_menu_append_target (GMenu *menu, const char *label, const char *action, const char *format, ...)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);
  va_list arguments;

  va_start (arguments, format);
  g_menu_item_set_action_and_target_value (item, action, g_variant_new_va (format, NULL, &arguments));
  va_end (arguments);
  g_menu_append_item (menu, item);
}
