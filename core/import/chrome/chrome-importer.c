/* Chrome's JSON: an array of events, alone or under "traceEvents" in an object. It may be one line of
 * gigabytes, so it is scanned a window at a time. What the window's end cuts is scanned again in the next. */

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/import/chrome/event.h"
#include "core/import/importer.h"
#include "core/import/lines/encoding.h"
#include "core/import/text/text-importer.h"

#include <glib/gi18n.h>

#define WINDOW_SIZE ((gsize) 256 << 10)
#define MAX_EVENT_MIB 128

/* Scanning counts for so much of a load's progress, and merging for the rest. */
#define SCANNED_SHARE 0.75

/* Times that start this early are counted from the start of a program, whose ids are then made up too. */
#define FIRST_CLOCK_TIME THR_NS_PER_SECOND

typedef struct
{
  ThrBuilder *builder;
  GCancellable *cancellable;
  ThrTextRange range;
  GString *window;
  guint64 window_offset;
  ThrJsonScanner scanner;
  ThrChromeDecoder decoder;
  GError *error;

  gboolean is_bare, has_events, has_samples, has_stopped_early;
  const char *other_format; /* what its keys suggest, if it has no events */
  guint64 ftrace_offset;    /* of the text of "systemTraceEvents", or 0 */
} Reader;

static guint64
get_offset (const Reader *self)
{
  return self->window_offset + (self->scanner.at - self->window->str);
}

static gboolean
has_read_all (const Reader *self)
{
  return self->window_offset + self->window->len >= self->range.end;
}

/* If the window's end has cut the step that began with @before, moves the window and returns TRUE. */
static gboolean
can_retry (Reader *self, const ThrJsonScanner *before)
{
  gsize n_cut = before->end - before->at, n_done = before->at - self->window->str;
  gsize size = MAX (WINDOW_SIZE, 4 * n_cut);

  if (G_LIKELY (self->scanner.status != THR_JSON_CUT) || has_read_all (self) || self->error != NULL)
    return FALSE;
  if (n_cut >= (gsize) MAX_EVENT_MIB << 20)
    return thr_fail (&self->error, THR_ERROR_LIMIT,
                     _ ("The event at byte %llu is larger than the limit of %u MiB"),
                     (unsigned long long) (self->window_offset + n_done), MAX_EVENT_MIB);
  size = MIN (size, (gsize) MAX_EVENT_MIB << 20);
  if (g_cancellable_set_error_if_cancelled (self->cancellable, &self->error)
      || !thr_memory_check (4 * size, &self->error))
    return FALSE;

  thr_builder_advance (self->builder, (guint64) (SCANNED_SHARE * (double) n_done));
  self->window_offset += n_done;
  self->scanner =
      thr_json_scanner_make (thr_text_range_read (&self->range, self->window_offset, size, self->window));
  self->scanner.at = self->window->str;
  self->scanner.end = self->window->str + self->window->len;
  self->scanner.needs_comma = before->needs_comma;

  /* A file that has shrunk ends here. */
  if (self->window->len < size)
    self->range.end = self->window_offset + self->window->len;
  return TRUE;
}

static char
peek (Reader *self)
{
  char next;

  do
    next = thr_json_peek (&self->scanner);
  while (can_retry (self, &(ThrJsonScanner){ self->scanner.end, self->scanner.end,
                                             .needs_comma = self->scanner.needs_comma }));
  return next;
}

static gboolean
is_sound (const Reader *self)
{
  return self->scanner.status == THR_JSON_SOUND && self->error == NULL && !self->has_stopped_early;
}

static void
read_events (Reader *self)
{
  self->has_events = TRUE;
  thr_json_enter (&self->scanner);
  while (is_sound (self))
    {
      ThrChromeObject object;
      ThrJsonScanner before;
      gboolean has_next, has_retried = FALSE;

      do
        {
          before = self->scanner;
          has_next = thr_json_next_item (&self->scanner);
          if (has_next)
            thr_chrome_object_scan (&object, &self->scanner);
        }
      while (can_retry (self, &before) && (has_retried = TRUE));

      /* A bare array may stop after any event. */
      if (!has_next && self->is_bare && self->scanner.status == THR_JSON_CUT)
        self->scanner.status = THR_JSON_SOUND;
      if (!has_next)
        return;
      if (is_sound (self))
        thr_chrome_decoder_add (&self->decoder, &object, &self->error);
      self->has_stopped_early =
          has_retried && thr_builder_has_read_enough (self->builder, self->window_offset);
    }
}

