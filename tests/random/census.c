/* A set of objects, each of which leaves it when it is finalized. */

#include "tests/random/census.h"

#include "app/window/trace-page.h"

#include <malloc.h>

/* Defined if the program has ASan, whose allocator mallinfo2() cannot see. */
size_t asan_get_allocated_bytes (void) __asm__("__sanitizer_get_current_allocated_bytes")
    __attribute__ ((weak));

static GHashTable *alive;
G_LOCK_DEFINE_STATIC (alive); /* a worker may drop the last reference */

static void
forget (gpointer object)
{
  G_LOCK (alive);
  g_hash_table_remove (alive, object);
  G_UNLOCK (alive);
}

static void
note (gpointer object)
{
  if (g_hash_table_add (alive, object))
    g_object_set_data_full (object, "census", object, forget);
}

static void
note_tree (GtkWidget *widget)
{
  if (g_str_has_prefix (G_OBJECT_TYPE_NAME (widget), "Thr"))
    note (widget);
  if (THR_IS_TRACE_PAGE (widget))
    {
      note (thr_trace_page_get_document (THR_TRACE_PAGE (widget)));
      note (thr_trace_page_get_view_state (THR_TRACE_PAGE (widget)));
    }
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    note_tree (child);
}

void
thr_census_take (void)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  G_LOCK (alive);
  if (alive == NULL)
    alive = g_hash_table_new (NULL, NULL);
  for (const GList *link = windows; link != NULL; link = link->next)
    note_tree (link->data);
  G_UNLOCK (alive);
}

char *
thr_census_list_survivors (void)
{
  GString *names = g_string_new (NULL);
  GHashTableIter iter;
  gpointer object;

  G_LOCK (alive);
  g_hash_table_iter_init (&iter, alive);
  while (g_hash_table_iter_next (&iter, &object, NULL))
    g_string_append_printf (names, "%s ", G_OBJECT_TYPE_NAME (object));
  G_UNLOCK (alive);
  return g_string_free (names, names->len == 0);
}

gsize
thr_get_heap_in_use (void)
{
  struct mallinfo2 heap = mallinfo2 ();

  return asan_get_allocated_bytes != NULL ? asan_get_allocated_bytes () : heap.uordblks + heap.hblkhd;
}
