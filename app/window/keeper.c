/* Watches a page, passes its work to a queue, and shows the notices about kept work. */

#include "app/window/keeper.h"

#include "app/window/page-workspace.h"
#include "app/window/resumption.h"
#include "app/window/window.h"
#include "ui/graph/graph.h"
#include "ui/widgets/toast.h"

#include <glib/gi18n.h>

#define KEEPER_KEY "thr-keeper"
#define VIEW_DELAY_MS 1000

typedef struct
{
  ThrTracePage *page;
  ThrBanner *notice, *failure;
  ThrWorkspace *earlier; /* what restore-earlier-work shows; may be NULL */

  ThrKeptWork *kept; /* NULL until it starts; then only the worker may change it */
  ThrWorkspaceParts borrowed;
  GCancellable *watching; /* cancelled once the page has left its window */
  guint source;
  gboolean is_urgent; /* whether `source` is an idle one */
  gboolean has_failed;
} Keeper;

/* The queue */

typedef struct
{
  ThrKeptWork *kept;
  ThrWorkspace *work; /* NULL to free `kept` */
  ThrWorkspaceParts ignored;
} Update;

static struct
{
  GMutex mutex;
  GCond emptied;
  GThreadPool *worker;
  guint length;
} queue;

static void
run_update (gpointer data, gpointer unused)
{
  GTask *task = data;
  const Update *update = g_task_get_task_data (task);
  GError *error = NULL;

  if (update->work == NULL)
    {
      thr_kept_work_free (update->kept);
      g_task_return_int (task, 0);
    }
  else if (thr_kept_work_update (update->kept, update->work, update->ignored, &error))
    g_task_return_int (task, thr_kept_work_get_borrowed (update->kept));
  else
    g_task_return_error (task, error);
  g_object_unref (task);

  g_mutex_lock (&queue.mutex);
  if (--queue.length == 0)
    g_cond_broadcast (&queue.emptied);
  g_mutex_unlock (&queue.mutex);
}

/* Takes @task. */
static void
push_update (GTask *task, Update update)
{
  g_task_set_task_data (task, g_memdup2 (&update, sizeof update), g_free);

  g_mutex_lock (&queue.mutex);
  if (queue.worker == NULL)
    queue.worker = g_thread_pool_new (run_update, NULL, 1, FALSE, NULL);
  queue.length++;
  g_thread_pool_push (queue.worker, task, NULL);
  g_mutex_unlock (&queue.mutex);
}

void
thr_keeper_wait (void)
{
  g_mutex_lock (&queue.mutex);
  while (queue.length > 0)
    g_cond_wait (&queue.emptied, &queue.mutex);
  g_mutex_unlock (&queue.mutex);
}

/* Watching */

static Keeper *
get_keeper (ThrTracePage *page)
{
  return g_object_get_data (G_OBJECT (page), KEEPER_KEY);
}

/* A failure that has been dismissed is told again only after the next rule or bookmark. */
static void
on_updated (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  gssize borrowed = g_task_propagate_int (G_TASK (result), &error);
  g_autofree char *message = NULL;
  Keeper *self = data;

  /* The page may be gone. */
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  if (error == NULL)
    {
      self->borrowed = borrowed;
      thr_banner_dismiss (self->failure);
    }
  else if (!self->has_failed)
    {
      /* Translators: %s is the reason. */
      message = g_strdup_printf (_ ("Your work is not being kept. %s"), error->message);
      thr_banner_show (self->failure, message);
    }
  self->has_failed = error != NULL;
}

static gboolean
is_watching (const Keeper *self)
{
  return self->kept != NULL && !g_cancellable_is_cancelled (self->watching);
}

static void
keep (Keeper *self, ThrWorkspaceParts ignored)
{
  g_clear_handle_id (&self->source, g_source_remove);
  self->is_urgent = FALSE;
  if (is_watching (self))
    push_update (g_task_new (NULL, self->watching, on_updated, self),
                 (Update){ self->kept, thr_page_capture_workspace (self->page), ignored });
}

void
thr_keeper_flush (ThrTracePage *page)
{
  keep (get_keeper (page), 0);
}

static gboolean
on_due (gpointer self)
{
  keep (self, 0);
  return G_SOURCE_REMOVE;
}

