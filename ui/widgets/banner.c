/* An icon, a message, and buttons to act on it, read more or dismiss it. */

#include "ui/widgets/banner.h"

#include "core/base/error.h"
#include "ui/widgets/short-text.h"

#include <glib/gi18n.h>

/* A damaged file can have a warning for each of thousands of CPUs. */
#define MAX_MESSAGES 200

#define MAX_SHOWN_BYTES 400
#define MAX_MESSAGE_BYTES 2000
#define MAX_DETAILS_BYTES 100000

struct _ThrBanner
{
  GtkBox parent_instance;

  GtkWidget *icon, *button;
  GtkLabel *message, *all_messages;
  GtkMenuButton *more;
};

enum
{
  PROP_ICON_NAME = 1,
  PROP_BUTTON_LABEL,
  PROP_ACTION_NAME,
};

G_DEFINE_FINAL_TYPE (ThrBanner, thr_banner, GTK_TYPE_BOX)

static void
show_messages (ThrBanner *self, const char *const *messages, guint n_messages)
{
  g_autofree char *first = thr_short_text_new (messages[0], MAX_SHOWN_BYTES);
  g_autoptr (GString) all = g_string_new (NULL);
  /* Translators: a button that shows further warnings. */
  g_autofree char *more = g_strdup_printf (ngettext ("%'u More", "%'u More", n_messages - 1), n_messages - 1);

  for (guint i = 0; i < MIN (n_messages, MAX_MESSAGES); i++)
    {
      g_autofree char *message = thr_short_text_new (messages[i], MAX_MESSAGE_BYTES);

      g_string_append_printf (all, "%s%s", i > 0 ? "\n\n" : "", message);
    }
  if (n_messages > MAX_MESSAGES)
    g_string_append (all, "\n\n…");

  gtk_label_set_text (self->message, first);
  gtk_label_set_text (self->all_messages, all->str);
  gtk_menu_button_set_label (self->more, n_messages > 1 ? more : _ ("Details"));
  gtk_widget_set_visible (GTK_WIDGET (self->more), !g_str_equal (first, all->str));
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
}

void
thr_banner_show_all (ThrBanner *self, const GPtrArray *messages)
{
  if (messages->len > 0)
    show_messages (self, (const char *const *) messages->pdata, messages->len);
  else
    thr_banner_dismiss (self);
}

void
thr_banner_show (ThrBanner *self, const char *message)
{
  show_messages (self, &message, 1);
}

void
thr_banner_set_details (ThrBanner *self, const char *details)
{
  g_autoptr (GString) text = g_string_new (details);

  thr_string_shorten (text, MAX_DETAILS_BYTES);
  gtk_label_set_text (self->all_messages, text->str);
  gtk_widget_set_visible (GTK_WIDGET (self->more), TRUE);
}

void
thr_banner_dismiss (ThrBanner *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

static void
thr_banner_set_property (GObject *object, guint id, const GValue *value, GParamSpec *property)
{
  ThrBanner *self = THR_BANNER (object);

  if (id == PROP_ICON_NAME)
    gtk_image_set_from_icon_name (GTK_IMAGE (self->icon), g_value_get_string (value));
  else if (id == PROP_BUTTON_LABEL)
    gtk_button_set_label (GTK_BUTTON (self->button), g_value_get_string (value));
  else
    {
      gtk_actionable_set_action_name (GTK_ACTIONABLE (self->button), g_value_get_string (value));
      g_object_bind_property (self->button, "sensitive", self->button, "visible", G_BINDING_SYNC_CREATE);
    }
}

static void
install_string (GObjectClass *class, guint id, const char *name)
{
  g_object_class_install_property (
      class, id, g_param_spec_string (name, NULL, NULL, NULL, G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
}

static void
thr_banner_class_init (ThrBannerClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  object_class->set_property = thr_banner_set_property;
  install_string (object_class, PROP_ICON_NAME, "icon-name");
  install_string (object_class, PROP_BUTTON_LABEL, "button-label");
  install_string (object_class, PROP_ACTION_NAME, "action-name");

  gtk_widget_class_set_css_name (widget_class, "thrbanner");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_ALERT);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/thresher/Thresher/widgets/banner.ui");
  gtk_widget_class_bind_template_child (widget_class, ThrBanner, icon);
  gtk_widget_class_bind_template_child (widget_class, ThrBanner, button);
  gtk_widget_class_bind_template_child (widget_class, ThrBanner, message);
  gtk_widget_class_bind_template_child (widget_class, ThrBanner, all_messages);
  gtk_widget_class_bind_template_child (widget_class, ThrBanner, more);
  gtk_widget_class_bind_template_callback (widget_class, thr_banner_dismiss);
}

static void
thr_banner_init (ThrBanner *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static char *
shorten (const ThrTrace *trace, const char *message)
{
  for (guint i = 0; i < trace->sources->len; i++)
    {
      const ThrSource *source = g_ptr_array_index (trace->sources, i);
      g_autofree char *prefix = thr_format_file_message (thr_input_get_path (source->input), "");

      if (g_str_has_prefix (message, prefix))
        {
          g_autofree char *name = thr_source_format_name (source, trace);

          return thr_format_file_message (name, message + strlen (prefix));
        }
    }
  return g_strdup (message);
}

GPtrArray *
thr_trace_shorten_messages (const ThrTrace *trace, const GPtrArray *messages)
{
  GPtrArray *shortened = g_ptr_array_new_full (messages->len, g_free);

  for (guint i = 0; i < messages->len; i++)
    g_ptr_array_add (shortened, shorten (trace, g_ptr_array_index (messages, i)));
  return shortened;
}
