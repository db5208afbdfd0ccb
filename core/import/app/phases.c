/* Says what each letter is, and which events go together. */

#include "core/import/app/phases.h"

typedef enum
{
  IGNORED,
  ALONE,
  BY_ID,
  BY_ID_AND_NAME,
} Grouping;

static const struct
{
  Grouping grouping;
  ThrAppPhase phase;
} letters[128] = {
  ['B'] = { ALONE, THR_APP_BEGIN },
  ['E'] = { ALONE, THR_APP_END },
  ['X'] = { ALONE, THR_APP_WHOLE },
  ['i'] = { ALONE, THR_APP_INSTANT },
  ['I'] = { ALONE, THR_APP_INSTANT },
  ['R'] = { ALONE, THR_APP_INSTANT },
  ['C'] = { ALONE, THR_APP_COUNTER },
  ['b'] = { BY_ID, THR_APP_ASYNC_BEGIN },
  ['e'] = { BY_ID, THR_APP_ASYNC_END },
  ['n'] = { BY_ID, THR_APP_ASYNC_INSTANT },
  ['S'] = { BY_ID_AND_NAME, THR_APP_ASYNC_BEGIN },
  ['F'] = { BY_ID_AND_NAME, THR_APP_ASYNC_END },
  ['T'] = { BY_ID_AND_NAME, THR_APP_ASYNC_INSTANT },
  ['p'] = { BY_ID_AND_NAME, THR_APP_ASYNC_INSTANT },
  ['s'] = { BY_ID_AND_NAME, THR_APP_FLOW_START },
  ['t'] = { BY_ID_AND_NAME, THR_APP_FLOW_STEP },
  ['f'] = { BY_ID_AND_NAME, THR_APP_FLOW_END_AHEAD },
};

gboolean
thr_chrome_letter_is_shown (char letter)
{
  return (guint8) letter < G_N_ELEMENTS (letters) && letters[(guint8) letter].grouping != IGNORED;
}

static void
put_scope (const ThrChromeEvent *chrome, Grouping grouping, ThrAppBuilder *app)
{
  const guint32 parts[] = {
    grouping,
    chrome->event.category,
    thr_app_builder_intern_name (app, chrome->scope),
    grouping == BY_ID_AND_NAME ? chrome->event.name : THR_APP_NONE,
    chrome->is_local ? thr_app_threads_get (app->threads, chrome->event.thread)->main_thread : THR_APP_NONE,
  };

  thr_app_builder_put_number (app, THR_APP_SCOPE,
                              thr_app_builder_intern (app, (ThrText){ (const char *) parts, sizeof parts }));
}

gboolean
thr_chrome_event_add (const ThrChromeEvent *chrome, ThrAppBuilder *app, GError **error)
{
  guint8 letter = thr_chrome_letter_is_shown (chrome->letter) ? chrome->letter : 0;
  Grouping grouping = letters[letter].grouping;
  ThrAppEvent event = chrome->event;

  if (grouping == IGNORED || (grouping != ALONE && chrome->id.data == NULL))
    {
      g_string_truncate (app->items, 0);
      return TRUE;
    }

  event.phase = letter == 'f' && chrome->binds_to_enclosing ? THR_APP_FLOW_END : letters[letter].phase;
  if (event.phase == THR_APP_INSTANT && chrome->extent != THR_CHROME_OF_THREAD)
    event.track = thr_app_builder_get_wide_track (
        app, chrome->extent == THR_CHROME_OF_PROCESS ? event.thread : THR_APP_NONE);
  if (event.phase == THR_APP_COUNTER)
    event.track = THR_APP_NONE;

  if (grouping != ALONE)
    put_scope (chrome, grouping, app);
  if (chrome->id.data != NULL && (grouping != ALONE || event.phase == THR_APP_COUNTER))
    thr_app_builder_put (
        app, THR_APP_ID, 0,
        (ThrValue){ THR_VALUE_STRING, .as_string = thr_text_cut (chrome->id, THR_MAX_NAME_LENGTH) });
  return thr_app_builder_add (app, &event, chrome->time, error);
}

void
thr_chrome_set_metadata (ThrAppBuilder *app, guint32 thread, ThrText name, ThrText value)
{
  ThrAppThread *facts = thr_app_threads_get (app->threads, thread);
  ThrAppThread *process =
      thread != THR_APP_NONE ? thr_app_threads_get (app->threads, facts->main_thread) : facts;

  if (value.length == 0)
    return;
  if (thr_text_equal (name, THR_TEXT ("thread_name")))
    facts->name = thr_app_builder_intern_name (app, value);
  else if (thr_text_equal (name, THR_TEXT ("process_name")))
    process->process_name = thr_app_builder_intern_name (app, value);
  else if (thr_text_equal (name, THR_TEXT ("process_labels")))
    process->label = thr_app_builder_intern_name (app, value);
}
