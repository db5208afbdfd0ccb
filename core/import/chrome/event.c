/* Reads the members of an event, which come in any order. Any number may be written as a string. */

#include "core/import/chrome/event.h"

#include "core/import/app/phases.h"

#define NANOSECONDS_POWER 3 /* in a microsecond */

static inline ThrChromeKey
find_key (ThrText name)
{
#define KEY(text, key)                                                                                       \
  if (thr_text_equal (name, THR_TEXT (text)))                                                                \
    return key;

  KEY ("ph", THR_CHROME_PHASE)
  KEY ("ts", THR_CHROME_TIME)
  KEY ("pid", THR_CHROME_PID)
  KEY ("tid", THR_CHROME_TID)
  KEY ("cat", THR_CHROME_CATEGORY)
  KEY ("dur", THR_CHROME_DURATION)
  KEY ("tts", THR_CHROME_CPU_TIME)
  KEY ("name", THR_CHROME_NAME)
  KEY ("args", THR_CHROME_ARGUMENTS)
  KEY ("tdur", THR_CHROME_CPU_DURATION)
  KEY ("id", THR_CHROME_ID)
  KEY ("id2", THR_CHROME_ID2)
  KEY ("scope", THR_CHROME_SCOPE)
  KEY ("s", THR_CHROME_EXTENT)
  KEY ("bp", THR_CHROME_BINDING_POINT)
  KEY ("bind_id", THR_CHROME_BIND_ID)
  KEY ("flow_in", THR_CHROME_FLOW_IN)
  KEY ("flow_out", THR_CHROME_FLOW_OUT)
  return THR_N_CHROME_KEYS;
}

gboolean
thr_chrome_object_scan (ThrChromeObject *self, ThrJsonScanner *scanner)
{
  ThrJsonToken name;

  self->keys = 0;
  if (thr_json_peek (scanner) != '{')
    return thr_json_scan (scanner, &name);

  thr_json_enter (scanner);
  while (thr_json_next_key (scanner, &name))
    {
      ThrChromeKey key = find_key (name.text);

      self->keys |= (guint32) thr_json_scan (scanner, &self->values[key]) << key;
    }
  return scanner->status == THR_JSON_SOUND;
}

void
thr_chrome_decoder_init (ThrChromeDecoder *self, ThrAppBuilder *app)
{
  *self = (ThrChromeDecoder){ app, .labels = thr_string_pool_new (), .scratch = g_string_new (NULL),
                              .id = g_string_new (NULL), .scope = g_string_new (NULL) };
}

void
thr_chrome_decoder_clear (ThrChromeDecoder *self)
{
  thr_string_pool_unref (self->labels);
  g_string_free (self->scratch, TRUE);
  g_string_free (self->id, TRUE);
  g_string_free (self->scope, TRUE);
}

static inline const ThrJsonToken *
get (const ThrChromeObject *object, ThrChromeKey key)
{
  static const ThrJsonToken absent = { THR_JSON_ABSENT };

  return object->keys & 1u << key ? &object->values[key] : &absent;
}

/* Its `data` is NULL unless @token is a string or a number. */
static inline ThrText
get_text (const ThrJsonToken *token, GString *scratch)
{
  return token->kind == THR_JSON_STRING || token->kind == THR_JSON_NUMBER
             ? thr_json_token_get_text (token, scratch)
             : (ThrText){ NULL };
}

static inline char
get_letter (const ThrChromeObject *object, ThrChromeKey key)
{
  ThrText text = get (object, key)->text;

  return text.length == 1 ? text.data[0] : '\0';
}

static inline gboolean
get_time (const ThrChromeObject *object, ThrChromeKey key, ThrTime *time)
{
  return (object->keys & 1u << key)
         && thr_json_parse_scaled (object->values[key].text, NANOSECONDS_POWER, time)
         && ABS (*time) <= THR_TIME_MAX;
}

/* A task that is called by a word, or by a number that no task can have, gets one that is made up. Then
 * this returns TRUE, and sets @label. */
static gboolean
get_task_number (ThrChromeDecoder *self, const ThrJsonToken *token, gint32 *number, guint32 *label)
{
  ThrText text = get_text (token, self->scratch);
  gint64 value;

  if (text.data == NULL)
    return FALSE;
  if (G_LIKELY ((thr_text_to_signed (text, &value) || thr_json_parse_scaled (text, 0, &value)) && value >= 0
                && value < THR_APP_FIRST_MADE_UP))
    {
      *number = (gint32) value;
      return FALSE;
    }

  *label = thr_app_builder_intern_name (self->app, text);
  *number =
      THR_APP_FIRST_MADE_UP
      + (gint32) MIN (thr_string_pool_intern (self->labels, (ThrText){ (const char *) label, sizeof *label }),
                      THR_APP_MAX_THREADS);
  return TRUE;
}

static guint32
find_thread (ThrChromeDecoder *self, const ThrChromeObject *object)
{
  ThrAppThreads *threads = self->app->threads;
  guint32 process_label, label, thread;
  gint32 pid = 0, tid;
  gboolean is_process_labelled = get_task_number (self, get (object, THR_CHROME_PID), &pid, &process_label);
  gboolean is_labelled;

  tid = pid;
  is_labelled = get_task_number (self, get (object, THR_CHROME_TID), &tid, &label);
  thread = thr_app_threads_find (threads, pid, tid);

  if (G_UNLIKELY (is_labelled) && thr_app_threads_get (threads, thread)->name == THR_APP_NONE)
    thr_app_threads_get (threads, thread)->name = label;
  if (G_UNLIKELY (is_process_labelled))
    {
      ThrAppThread *process = thr_app_threads_get (threads, thr_app_threads_find (threads, pid, pid));

      if (process->process_name == THR_APP_NONE)
        process->process_name = process_label;
    }
  return thread;
}

