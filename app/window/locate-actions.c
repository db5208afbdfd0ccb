/* Holds a request that failed until its missing trace has been chosen. */

#include "app/window/locate-actions.h"

#include "app/window/file-actions.h"
#include "ui/actions.h"
#include "ui/file-chooser.h"

#include <glib/gi18n.h>

#define SEARCH_KEY "thr-missing-trace"

typedef struct
{
  ThrOpenRequest *request;
  guint file;
} Search;

static void
search_free (gpointer search)
{
  thr_open_request_unref (((Search *) search)->request);
  g_free (search);
}

static void
choose_file (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  const Search *search = g_object_get_data (window, SEARCH_KEY);
  g_autofree char *name =
      thr_path_describe (g_array_index (search->request->files, ThrSavedFile, search->file).path);
  /* Translators: the title of a file chooser, with the name of the missing file. */
  g_autofree char *title = g_strdup_printf (_ ("Locate %s"), name);

  thr_choose_file_for_action (window, title, "win.locate-trace-uri");
}

static void
use_uri (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  const Search *search = g_object_get_data (window, SEARCH_KEY);
  g_autoptr (ThrOpenRequest) request = thr_open_request_ref (search->request);
  g_autofree char *path = thr_file_actions_find_path (window, g_variant_get_string (parameter, NULL));

  if (path == NULL)
    return;

  thr_workspace_relocate_trace (request->workspace, search->file, path);
  thr_open_request_take_workspace (request, request->workspace);
  thr_window_open (window, request);
}

void
thr_locate_actions_offer (ThrWindow *window, ThrOpenRequest *failed)
{
  Search *search = NULL;
  guint file;

  if (failed != NULL && failed->workspace != NULL
      && thr_workspace_find_missing_trace (failed->workspace, &file))
    search = g_memdup2 (&(Search){ thr_open_request_ref (failed), file }, sizeof (Search));

  g_object_set_data_full (G_OBJECT (window), SEARCH_KEY, search, search != NULL ? search_free : NULL);
  thr_action_map_set_enabled (G_ACTION_MAP (window), "locate-trace", search != NULL);
  thr_action_map_set_enabled (G_ACTION_MAP (window), "locate-trace-uri", search != NULL);
}

void
thr_locate_actions_add (ThrWindow *window)
{
  static const GActionEntry actions[] = { { "locate-trace", choose_file },
                                          { "locate-trace-uri", use_uri, "s" } };

  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), window);
  thr_locate_actions_offer (window, NULL);
}