/* A string or a container beside the events can be of any size, so this only follows quotes and brackets. */
static void
skip_large_value (Reader *self)
{
  ThrJsonScanner *scanner = &self->scanner;
  gboolean is_in_string = FALSE, is_escaped = FALSE;
  guint64 depth = 0;

  do
    {
      char next;

      if (scanner->at == scanner->end)
        {
          scanner->status = THR_JSON_CUT;
          if (!can_retry (self, &(ThrJsonScanner){ scanner->end, scanner->end })
              || scanner->at == scanner->end)
            {
              scanner->status = THR_JSON_CUT;
              return;
            }
        }

      next = *scanner->at++;
      if (!is_in_string)
        depth += (next == '{' || next == '[') - (next == '}' || next == ']');
      is_in_string ^= next == '"' && !is_escaped;
      is_escaped = is_in_string && next == '\\' && !is_escaped;
    }
  while (is_in_string || depth > 0);
  scanner->needs_comma = TRUE;
}

static void
skip_value (Reader *self, char first)
{
  ThrJsonScanner before;
  ThrJsonToken value;

  if (first == '"' || first == '{' || first == '[')
    {
      skip_large_value (self);
      return;
    }
  do
    before = self->scanner;
  while (!thr_json_scan (&self->scanner, &value) && can_retry (self, &before));
}

