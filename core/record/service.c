/* A handler for each request, and the loop of a recording. */

#include "core/record/service.h"

#include "core/base/error.h"
#include "core/record/drain.h"
#include "core/record/metadata.h"

#include <glib/gi18n.h>

#define STATUS_INTERVAL_US (G_USEC_PER_SEC / 4)

typedef struct
{
  ThrChannel channel;
  ThrRecipe *recipe;
  GError *fault; /* the first in the recipe */
} Service;

static gboolean
send_text (Service *self, ThrReplyKind kind, const char *text, GError **error)
{
  return thr_channel_send_reply (&self->channel, &(ThrReply){ kind, 0, 0, thr_text_from_string (text) },
                                 error);
}

static void
forget_recipe (Service *self)
{
  g_clear_error (&self->fault);
  g_clear_pointer (&self->recipe, thr_recipe_free);
  self->recipe = thr_recipe_new ();
}

static gboolean
handle_hello (Service *self, char *argument, GError **error)
{
  forget_recipe (self);
  return thr_channel_send_reply (&self->channel, &(ThrReply){ THR_REPLY_HELLO, THR_PROTOCOL_VERSION }, error);
}

/* Takes @names. */
static gboolean
send_names (Service *self, ThrReplyKind kind, GStrv names, GError **error)
{
  g_autofree char *lines = g_strjoinv ("\n", names);

  g_strfreev (names);
  return send_text (self, kind, lines, error);
}

static gboolean
handle_list (Service *self, char *argument, GError **error)
{
  g_autoptr (ThrTracefs) top_level = thr_tracefs_open_top_level (error);

  return top_level != NULL && send_names (self, THR_REPLY_EVENTS, thr_capture_list_events (top_level), error)
         && send_names (self, THR_REPLY_TRACERS, thr_tracefs_list (top_level, "available_tracers"), error)
         && send_names (self, THR_REPLY_CLOCKS, thr_tracefs_list (top_level, "trace_clock"), error)
         && send_text (self, THR_REPLY_DONE, "", error);
}

/* Ends @line at its first space, and returns what follows that. */
static char *
split_word (char *line)
{
  char *rest = line + strcspn (line, " ");

  if (*rest != '\0')
    *rest++ = '\0';
  return rest;
}

static gboolean
handle_set (Service *self, char *name, GError **error)
{
  const char *value = split_word (name);
  const ThrRecipeOption *option = thr_recipe_option_find (name);

  if (self->fault == NULL && option != NULL && !option->is_for_kernel)
    g_set_error (&self->fault, THR_ERROR, THR_ERROR_USAGE, _ ("The helper does not take --%s"), option->name);
  if (self->fault == NULL)
    thr_recipe_set (self->recipe, name, value, &self->fault);
  return TRUE;
}

static gboolean
send_warnings (Service *self, const GPtrArray *warnings, GError **error)
{
  for (guint i = 0; i < warnings->len; i++)
    if (!send_text (self, THR_REPLY_WARNING, g_ptr_array_index (warnings, i), error))
      return FALSE;
  return TRUE;
}

static gboolean
watch_top_level (Service *self, ThrCapture *capture, ThrDrain *drain, GError **error)
{
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);

  thr_capture_watch (capture, warnings);
  if (capture->markers == NULL)
    thr_drain_drop_markers (drain);
  return send_warnings (self, warnings, error);
}

/* Any input ends it. That is left for the loop of requests, so not even half a line can keep tracing on. */
static gboolean
drain_until_stopped (Service *self, ThrCapture *capture, ThrDrain *drain, GError **error)
{
  gint64 now = g_get_monotonic_time ();
  gint64 end = self->recipe->duration > 0 ? now + self->recipe->duration / 1000 : G_MAXINT64;
  gint64 next_status = now + STATUS_INTERVAL_US;

  while (now < end && !thr_channel_has_input (&self->channel, 0))
    {
      if (!watch_top_level (self, capture, drain, error) || !thr_drain_take_turn (drain, error))
        return FALSE;

      now = g_get_monotonic_time ();
      if (now >= next_status)
        {
          next_status = now + STATUS_INTERVAL_US;
          if (!thr_drain_send_status (drain, error))
            return FALSE;
        }

      thr_drain_wait (drain, (int) ((MAX (MIN (end, next_status) - now, 0) + 999) / 1000));
      now = g_get_monotonic_time ();
    }
  return watch_top_level (self, capture, drain, error);
}

static gboolean
record (Service *self, GError **error)
{
  /* They are freed in reverse, which closes the buffers before they are removed. */
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (ThrCapture) capture = thr_capture_new (self->recipe, warnings, error);
  g_autoptr (ThrMetadata) metadata =
      capture != NULL ? thr_metadata_send (capture, &self->channel, warnings, error) : NULL;
  g_autoptr (ThrDrain) drain =
      metadata != NULL ? thr_drain_new (capture, self->recipe, &self->channel, error) : NULL;

  if (drain == NULL || !send_warnings (self, warnings, error))
    return FALSE;

  return thr_capture_set_running (capture, TRUE, error) && send_text (self, THR_REPLY_STARTED, "", error)
         && drain_until_stopped (self, capture, drain, error)
         && thr_capture_set_running (capture, FALSE, error) && send_text (self, THR_REPLY_STOPPED, "", error)
         && thr_metadata_update (metadata, error) && thr_drain_finish (drain, error)
         && thr_drain_send_status (drain, error) && thr_drain_send_statistics (drain, error);
}

static gboolean
handle_start (Service *self, char *argument, GError **error)
{
  gboolean is_done = self->fault == NULL && thr_recipe_check (self->recipe, error) && record (self, error)
                     && send_text (self, THR_REPLY_DONE, "", error);

  if (self->fault != NULL)
    g_propagate_error (error, g_steal_pointer (&self->fault));
  forget_recipe (self);
  return is_done;
}

/* The recording ended as soon as this began to arrive. */
static gboolean
handle_stop (Service *self, char *argument, GError **error)
{
  return TRUE;
}

/* Returns FALSE, with @error, if the conversation is over. */
static gboolean
answer_request (Service *self, GError **error)
{
  static const struct
  {
    const char *name;
    gboolean (*handle) (Service *self, char *argument, GError **error);
  } handlers[] = {
    { "hello", handle_hello }, { "list", handle_list }, { "set", handle_set },
    { "start", handle_start }, { "stop", handle_stop },
  };
  g_autoptr (GError) failure = NULL;
  char *line, *argument;

  if (!thr_channel_receive_request (&self->channel, &line, error))
    return FALSE;

  argument = split_word (line);
  for (gsize i = 0; i < G_N_ELEMENTS (handlers); i++)
    if (g_str_equal (line, handlers[i].name))
      return handlers[i].handle (self, argument, &failure)
             || thr_channel_send_error (&self->channel, failure, error);
  return thr_channel_fail_as_garbled (error);
}

gboolean
thr_service_run (int input, int output)
{
  Service self = { .recipe = thr_recipe_new () };
  g_autoptr (GError) error = NULL;
  gboolean has_ended;

  thr_channel_init (&self.channel, input, output);
  while (answer_request (&self, &error))
    continue;

  has_ended = g_error_matches (error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE);
  if (!has_ended)
    thr_channel_send_error (&self.channel, error, NULL);

  thr_channel_clear (&self.channel);
  thr_recipe_free (self.recipe);
  g_clear_error (&self.fault);
  return has_ended;
}
