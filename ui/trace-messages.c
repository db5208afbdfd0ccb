/* Puts a file's name in place of its path. */

#include "ui/trace-messages.h"

#include "core/base/error.h"
#include "core/query/source-name.h"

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
