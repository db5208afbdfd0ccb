/* Where each loss that a file states is placed among the events. */

#include "tests/core/perfetto/proto.h"

#define BUNDLE(fields) "1{ 1{ " fields " } 10:2 }"
#define MARK(time) " 2{ 1:" #time " 2:7 3{ 2:'m' } }"
#define TRACE_STATS(fields) "1{ 35{ " fields " } 10:1 }"
#define FTRACE_STATS(start, end) "1{ 34{ 1:1 " start " } 10:2 } 1{ 34{ 1:2 " end " } 10:2 }"

/* CPU 0 has events at 10, 20 and 50, in two bundles, and CPU 1 at 30 and 40. */
#define EVENTS BUNDLE (MARK (10) MARK (20)) BUNDLE ("1:1" MARK (30) MARK (40)) BUNDLE (MARK (50))

typedef struct
{
  const char *name;
  const char *file;
  const char *gaps;    /* "CPU:START-END" for each, in the trace's order */
  const char *warning; /* a part of one, or NULL if there must be none */
} Case;

/* clang-format off */
static const Case cases[] = {
  { "whole", EVENTS TRACE_STATS ("1{ 2:9 3:0 8:2 18:0 } 8:20 9:6 15:1") FTRACE_STATS ("2{ 3:5 8:1 }", "2{ 3:5 8:1 }"), "" },
  { "chunks-discarded", EVENTS TRACE_STATS ("1{ 18:12 }"), "0:50-50 1:40-50", "lost packets" },
  { "writer-lost-packets", EVENTS TRACE_STATS ("1{ 19:1 }"), "0:50-50 1:40-50", "lost packets" },
  { "final-flush-failed", EVENTS TRACE_STATS ("1{} 15:2 18{ 1:2 4:0 }"), "0:50-50 1:40-50", "lost packets" },
  { "own-buffer-full", EVENTS TRACE_STATS ("1{} 1{ 18:1 } 18{ 1:2 4:1 }"), "0:50-50 1:40-50", "lost packets" },
  { "other-buffer-full", EVENTS TRACE_STATS ("1{} 1{ 18:1 } 18{ 1:2 4:0 }"), "", "lost packets" },
  { "unknown-buffer-full", EVENTS TRACE_STATS ("1{} 1{ 18:1 } 18{ 1:2 }"), "0:50-50 1:40-50", "lost packets" },
  { "guest-shares-buffer",
    "1{ 1{ " MARK (10) " } 10:2 98:5 }" TRACE_STATS ("1{ 18:1 }"), "0:10-10", "lost packets" },
  { "chunks-overwritten", EVENTS TRACE_STATS ("1{ 3:4 }"), "0:10-10 1:10-30", "oldest packets" },
  { "overwritten-but-whole",
    BUNDLE ("10:0" MARK (10)) BUNDLE ("1:1 10:0" MARK (30)) TRACE_STATS ("1{ 3:4 }"), "", "oldest packets" },

  { "last-packets-dropped", EVENTS "1{ 34{} 42:1 10:2 }", "0:50-50 1:40-50", "lost in 2 gaps" },
  { "first-bundle-dropped",
    BUNDLE (MARK (10)) "1{ 1{ 1:1 " MARK (30) " } 42:1 10:2 }", "0:10-30 1:10-30", "lost in 2 gaps" },
  { "cut-short", EVENTS "<0a 20 0a>", "0:50-50 1:40-50", "cut short" },
  { "damaged-packet", BUNDLE (MARK (10)) "1{ <0f> }" BUNDLE (MARK (50)), "0:10-50", "damaged" },
  { "damaged-bundle", BUNDLE (MARK (10) " <0f>") BUNDLE (MARK (50)), "0:10-50", "damaged" },

  { "overrun-marked",
    BUNDLE (MARK (10)) BUNDLE ("3:1" MARK (20) MARK (30)) FTRACE_STATS ("2{ 3:5 }", "2{ 3:25 }"),
    "0:10-20", "overwrote 20 events" },
  { "overrun-unmarked", EVENTS FTRACE_STATS ("", "2{} 2{ 1:1 3:3 }"), "1:40-50", "overwrote 3 events" },
  { "overrun-of-all-events", EVENTS FTRACE_STATS ("", "2{ 1:2 3:3 }"), "2:10-50", "overwrote 3 events" },
  { "dropped-events", EVENTS FTRACE_STATS ("2{ 8:2 }", "2{ 8:9 }"), "0:20-50 0:50-50", "dropped 7 events" },
  { "commit-overrun", EVENTS FTRACE_STATS ("", "2{ 1:1 4:1 }"), "1:40-50", "dropped 1 event" },

  { "page-error",
    BUNDLE (MARK (10) MARK (20) " 8{ 1:10 2:9 }" MARK (30) MARK (40)), "0:20-30", "could not parse 1 page" },
  { "page-error-first",
    BUNDLE (MARK (10)) BUNDLE ("8{ 1:15 }" MARK (20) MARK (30)), "0:10-20", "could not parse 1 page" },
  { "page-error-last",
    BUNDLE (MARK (10) MARK (20) MARK (30) " 8{ 1:20 }") BUNDLE (MARK (40) MARK (50)),
    "0:20-30 0:30-40", "could not parse 1 page" },
  { "page-error-alone", BUNDLE (MARK (10)) BUNDLE ("8{ 2:3 }") BUNDLE (MARK (20)), "0:10-20", "could not parse 1 page" },
  { "page-error-among-compact",
    BUNDLE (MARK (10) " 8{ 1:10 }" MARK (30) " 4{ 5:'t' 1[5 15 20] 2[1 1 1] 3[1 2 3] 4[9 9 9] 6[0 0 0] }"),
    "0:10-20 0:20-30", "could not parse 1 page" },
};
/* clang-format on */

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  g_autoptr (ThrTrace) trace = proto_load (test->file);
  g_autoptr (GString) gaps = g_string_new (NULL);

  for (guint i = 0; i < trace->gaps->len; i++)
    {
      const ThrGap *gap = &g_array_index (trace->gaps, ThrGap, i);

      g_string_append_printf (gaps, "%s%u:%d-%d", i > 0 ? " " : "",
                              trace->cpus[trace->streams[gap->stream].cpu].number, (int) gap->start,
                              (int) gap->end);
    }
  g_assert_cmpstr (gaps->str, ==, test->gaps);

  if (test->warning != NULL)
    proto_assert_message (trace->warnings, test->warning);
  else
    g_assert_cmpuint (trace->warnings->len, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/perfetto/losses/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  return g_test_run ();
}