/* Lanes and the view change in many ways, but never without a new frame. */
static void
on_painted (ThrTracePage *page)
{
  Keeper *self = get_keeper (page);

  if (self->source == 0 && is_watching (self))
    self->source = g_timeout_add (VIEW_DELAY_MS, on_due, self);
}

static void
on_edited (ThrTracePage *page)
{
  Keeper *self = get_keeper (page);

  self->has_failed = FALSE;
  if (self->is_urgent)
    return;

  g_clear_handle_id (&self->source, g_source_remove);
  self->source = g_idle_add_full (G_PRIORITY_DEFAULT, on_due, self, NULL);
  self->is_urgent = TRUE;
}

/* The lanes that arrive with the tracks are not the user's choice. */
static void
on_lanes_settled (ThrTracePage *page, GObject *catalog)
{
  g_signal_handlers_disconnect_by_func (catalog, on_lanes_settled, page);
  keep (get_keeper (page), THR_PART_LANES);
}

static void
on_realize (ThrTracePage *page)
{
  g_signal_connect_object (gtk_widget_get_frame_clock (GTK_WIDGET (page)), "after-paint",
                           G_CALLBACK (on_painted), page, G_CONNECT_SWAPPED);
}

static void
stop_watching (Keeper *self)
{
  g_cancellable_cancel (self->watching);
  g_clear_handle_id (&self->source, g_source_remove);
}

static void
watch (Keeper *self)
{
  ThrTracePage *page = self->page;
  ThrLaneCatalog *catalog = thr_graph_get_catalog (THR_GRAPH (thr_trace_page_get_graph (page)));
  ThrDocument *document = thr_trace_page_get_document (page);

  g_signal_connect_object (thr_view_state_get_bookmarks (thr_trace_page_get_view_state (page)), "changed",
                           G_CALLBACK (on_edited), page, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "filter-changed", G_CALLBACK (on_edited), page, G_CONNECT_SWAPPED);
  if (!thr_lane_catalog_is_settled (catalog))
    g_signal_connect_object (catalog, "settled", G_CALLBACK (on_lanes_settled), page,
                             G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  keep (self, 0);
}

/* Notices */

static void
offer_toast (Keeper *self, const char *text, const char *label, const char *action)
{
  AdwToast *toast = thr_widget_show_toast (GTK_WIDGET (self->page), "%s", text);

  if (toast != NULL)
    g_object_set (toast, "button-label", label, "action-name", action, NULL);
}

/* Takes @text. */
static void
offer_banner (Keeper *self, char *text, const char *label, const char *action)
{
  g_object_set (self->notice, "button-label", label, "action-name", action, NULL);
  thr_banner_show (self->notice, text);
  g_free (text);
}

/* A notice about the rules has been acted on once they change. */
static void
dismiss_with_rules (Keeper *self)
{
  g_signal_connect_object (thr_trace_page_get_document (self->page), "filter-changed",
                           G_CALLBACK (thr_banner_dismiss), self->notice, G_CONNECT_SWAPPED);
}

static const char *
tell_of_offsets (const ThrResumption *resumption)
{
  return resumption->has_kept_offsets ? _ ("The files have the offsets that you gave them.") : NULL;
}

/* Rules and offsets change what the trace seems to say, so they get a notice that stays. */
static void
announce_restored (Keeper *self, const ThrWorkspace *work, const char *offsets)
{
  guint n_rules = work->rules->len;
  g_autofree char *rules = g_strdup_printf (
      ngettext ("Restored %'u rule from last time.", "Restored %'u rules from last time.", n_rules), n_rules);

  if (n_rules > 0)
    {
      offer_banner (self, g_strjoin (" ", rules, offsets, NULL), _ ("Start Afres_h"), "win.start-afresh");
      dismiss_with_rules (self);
    }
  else if (offsets != NULL)
    offer_banner (self, g_strdup (offsets), _ ("_Files and Offsets…"), "win.files");
  else if (work->has_lanes || work->from != THR_NOT_SET)
    offer_toast (self, _ ("Restored your view from last time"), _ ("Start Afres_h"), "win.start-afresh");
}

static void
announce_unused_rules (Keeper *self, guint n_rules, const char *offsets)
{
  g_autofree char *rules = g_strdup_printf (
      ngettext ("The options take the place of %'u rule that is kept for this trace.",
                "The options take the place of %'u rules that are kept for this trace.", n_rules),
      n_rules);

  offer_banner (self, g_strjoin (" ", rules, offsets, NULL), _ ("_Use Kept Rules"),
                "win.restore-earlier-work");
}

/* Whether @kept has rules or notes that @shown lacks. */
static gboolean
has_more (const ThrWorkspace *kept, const ThrWorkspace *shown)
{
  for (guint i = 0; i < kept->bookmarks->len; i++)
    {
      const ThrSavedBookmark *bookmark = &g_array_index (kept->bookmarks, ThrSavedBookmark, i);

      if (!thr_saved_bookmark_equal (bookmark, thr_workspace_find_bookmark (shown, bookmark->time)))
        return TRUE;
    }
  return kept->rules->len > 0 && thr_workspace_compare (kept, shown, THR_PART_RULES) != 0;
}

static char *
list_bookmarks (const ThrWorkspace *work, ThrTimeUnit unit)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < work->bookmarks->len; i++)
    {
      const ThrSavedBookmark *bookmark = &g_array_index (work->bookmarks, ThrSavedBookmark, i);

      thr_time_append (text, unit, bookmark->time);
      g_string_append_printf (text, "  %s\n", bookmark->name != NULL ? bookmark->name : "");
      if (bookmark->note != NULL && bookmark->note[0] != '\0')
        g_string_append_printf (text, "%s\n", bookmark->note);
      g_string_append_c (text, '\n');
    }
  if (work->path != NULL)
    {
      g_autofree char *path = thr_text_to_printable (thr_text_from_string (work->path));

      g_string_append_printf (text, _ ("They are kept in %s"), path);
    }
  return g_strchomp (g_string_free (text, FALSE));
}

