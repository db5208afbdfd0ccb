/* thresher-read-ctf FOLDER...: has libbabeltrace2 read the CTF trace in each folder, and writes their
 * transcript. Thresher runs it; see core/import/ctf/transcript.h. */

#include "app/ctf/transcriber.h"

#include <stdio.h>
#include <sys/resource.h>

#define BUFFER_SIZE (64 << 10)

typedef struct
{
  bt_graph *graph;
  const bt_component_class_source *reader;
  const bt_component_filter *muxer;
} Graph;

static const bt_plugin *
find_plugin (const char *name)
{
  const bt_plugin *plugin = NULL;

  bt_plugin_find (name, BT_TRUE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE, &plugin);
  return plugin;
}

/* The muxer adds a port whenever its last is taken. */
static gboolean
add_trace (const Graph *self, const char *folder)
{
  bt_value *parameters = bt_value_map_create (), *inputs;
  const bt_component_source *source;
  gboolean is_sound = bt_value_map_insert_empty_array_entry (parameters, "inputs", &inputs) == 0
                      && bt_value_array_append_string_element (inputs, folder) == 0
                      && bt_graph_add_source_component (self->graph, self->reader, folder, parameters,
                                                        BT_LOGGING_LEVEL_NONE, &source)
                             == 0;

  for (guint64 i = 0; is_sound && i < bt_component_source_get_output_port_count (source); i++)
    is_sound = bt_graph_connect_ports (
                   self->graph, bt_component_source_borrow_output_port_by_index_const (source, i),
                   bt_component_filter_borrow_input_port_by_index_const (
                       self->muxer, bt_component_filter_get_input_port_count (self->muxer) - 1),
                   NULL)
               == 0;
  bt_value_put_ref (parameters);
  return is_sound;
}

static gboolean
add_traces (const Graph *self, char **folders)
{
  while (*folders != NULL && add_trace (self, *folders))
    folders++;
  return *folders == NULL;
}

static bt_graph_simple_sink_component_consume_func_status
consume (bt_message_iterator *iterator, void *transcriber)
{
  bt_message_array_const messages;
  uint64_t count;
  bt_message_iterator_next_status status = bt_message_iterator_next (iterator, &messages, &count);

  for (guint64 i = 0; status == BT_MESSAGE_ITERATOR_NEXT_STATUS_OK && i < count; i++)
    {
      thr_transcriber_add (transcriber, messages[i]);
      bt_message_put_ref (messages[i]);
    }

  /* The library gives its kinds of status the same numbers. */
  return (bt_graph_simple_sink_component_consume_func_status) status;
}

static gboolean
read_traces (Graph *self, const bt_plugin *utilities, char **folders, ThrTranscriber *transcriber)
{
  const bt_component_sink *sink;

  return bt_graph_add_filter_component (
             self->graph, bt_plugin_borrow_filter_component_class_by_name_const (utilities, "muxer"), "muxer",
             NULL, BT_LOGGING_LEVEL_NONE, &self->muxer)
             == 0
         && add_traces (self, folders)
         && bt_graph_add_simple_sink_component (self->graph, "sink", NULL, consume, NULL, transcriber, &sink)
                == 0
         && bt_graph_connect_ports (self->graph,
                                    bt_component_filter_borrow_output_port_by_index_const (self->muxer, 0),
                                    bt_component_sink_borrow_input_port_by_index_const (sink, 0), NULL)
                == 0
         && bt_graph_run (self->graph) == BT_GRAPH_RUN_STATUS_OK;
}

/* The first cause is the most particular. */
static char *
take_cause (void)
{
  const bt_error *error = bt_current_thread_take_error ();
  char *cause;

  if (error == NULL)
    return g_strdup ("the plugins of libbabeltrace2 are missing");
  cause = g_strdup (bt_error_cause_get_message (bt_error_borrow_cause_by_index (error, 0)));
  bt_error_release (error);
  return cause;
}

int
main (int argc, char **argv)
{
  const bt_plugin *ctf = find_plugin ("ctf"), *utilities = find_plugin ("utils");
  Graph graph = { bt_graph_create (0) };
  g_autofree char *cause = NULL;
  ThrTranscriber *transcriber;

  if (argc < 2)
    return 2;

  setrlimit (RLIMIT_CORE, &(struct rlimit){ 0 });
  setvbuf (stdout, NULL, _IOFBF, BUFFER_SIZE);
  transcriber = thr_transcriber_new ();
  if (ctf != NULL)
    graph.reader = bt_plugin_borrow_source_component_class_by_name_const (ctf, "fs");
  if (ctf == NULL || utilities == NULL || !read_traces (&graph, utilities, argv + 1, transcriber))
    cause = take_cause ();

  thr_transcriber_finish (transcriber, cause != NULL ? cause : "");
  bt_graph_put_ref (graph.graph);
  bt_plugin_put_ref (ctf);
  bt_plugin_put_ref (utilities);
  return fflush (stdout) != 0;
}
