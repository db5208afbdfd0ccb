/* Builds the two buttons of a chip. */

#include "ui/filter/chip.h"

#include "core/query/rule-text.h"
#include "ui/short-text.h"

#include <glib/gi18n.h>

#define MAX_WIDTH_CHARACTERS 48
#define MAX_TEXT_BYTES 600

static void
set_up_button (GtkWidget *button, const char *action, guint position, const char *description)
{
  gtk_button_set_has_frame (GTK_BUTTON (button), FALSE);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "u", position);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  gtk_widget_set_focus_on_click (button, FALSE);
  gtk_widget_set_tooltip_text (button, description);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, description, -1);
}

static GtkWidget *
create_labels (const char *what, const char *where)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  GtkWidget *title = gtk_label_new (what);
  GtkWidget *note = gtk_label_new (where);

  /* A short title keeps its whole width, however crowded the bar is. */
  if (g_utf8_strlen (what, -1) > MAX_WIDTH_CHARACTERS)
    g_object_set (title, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", MAX_WIDTH_CHARACTERS,
                  "max-width-chars", MAX_WIDTH_CHARACTERS, NULL);
  gtk_widget_add_css_class (title, "what");
  gtk_widget_add_css_class (note, "where");
  gtk_box_append (GTK_BOX (box), title);
  gtk_box_append (GTK_BOX (box), note);
  return box;
}

GtkWidget *
thr_chip_new (ThrDocument *document, guint position)
{
  const ThrRule *rule = thr_document_get_filter (document)->rules[position];
  const char *where = thr_rule_describe_mask (rule);
  g_autofree char *whole = thr_rule_describe (rule, thr_document_get_trace (document));
  g_autofree char *what = thr_short_text_new (whole, MAX_TEXT_BYTES);
  /* Translators: a rule and where it acts, as in Edit “Hide CPU 1” (list only). */
  g_autofree char *edit_text = g_strdup_printf (_ ("Edit “%s” (%s)"), what, where);
  g_autofree char *remove_text = g_strdup_printf (_ ("Remove “%s”"), what);
  GtkWidget *chip = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *edit = gtk_button_new ();
  GtkWidget *remove = gtk_button_new_from_icon_name ("window-close-symbolic");

  gtk_button_set_child (GTK_BUTTON (edit), create_labels (what, where));
  set_up_button (edit, "win.edit-rule", position, edit_text);
  set_up_button (remove, "win.remove-rule", position, remove_text);

  gtk_box_append (GTK_BOX (chip), edit);
  gtk_box_append (GTK_BOX (chip), remove);
  gtk_widget_add_css_class (chip, "chip");
  gtk_widget_set_halign (chip, GTK_ALIGN_CENTER);
  gtk_widget_set_valign (chip, GTK_ALIGN_CENTER);
  return chip;
}