static void
announce_new_recording (Keeper *self, const ThrWorkspace *left)
{
  guint n_left = left->bookmarks->len;
  g_autofree char *details =
      list_bookmarks (left, thr_document_get_trace (thr_trace_page_get_document (self->page))->time_unit);

  offer_banner (self,
                n_left == 0
                    ? g_strdup (_ ("This is a new recording. You had rules for the old one."))
                    : g_strdup_printf (
                        ngettext ("This is a new recording. %'u bookmark stays with the old one.",
                                  "This is a new recording. %'u bookmarks stay with the old one.", n_left),
                        n_left),
                _ ("_Use Its Rules"), "win.restore-earlier-work");
  if (n_left > 0)
    thr_banner_set_details (self->notice, details);
}

static void
announce (Keeper *self, const ThrResumption *resumption, const ThrWorkspace *shown)
{
  if (resumption->outcome == THR_RESUMED_ALL)
    announce_restored (self, resumption->work, tell_of_offsets (resumption));
  else if (resumption->outcome == THR_RESUMED_BUT_RULES)
    announce_unused_rules (self, resumption->work->rules->len, tell_of_offsets (resumption));
  else if (resumption->outcome == THR_RESUMED_NEW_RECORDING)
    announce_new_recording (self, resumption->left);
  else if (resumption->outcome == THR_RESUMED_WORKSPACE && has_more (resumption->earlier, shown))
    offer_banner (self, g_strdup (_ ("Bookmarks or rules that this workspace lacks are kept for its trace.")),
                  _ ("_Use Kept Work"), "win.restore-earlier-work");
}

/* Starting afresh, and going back */

static void
say_afresh (ThrTracePage *page, gpointer unused)
{
  gboolean has_bookmarks =
      thr_bookmarks_get_length (thr_view_state_get_bookmarks (thr_trace_page_get_view_state (page))) > 0;

  offer_toast (get_keeper (page),
               has_bookmarks ? _ ("Started afresh, with your bookmarks") : _ ("Started afresh"), _ ("_Undo"),
               "win.restore-earlier-work");
}

static void
say_restored (ThrTracePage *page, gpointer unused)
{
  offer_toast (get_keeper (page), _ ("Restored your earlier work"), _ ("_Undo"), "win.restore-earlier-work");
}

/* Takes @work, and shows it with the present bookmarks on a new page for the same trace. The
 * present work becomes the earlier one. */
