/* What a text says of itself as a whole: its losses, its clock, and the files or dumps that it is made of. */

#include "core/base/error.h"
#include "tests/core/text/support.h"

#define FULL(totals) "# tracer: nop\n# entries-in-buffer/entries-written: " totals "   #P:3\n"
#define ON(cpu, time) "               a-1 [00" #cpu "] " #time ": x: \n"
#define LOGGED(cpu, time) "[ 9.000000]        a-1  " #cpu "..... " #time "us : x: \n"
#define DUMP(title) "[ 9.000000] Dumping ftrace " title ":\n"

typedef struct
{
  const char *name;
  const char *text;
  const char *wanted;
} Example;

/* clang-format off */
/* Each gap is "CPU START-END COUNT". */
static const Example losses[] = {
  { "none", FULL ("2/2") ON (0, 1) ON (1, 5), "" },
  { "overwritten", FULL ("3/90") ON (0, 1) "##### CPU 1 buffer started ####\n" ON (1, 5) ON (0, 9), "0 1-1 0\n1 1-5 0" },
  { "not-annotated", FULL ("2/90") ON (0, 1) ON (1, 5), "0 1-1 0\n1 1-5 0" },
  { "no-header", ON (0, 1) "##### CPU 1 buffer started ####\n" ON (1, 5), "1 1-5 0" },
  { "cut-before-a-start", FULL ("50/90") ON (0, 1) ON (1, 5) ON (0, 9), "0 1-1 0\n1 1-5 0\n2 1-9 0" },
  { "joined", FULL ("2/2") ON (0, 1) ON (1, 2) FULL ("1/90") ON (0, 9), "0 1-9 0" },
  { "latency-format",
    "# tracer: nop\n# latency: 0 us, #2/90, CPU#0 | (M:preempt VP:0, KP:0, SP:0 HP:0 #P:2)\n"
    "a-1  1..... 1us : x: \na-1  0..... 5us : x: \n",
    "1 1000-1000 0\n0 1000-5000 0" },
  { "graph",
    "# tracer: function_graph\n1.0 | 0) 1.000 us | f();\n##### CPU 1 buffer started ####\n2.0 | 1) 1.000 us | f();\n"
    "CPU:0 [LOST 4 EVENTS]\n3.0 | 0) 1.000 us | f();\n##### CPU 0 buffer started ####\n4.0 | 0) 1.000 us | f();\n",
    "1 1000000000-2000000000 0\n0 1000000000-3000000000 4" },
  { "at-the-end", "cpus=2\n" ON (0, 1) ON (1, 5) ON (0, 9) "CPU:1 [LOST 7 EVENTS]\nio: CPU:3 [LOST EVENTS]\n", "1 5-9 7\n3 1-9 0" },
  { "dropped-from-log",
    "** 9 printk messages dropped **\n" DUMP ("buffer") LOGGED (0, 1) LOGGED (1, 2) "** 3 printk messages dropped **\n"
    LOGGED (0, 5) LOGGED (0, 9),
    "0 1000-5000 0\n1 2000-9000 0" },
};

/* Each source is its streams as "BUFFER/CPU:ENTRIES", and what else it says. */
static const Example sources[] = {
  { "seconds", ON (0, 1.5), "/0:1" },
  { "ticks", ON (0, 15), "/0:1 ticks" },
  { "named-clock", "# tracer: nop\n# clock_type=LINUX_CLOCK_MONOTONIC\n" ON (0, 1.5), "/0:1 mono" },
  { "no-cpus", "# tracer: function_graph\n 1.000 us | f();\n", "/0:1 no-cpus" },
  { "narrowed", "cpus=1\n# narrowed: tasks\n" ON (0, 1.5) "# narrowed: cpus\n", "/0:1 narrowed=3" },
  { "files",
    " host.dat: cpus=2\nguest.dat: cpus=1\n host.dat: " ON (0, 1.5) "guest.dat: " ON (0, 15)
    " host.dat: CPU:0 [2 EVENTS DROPPED]\n" ON (0, 2.5) "       io: " ON (1, 3.5),
    "host.dat/0:2 host.dat/1:0\nguest.dat/0:1 ticks\nio/1:1" },
  { "dumps", DUMP ("buffer") LOGGED (0, 900) DUMP ("instance io buffer") LOGGED (0, 5) LOGGED (0, 6), "/0:1\nio/0:2" },
};
/* clang-format on */

static void
test_losses (gconstpointer data)
{
  const Example *example = data;
  g_autoptr (ThrTrace) trace = load_string (example->text);
  g_autoptr (GString) got = g_string_new (NULL);

  for (guint i = 0; i < trace->gaps->len; i++)
    {
      const ThrGap *gap = &g_array_index (trace->gaps, ThrGap, i);

      g_string_append_printf (got, "%u %" G_GINT64_FORMAT "-%" G_GINT64_FORMAT " %" G_GUINT64_FORMAT "\n",
                              trace->cpus[trace->streams[gap->stream].cpu].number, gap->start, gap->end,
                              gap->n_lost);
    }
  assert_same_lines (got->str, example->wanted);
}

static void
append_source (const ThrTrace *trace, const ThrSource *source, GString *string)
{
  for (const ThrStream *stream = trace->streams; stream < trace->streams + trace->n_streams; stream++)
    if (stream->source == source)
      g_string_append_printf (string, "%s/%u:%u ", trace->buffers[stream->buffer].name,
                              trace->cpus[stream->cpu].number, stream->n_entries);
  if (source->counts_ticks)
    g_string_append (string, "ticks ");
  if (source->lacks_cpus)
    g_string_append (string, "no-cpus ");
  if (source->clock != NULL)
    g_string_append_printf (string, "%s ", source->clock);
  if (source->narrowing != 0)
    g_string_append_printf (string, "narrowed=%u ", source->narrowing);
  string->str[string->len - 1] = '\n';
}

static void
test_sources (gconstpointer data)
{
  const Example *example = data;
  g_autoptr (ThrTrace) trace = load_string (example->text);
  g_autoptr (GString) got = g_string_new (NULL);

  for (guint i = 0; i < trace->sources->len; i++)
    append_source (trace, g_ptr_array_index (trace->sources, i), got);
  assert_same_lines (got->str, example->wanted);
}

static void
test_files_of_one_name (void)
{
  g_autoptr (ThrTrace) trace = load_string ("trace.dat: cpus=1\ntrace.dat: cpus=1\ntrace.dat: " ON (0, 1.5));

  g_assert_cmpuint (trace->warnings->len, ==, 1);
  g_assert_nonnull (strstr (trace->warnings->pdata[0], "same name"));
}

static void
test_too_many_files (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GError) error = NULL;

  for (guint i = 0; i <= 256; i++)
    g_string_append_printf (text, "%u.dat: cpus=1\n", i);
  g_assert_null (load_text (thr_text_from_buffer (text), &error));
  g_assert_error (error, THR_ERROR, THR_ERROR_LIMIT);
}

static void
add_examples (const char *prefix, const Example *examples, gsize count, GTestDataFunc func)
{
  for (gsize i = 0; i < count; i++)
    {
      g_autofree char *path = g_strconcat (prefix, examples[i].name, NULL);

      g_test_add_data_func (path, &examples[i], func);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_examples ("/text/losses/", losses, G_N_ELEMENTS (losses), test_losses);
  add_examples ("/text/sources/", sources, G_N_ELEMENTS (sources), test_sources);
  g_test_add_func ("/text/files-of-one-name", test_files_of_one_name);
  g_test_add_func ("/text/too-many-files", test_too_many_files);
  return g_test_run ();
}