static void
set_metadata (ThrChromeDecoder *self, const ThrChromeObject *object)
{
  ThrText name = get (object, THR_CHROME_NAME)->text;
  ThrJsonToken value = thr_json_token_find (
      get (object, THR_CHROME_ARGUMENTS),
      thr_text_equal (name, THR_TEXT ("process_labels")) ? THR_TEXT ("labels") : THR_TEXT ("name"));
  gboolean is_of_thread = thr_text_has_prefix (name, THR_TEXT ("thread_"));
  ThrChromeObject owner = *object;

  /* The tid of a process's name is often 0, and no thread's. */
  if (!is_of_thread)
    owner.keys &= ~(1u << THR_CHROME_TID);
  if (value.kind != THR_JSON_ABSENT && (is_of_thread || thr_text_has_prefix (name, THR_TEXT ("process_"))))
    thr_chrome_set_metadata (self->app, find_thread (self, &owner), name, get_text (&value, self->id));
}

static void
put_arguments (ThrChromeDecoder *self, const ThrJsonToken *arguments)
{
  ThrJsonScanner members = thr_json_token_enter (arguments);
  ThrJsonToken name, value;

  while (arguments->kind == THR_JSON_OBJECT && thr_json_next_key (&members, &name)
         && thr_json_scan (&members, &value))
    {
      guint32 key = thr_app_builder_intern (self->app, thr_json_token_get_text (&name, self->scratch));

      thr_app_builder_put (self->app, THR_APP_ARGUMENT, key,
                           thr_json_token_get_value (&value, self->scratch));
    }
}

static void
put_time (ThrChromeDecoder *self, const ThrChromeObject *object, ThrChromeKey key, ThrAppItemKind kind)
{
  ThrTime time;

  if (get_time (object, key, &time) && time >= 0)
    thr_app_builder_put_number (self->app, kind, time);
}

static gboolean
is_true (const ThrChromeObject *object, ThrChromeKey key)
{
  return thr_text_equal (get (object, key)->text, THR_TEXT ("true")) || get_letter (object, key) == '1';
}

static void
put_bound_flow (ThrChromeDecoder *self, const ThrChromeObject *object)
{
  guint32 id =
      thr_app_builder_intern_name (self->app, get_text (get (object, THR_CHROME_BIND_ID), self->scratch));

  if (id != THR_APP_NONE && is_true (object, THR_CHROME_FLOW_IN))
    thr_app_builder_put_number (self->app, THR_APP_FLOW_IN, id);
  if (id != THR_APP_NONE && is_true (object, THR_CHROME_FLOW_OUT))
    thr_app_builder_put_number (self->app, THR_APP_FLOW_OUT, id);
}

static void
read_id (ThrChromeDecoder *self, const ThrChromeObject *object, ThrChromeEvent *event)
{
  const ThrJsonToken *id2 = get (object, THR_CHROME_ID2);
  ThrJsonToken id = *get (object, THR_CHROME_ID);

  if (id2->kind == THR_JSON_OBJECT)
    {
      id = thr_json_token_find (id2, THR_TEXT ("local"));
      event->is_local = id.kind != THR_JSON_ABSENT;
      if (!event->is_local)
        id = thr_json_token_find (id2, THR_TEXT ("global"));
    }
  event->id = get_text (&id, self->id);
  event->scope = get_text (get (object, THR_CHROME_SCOPE), self->scope);
}

static guint32
intern (ThrChromeDecoder *self, const ThrChromeObject *object, ThrChromeKey key)
{
  return thr_app_builder_intern_name (self->app, get_text (get (object, key), self->scratch));
}

gboolean
thr_chrome_decoder_add (ThrChromeDecoder *self, const ThrChromeObject *object, GError **error)
{
  ThrChromeEvent event = { get_letter (object, THR_CHROME_PHASE) };
  char extent = get_letter (object, THR_CHROME_EXTENT);

  self->n_with_phase += event.letter != '\0';
  self->n_samples += event.letter == 'P';
  if (event.letter == 'M')
    set_metadata (self, object);
  if (!thr_chrome_letter_is_shown (event.letter))
    return TRUE;
  if (!get_time (object, THR_CHROME_TIME, &event.time.reading))
    {
      self->n_untimed++;
      return TRUE;
    }

  event.event = (ThrAppEvent){ .name = intern (self, object, THR_CHROME_NAME),
                               .category = intern (self, object, THR_CHROME_CATEGORY),
                               .track = THR_APP_NONE,
                               .thread = find_thread (self, object) };
  event.extent = extent == 'g'   ? THR_CHROME_OF_TRACE
                 : extent == 'p' ? THR_CHROME_OF_PROCESS
                                 : THR_CHROME_OF_THREAD;
  event.binds_to_enclosing = get_letter (object, THR_CHROME_BINDING_POINT) == 'e';
  read_id (self, object, &event);

  if (event.letter == 'X')
    {
      put_time (self, object, THR_CHROME_DURATION, THR_APP_DURATION);
      put_time (self, object, THR_CHROME_CPU_DURATION, THR_APP_CPU_DURATION);
    }
  else if (event.letter == 'B' || event.letter == 'E')
    put_time (self, object, THR_CHROME_CPU_TIME, THR_APP_CPU_TIME);
  put_arguments (self, get (object, THR_CHROME_ARGUMENTS));
  put_bound_flow (self, object);
  return thr_chrome_event_add (&event, self->app, error);
}