static void
change_to (Keeper *self, ThrWorkspace *work, void (*say) (ThrTracePage *page, gpointer data))
{
  g_autoptr (ThrOpenRequest) request = thr_open_request_copy_inputs (thr_trace_page_get_inputs (self->page));

  request->earlier = thr_page_capture_workspace (self->page);
  thr_workspace_take_offsets (work, request->files);
  thr_workspace_add_bookmarks (work, request->earlier);
  thr_workspace_set_origin (work, request->earlier->path, request->earlier->checksum);
  g_array_set_size (work->files, 0);
  g_array_set_size (request->earlier->bookmarks, 0);

  request->workspace = work;
  request->trace = thr_trace_ref (thr_trace_page_get_trace (self->page));
  request->kept = thr_kept_work_new_like (self->kept);
  request->is_reload = TRUE;
  request->opened = say;
  thr_window_open (THR_WINDOW (gtk_widget_get_root (GTK_WIDGET (self->page))), request);
}

static void
start_afresh (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  change_to (get_keeper (page), thr_workspace_new (), say_afresh);
}

static void
restore_earlier_work (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  Keeper *self = get_keeper (page);

  thr_trace_page_enable_action (page, "restore-earlier-work", FALSE);
  change_to (self, g_steal_pointer (&self->earlier), say_restored);
}

/* Life */

static ThrWorkspace *
take_earlier (ThrOpenRequest *request, ThrResumption *resumption)
{
  if (request->earlier != NULL)
    return g_steal_pointer (&request->earlier);
  if (resumption->outcome != THR_RESUMED_BUT_RULES)
    return g_steal_pointer (&resumption->earlier);

  /* Its bookmarks are on the page already. */
  g_array_set_size (resumption->work->bookmarks, 0);
  return g_steal_pointer (&resumption->work);
}

void
thr_keeper_start (ThrTracePage *page, ThrOpenRequest *request, ThrResumption *resumption)
{
  Keeper *self = get_keeper (page);
  ThrWorkspace *shown = thr_page_capture_workspace (page);

  announce (self, resumption, shown);
  self->earlier = take_earlier (request, resumption);
  thr_trace_page_enable_action (page, "restore-earlier-work", self->earlier != NULL);

  self->kept = g_steal_pointer (&resumption->kept);
  self->borrowed = resumption->borrowed;
  thr_kept_work_begin (self->kept, shown, resumption->unsaved, resumption->borrowed);
  watch (self);
}

ThrWorkspaceParts
thr_keeper_get_borrowed (ThrTracePage *page)
{
  return get_keeper (page)->borrowed;
}

static void
keeper_free (gpointer data)
{
  Keeper *self = data;

  stop_watching (self);
  if (self->kept != NULL)
    push_update (g_task_new (NULL, NULL, NULL, NULL), (Update){ self->kept });
  g_clear_pointer (&self->earlier, thr_workspace_free);
  g_object_unref (self->watching);
  g_free (self);
}

void
thr_keeper_add (ThrTracePage *page)
{
  static const GActionEntry actions[] = {
    { "start-afresh", start_afresh },
    { "restore-earlier-work", restore_earlier_work },
  };
  Keeper *self = g_new (Keeper, 1);

  *self = (Keeper){ page, g_object_new (THR_TYPE_BANNER, "icon-name", "document-open-recent-symbolic", NULL),
                    g_object_new (THR_TYPE_BANNER, "icon-name", "dialog-warning-symbolic", "button-label",
                                  _ ("Save _Workspace…"), "action-name", "win.save-workspace-as", NULL),
                    .watching = g_cancellable_new () };
  gtk_widget_add_css_class (GTK_WIDGET (self->failure), "warning");
  thr_trace_page_add_banner (page, self->failure);
  thr_trace_page_add_banner (page, self->notice);

  g_object_set_data_full (G_OBJECT (page), KEEPER_KEY, self, keeper_free);
  thr_trace_page_add_actions (page, actions, G_N_ELEMENTS (actions));
  g_signal_connect (page, "realize", G_CALLBACK (on_realize), NULL);
  g_signal_connect_swapped (page, "unrealize", G_CALLBACK (stop_watching), self);
}
