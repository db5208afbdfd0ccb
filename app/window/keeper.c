/* Watches a page, passes its work to a queue, and shows the notices about kept work. */

#include "app/window/keeper.h"

#include "core/base/job.h"
#include "ui/graph/graph.h"
#include "ui/signals.h"
#include "ui/widgets/toast.h"

#include <glib/gi18n.h>

#define KEEPER_KEY "thr-keeper"
#define VIEW_DELAY_MS 1000

typedef struct
{
  ThrTracePage *page;
  ThrBanner *notice, *failure;
  ThrWorkspace *earlier; /* what restore-earlier-work shows; may be NULL */

  ThrKeptWork *kept; /* NULL unless the page is being watched; only the queue may change it */
  ThrWorkspaceParts borrowed;
  ThrJob *writing;
  guint source;
  gboolean is_urgent; /* whether `source` is an idle one */
  gboolean has_failed;
  gboolean notice_is_of_rules;
} Keeper;

/* The queue */

typedef struct
{
  ThrKeptWork *kept;
  ThrWorkspace *work; /* NULL to free `kept` */
  ThrWorkspaceParts ignored;

  ThrWorkspaceParts borrowed; /* afterwards */
  GError *error;
} Update;

/* Whoever holds `running` runs the updates that wait, so they are made one at a time and in order. */
static struct
{
  GQueue waiting;
  GMutex mutex, running;
} queue;

static Update *
pop_update (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&queue.mutex);

  return g_queue_pop_head (&queue.waiting);
}

void
thr_keeper_wait (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&queue.running);
  Update *update;

  while ((update = pop_update ()) != NULL)
    if (update->work == NULL)
      thr_kept_work_free (update->kept);
    else if (thr_kept_work_update (update->kept, update->work, update->ignored, &update->error))
      update->borrowed = thr_kept_work_get_borrowed (update->kept);
}

static gboolean
run_update (gpointer data, ThrJob *job, GError **error)
{
  thr_keeper_wait ();
  return TRUE;
}

static void
update_free (gpointer update)
{
  g_clear_error (&((Update *) update)->error);
  g_free (update);
}

/* The result is the data for a job, which must be started. */
static Update *
push_update (Update update)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&queue.mutex);

  g_queue_push_tail (&queue.waiting, g_memdup2 (&update, sizeof update));
  return g_queue_peek_tail (&queue.waiting);
}

/* Watching */

static Keeper *
get_keeper (ThrTracePage *page)
{
  return g_object_get_data (G_OBJECT (page), KEEPER_KEY);
}

