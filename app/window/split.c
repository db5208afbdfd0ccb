/* Keeps a GtkPaned's position as a fraction in the settings. */

#include "app/window/split.h"

#include "app/window/application.h"

#include <math.h>

typedef struct
{
  GtkPaned *paned;
  const char *key;
  double share;
  int size; /* that the position was last worked out for */
} Split;

static int
get_size (const Split *self)
{
  return gtk_widget_get_size (GTK_WIDGET (self->paned),
                              gtk_orientable_get_orientation (GTK_ORIENTABLE (self->paned)));
}

/* The limits change with every new size, just before the children are placed. */
static void
on_limit_changed (Split *self)
{
  int size = get_size (self);

  if (size == 0 || size == self->size)
    return;

  self->size = size;
  gtk_paned_set_position (self->paned, (int) round (self->share * size));
}

static void
on_moved (Split *self)
{
  int position = gtk_paned_get_position (self->paned);
  int min, max;

  /* At a limit, it may have been pushed there by a small window. */
  g_object_get (self->paned, "min-position", &min, "max-position", &max, NULL);
  if (self->size == 0 || get_size (self) != self->size || position <= min || position >= max
      || position == (int) round (self->share * self->size))
    return;

  self->share = (double) position / self->size;
  g_settings_set_double (thr_get_settings (), self->key, CLAMP (self->share, 0, 1));
}

void
thr_paned_remember_split (GtkPaned *paned, const char *key)
{
  Split *self = g_new (Split, 1);

  *self = (Split){ .paned = paned, .key = key, .share = g_settings_get_double (thr_get_settings (), key) };
  g_object_set_data_full (G_OBJECT (paned), "split", self, g_free);
  g_signal_connect_swapped (paned, "notify::max-position", G_CALLBACK (on_limit_changed), self);
  g_signal_connect_swapped (paned, "notify::position", G_CALLBACK (on_moved), self);
}