static const char *
guess_other_format (ThrText key)
{
  static const struct
  {
    const char *key, *advice;
  } formats[] = {
    { "nodes",
      N_ ("It is a CPU profile of V8, not a trace. Record with “--trace-event-categories” instead") },
    { "threads", N_ ("It is a profile of the Firefox profiler, which Thresher does not read") },
    { "profiles", N_ ("It is a profile of speedscope, which Thresher does not read") },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (thr_text_equal (key, thr_text_from_string (formats[i].key)))
      return formats[i].advice;
  return NULL;
}

static void
read_member (Reader *self, ThrText key)
{
  /* The window may move, and take @key with it. */
  gboolean is_events = thr_text_equal (key, THR_TEXT ("traceEvents"));
  gboolean is_ftrace = thr_text_equal (key, THR_TEXT ("systemTraceEvents"));
  gboolean is_samples = thr_text_equal (key, THR_TEXT ("samples"));
  const char *other_format = guess_other_format (key);
  char first = peek (self);
  guint64 start = get_offset (self);

  if (other_format != NULL)
    self->other_format = other_format;
  if (is_events && first == '[')
    read_events (self);
  else if (is_sound (self))
    skip_value (self, first);

  if (is_ftrace && first == '"' && get_offset (self) - start > strlen ("\"\""))
    self->ftrace_offset = start + 1;
  self->has_samples |= is_samples && get_offset (self) - start > strlen ("[ ]");
}

static void
read_object (Reader *self)
{
  thr_json_enter (&self->scanner);
  while (is_sound (self))
    {
      ThrJsonScanner before;
      ThrJsonToken key;
      gboolean has_next;

      do
        before = self->scanner;
      while (!(has_next = thr_json_next_key (&self->scanner, &key)) && can_retry (self, &before));
      if (!has_next)
        return;
      read_member (self, key.text);
    }
}

static void
read_file (Reader *self)
{
  self->is_bare = peek (self) == '[';
  if (self->is_bare)
    read_events (self);
  else if (is_sound (self))
    read_object (self);

  if (is_sound (self))
    {
      peek (self);
      self->scanner.status = self->scanner.at < self->scanner.end ? THR_JSON_DAMAGED : THR_JSON_SOUND;
    }
}

/* NULL if nothing is wrong. */
static char *
describe_fault (const Reader *self)
{
  unsigned long long offset = get_offset (self), line;

  if (self->scanner.status == THR_JSON_SOUND)
    return NULL;
  if (self->scanner.status == THR_JSON_CUT)
    return g_strdup (_ ("It is cut short, in the middle of its data"));

  line = thr_text_find_line_number (self->range.input, offset, self->cancellable);
  if (self->scanner.status == THR_JSON_TOO_DEEP)
    return g_strdup_printf (
        _ ("A value in line %llu, at byte %llu, is nested more than %u deep, so the rest of the file was not read"),
        line, offset, THR_JSON_MAX_DEPTH);
  return g_strdup_printf (
      _ ("Its JSON is damaged in line %llu, at byte %llu, so the rest of the file was not read"), line,
      offset);
}

static gboolean
report (const Reader *self, GError **error)
{
  g_autofree char *fault = describe_fault (self);
  unsigned long long n_untimed = self->decoder.n_untimed;

  if (self->decoder.n_with_phase == 0 && self->ftrace_offset == 0)
    {
      if (self->has_events && fault != NULL)
        return thr_fail (error, THR_ERROR_DAMAGED, "%s", fault);
      return thr_fail (error, THR_ERROR_UNKNOWN_FORMAT, "%s",
                       self->other_format != NULL ? _ (self->other_format)
                                                  : _ ("It is JSON, but it holds no trace events"));
    }

  if (fault != NULL)
    thr_builder_warn (self->builder, "%s", fault);
  if (n_untimed > 0)
    thr_builder_warn (self->builder,
                      ngettext ("%llu event was left out, as its “ts” is missing or is no time",
                                "%llu events were left out, as their “ts” is missing or is no time",
                                n_untimed),
                      n_untimed);
  if (self->has_samples || self->decoder.n_samples > 0)
    thr_builder_notice (self->builder, _ ("The file also holds data that Thresher does not show: %s"),
                        _ ("stack samples in other formats"));
  return TRUE;
}

static gboolean
start (gpointer data, GCancellable *cancellable, GError **error)
{
  ThrAppBuilder *app = data;

  if (thr_builder_get_source (app->builder)->lacks_kernel
      && thr_app_builder_find_start (app) >= FIRST_CLOCK_TIME)
    thr_builder_join_kernel (app->builder);
  return thr_app_builder_start (
      app, NULL, (guint64) ((1 - SCANNED_SHARE) * (double) thr_builder_count_wanted_bytes (app->builder)),
      error);
}

static gboolean
set_source (const Reader *self, GError **error)
{
  static const ThrSourceClass class = { NULL };
  ThrSource *source;

  if (self->ftrace_offset != 0)
    return thr_builder_require_whole (self->builder, error)
           && thr_text_import_json_string (self->range.input, self->ftrace_offset, self->builder,
                                           self->cancellable, error);

  source = thr_source_new (&class, sizeof *source, "chrome json");
  source->lacks_kernel = TRUE;
  thr_builder_set_source (self->builder, source);
  return TRUE;
}

static gboolean
import (ThrInput *input, ThrBuilder *builder, GCancellable *cancellable, GError **error)
{
  guint64 offset;
  g_autoptr (ThrInput) text = thr_text_decode (input, &offset, cancellable, error);
  g_autoptr (GString) window = g_string_new (NULL);
  Reader self = { builder, cancellable, .window = window, .scanner = { window->str, window->str } };
  ThrAppBuilder *app;

  if (text == NULL)
    return FALSE;

  app = thr_app_builder_new (builder);
  thr_builder_call_at_end (builder, (GDestroyNotify) thr_app_builder_free, app);
  thr_builder_call_before_merge (builder, start, app);

  self.range = thr_text_range_make (text, offset);
  self.window_offset = offset;
  thr_chrome_decoder_init (&self.decoder, app);
  read_file (&self);
  thr_chrome_decoder_clear (&self.decoder);

  if (self.error != NULL)
    {
      g_propagate_error (error, self.error);
      return FALSE;
    }
  return report (&self, error) && set_source (&self, error);
}

/* The key that says more may be anywhere. */
static gboolean
probe (ThrText file_head)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  ThrJsonScanner scanner = thr_json_scanner_make (thr_text_decode_head (file_head, buffer));
  char first = thr_json_peek (&scanner), second;
  ThrJsonToken key;

  if (first != '[' && first != '{')
    return FALSE;

  thr_json_enter (&scanner);
  second = thr_json_peek (&scanner);
  if (first == '[' && second != '{')
    return second == ']';
  if (first == '[')
    thr_json_enter (&scanner);
  return thr_json_next_key (&scanner, &key) || scanner.status != THR_JSON_DAMAGED;
}

const ThrImporter thr_chrome_importer = { probe, import };