/* A failure that has been dismissed is told again only after the next rule or bookmark. */
static void
on_updated (gpointer page, gpointer data, const GError *unused)
{
  const Update *update = data;
  const GError *error = update->error;
  Keeper *self = get_keeper (page);
  g_autofree char *message = NULL;

  if (error == NULL)
    {
      self->borrowed = update->borrowed;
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

static void
keep (Keeper *self, ThrWorkspaceParts ignored)
{
  static const ThrJobClass class = { run_update, on_updated, update_free };

  g_clear_handle_id (&self->source, g_source_remove);
  self->is_urgent = FALSE;
  /* The start of a trace may lack the places and lanes that are kept for it. */
  if (thr_trace_is_partial (thr_trace_page_get_trace (self->page)))
    ignored |= THR_PART_LANES | THR_PART_VIEW | THR_PART_TIME_MARKERS;
  if (self->kept != NULL)
    thr_job_start (&self->writing, self->page, &class,
                   push_update ((Update){ self->kept, thr_trace_page_capture (self->page), ignored }));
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

  if (self->source == 0 && self->kept != NULL)
    self->source = g_timeout_add (VIEW_DELAY_MS, on_due, self);
}

static void
on_edited (ThrTracePage *page)
{
  Keeper *self = get_keeper (page);

  self->has_failed = FALSE;
  if (self->is_urgent || self->kept == NULL)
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
  thr_follow (page, gtk_widget_get_frame_clock (GTK_WIDGET (page)), "after-paint", on_painted);
}

static void
stop_watching (Keeper *self)
{
  static const ThrJobClass class = { run_update, .free_data = update_free };

  thr_job_cancel (&self->writing);
  g_clear_handle_id (&self->source, g_source_remove);
  if (self->kept != NULL)
    thr_job_start (NULL, NULL, &class, push_update ((Update){ g_steal_pointer (&self->kept) }));
}

/* What the views do while the trace is swapped is not the user's work. */
static void
on_trace_changing (ThrTracePage *page)
{
  stop_watching (get_keeper (page));
}

static void
watch (Keeper *self)
{
  ThrTracePage *page = self->page;
  ThrLaneCatalog *catalog = thr_graph_get_catalog (THR_GRAPH (thr_trace_page_get_graph (page)));

  g_signal_handlers_disconnect_by_func (catalog, on_lanes_settled, page);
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
on_rules_changed (ThrTracePage *page)
{
  if (get_keeper (page)->notice_is_of_rules && get_keeper (page)->kept != NULL)
    thr_banner_dismiss (get_keeper (page)->notice);
  on_edited (page);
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
      self->notice_is_of_rules = TRUE;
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
      const ThrBookmark *bookmark = &g_array_index (kept->bookmarks, ThrBookmark, i);

      if (!thr_bookmark_equal (bookmark, thr_workspace_find_bookmark (shown, bookmark->time)))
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
      const ThrBookmark *bookmark = &g_array_index (work->bookmarks, ThrBookmark, i);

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
  thr_banner_dismiss (self->notice);
  self->notice_is_of_rules = FALSE;

  if (resumption->outcome == THR_RESUMED_AFRESH)
    offer_toast (self,
                 shown->bookmarks->len > 0 ? _ ("Started afresh, with your bookmarks") : _ ("Started afresh"),
                 _ ("_Undo"), "win.restore-earlier-work");
  else if (resumption->outcome == THR_RESUMED_EARLIER)
    offer_toast (self, _ ("Restored your earlier work"), _ ("_Undo"), "win.restore-earlier-work");
  else if (resumption->outcome == THR_RESUMED_ALL)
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

/* Takes @work, and shows it with the present bookmarks. The present work becomes the earlier one. */
static void
change_to (Keeper *self, ThrWorkspace *work, ThrResumed outcome)
{
  g_autoptr (ThrSession) session = thr_session_new ();
  ThrWorkspace *present = thr_trace_page_capture (self->page);

  thr_session_add_files_of (session, present);
  thr_workspace_take_offsets (work, session->files);
  thr_workspace_add_bookmarks (work, present);
  thr_workspace_set_origin (work, present->path, present->checksum);
  g_array_set_size (work->files, 0);
  g_array_set_size (present->bookmarks, 0);

  session->workspace = work;
  session->trace = thr_trace_ref (thr_trace_page_get_trace (self->page));
  session->resumption = thr_resumption_new ();
  *session->resumption =
      (ThrResumption){ .kept = thr_kept_work_new_like (self->kept), .earlier = present, .outcome = outcome };
  thr_trace_page_reopen (self->page, session);
}

static void
start_afresh (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  change_to (get_keeper (page), thr_workspace_new (), THR_RESUMED_AFRESH);
}

static void
restore_earlier_work (GSimpleAction *action, GVariant *parameter, gpointer page)
{
  Keeper *self = get_keeper (page);

  thr_trace_page_enable_action (page, "restore-earlier-work", FALSE);
  change_to (self, g_steal_pointer (&self->earlier), THR_RESUMED_EARLIER);
}

/* Life */

static ThrWorkspace *
take_earlier (ThrResumption *resumption)
{
  if (resumption->outcome != THR_RESUMED_BUT_RULES)
    return g_steal_pointer (&resumption->earlier);

  /* Its bookmarks are on the page already. */
  g_array_set_size (resumption->work->bookmarks, 0);
  return g_steal_pointer (&resumption->work);
}

static void
on_opened (ThrTracePage *page, ThrSession *session)
{
  ThrResumption *resumption = session->resumption;
  Keeper *self = get_keeper (page);
  ThrWorkspace *shown = thr_trace_page_capture (page);

  if (!resumption->is_continued)
    announce (self, resumption, shown);
  g_clear_pointer (&self->earlier, thr_workspace_free);
  self->earlier = take_earlier (resumption);
  /* These two show the same trace again, which would be the end of loading the rest. */
  thr_trace_page_enable_action (page, "start-afresh", !thr_trace_is_partial (session->trace));
  thr_trace_page_enable_action (page, "restore-earlier-work",
                                self->earlier != NULL && !thr_trace_is_partial (session->trace));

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
  g_clear_pointer (&self->earlier, thr_workspace_free);
  g_free (self);
}

void
thr_keeper_add (ThrTracePage *page)
{
  static const GActionEntry actions[] = {
    { "start-afresh", start_afresh },
    { "restore-earlier-work", restore_earlier_work },
  };
  ThrDocument *document = thr_trace_page_get_document (page);
  Keeper *self = g_new (Keeper, 1);

  *self = (Keeper){ page, g_object_new (THR_TYPE_BANNER, "icon-name", "document-open-recent-symbolic", NULL),
                    g_object_new (THR_TYPE_BANNER, "icon-name", "dialog-warning-symbolic", "button-label",
                                  _ ("Save _Workspace…"), "action-name", "win.save-workspace-as", NULL) };
  gtk_widget_add_css_class (GTK_WIDGET (self->failure), "warning");
  thr_trace_page_add_banner (page, self->failure);
  thr_trace_page_add_banner (page, self->notice);

  g_object_set_data_full (G_OBJECT (page), KEEPER_KEY, self, keeper_free);
  thr_trace_page_add_actions (page, actions, G_N_ELEMENTS (actions));
  thr_follow (page, thr_view_state_get_bookmarks (thr_trace_page_get_view_state (page)), "changed",
              on_edited);
  thr_follow (page, document, "filter-changed", on_rules_changed);
  thr_follow (page, document, "trace-changing", on_trace_changing);
  g_signal_connect (page, "opened", G_CALLBACK (on_opened), NULL);
  g_signal_connect (page, "realize", G_CALLBACK (on_realize), NULL);
  g_signal_connect_swapped (page, "unrealize", G_CALLBACK (stop_watching), self);
}
