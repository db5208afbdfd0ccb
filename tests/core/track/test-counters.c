/* Counters from devices, CPUs, markers, polled values and plotted fields. */

#include "core/analysis/field-plot.h"
#include "core/base/error.h"
#include "tests/core/track/test-tracks.h"

/* @expected has a line "owner/name time=value ..." for each. */
static void
assert_counters (const GPtrArray *counters, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < counters->len; i++)
    {
      const ThrCounter *counter = g_ptr_array_index (counters, i);
      g_autofree char *owner = thr_owner_format (&counter->owner, counter->trace);

      g_string_append_printf (text, "%s/%s", owner, counter->name);
      for (guint32 sample = 0; sample < counter->length; sample++)
        {
          ThrValue value = thr_counter_get_value (counter, sample);

          g_string_append_printf (text, " %d=", (int) thr_counter_get_time (counter, sample));
          thr_value_append (&value, text);
        }
      g_string_append_c (text, '\n');
    }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
assert_tracked (const char *lines, const char *expected)
{
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new (lines);

  assert_counters (tracks->counters, expected);
}

static void
test_devices (void)
{
  assert_tracked ("1 0 7 devfreq_frequency dev_name=17000090.devfreq_dsu freq=5120000000 prev_freq=1\n"
                  "2 0 7 devfreq_frequency dev_name=fb000000.gpu freq=8\n"
                  "3 0 7 devfreq_frequency dev_name=18000090.devfreq_dsu freq=9\n"
                  "4 0 7 devfreq_frequency dev_name=fb000000.gpu freq=8\n"
                  "5 0 7 devfreq_monitor dev_name=fb000000.gpu freq=7\n"
                  "6 0 7 devfreq_frequency dev_name=no_value\n"
                  "7 0 7 gpu_frequency gpu_id=0 state=300\n",
                  "Devices/dsufreq 1=5120000000\n"
                  "Devices/dsufreq (18000090.devfreq_dsu) 3=9\n"
                  "Devices/fb000000.gpufreq 2=8 4=8\n"
                  "Devices/gpu0freq 7=300\n");
}

static void
test_clocks_and_zones (void)
{
  assert_tracked ("1 0 7 clock_set_rate name=bus state=100\n"
                  "2 0 7 clk_set_rate name=pll rate=200\n"
                  "3 0 7 thermal_temperature thermal_zone=acpitz id=0 temp=41500\n"
                  "4 0 7 thermal_temperature thermal_zone=acpitz id=1 temp=-2000\n",
                  "Clocks/bus rate 1=100\n"
                  "Clocks/pll rate 2=200\n"
                  "Thermal/acpitz temperature 3=41500\n"
                  "Thermal/acpitz temperature (1) 4=-2000\n");
}

static void
test_cpus (void)
{
  g_autoptr (ThrTracks) tracks = thr_test_tracks_new ("1 0 7 cpu_frequency state=1800000 cpu_id=10\n"
                                                      "2 0 7 cpu_idle state=0 cpu_id=0\n"
                                                      "3 0 7 cpu_idle state=4294967295 cpu_id=0\n"
                                                      "4 0 7 cpu_frequency_limits min=1 max=2 cpu_id=2\n"
                                                      "5 0 7 cpu_frequency state=1 cpu_id=4000000000\n");
  const ThrCounter *idle = thr_tracks_find_cpu_counter (tracks, 0, THR_COUNTER_CPU_IDLE);
  g_autofree char *leaving = thr_counter_format_sample (idle, 1);
  g_autofree char *frequency = thr_counter_format_sample (g_ptr_array_index (tracks->counters, 3), 0);

  assert_counters (tracks->counters, "CPU 0/cpu0idle 2=0 3=-1\n"
                                     "CPU 2/cpu2 max limit 4=2\n"
                                     "CPU 2/cpu2 min limit 4=1\n"
                                     "CPU 10/cpu10freq 1=1800000\n");
  g_assert_null (thr_tracks_find_cpu_counter (tracks, 0, THR_COUNTER_CPU_FREQUENCY));
  g_assert_cmpstr (leaving, ==, "Not idle");
  g_assert_cmpstr (frequency, ==, "1.8 GHz");
}

static void
test_markers (void)
{
  assert_tracked ("1 0 7 print buf=C|100|queue depth|-9223372036854775808\n"
                  "2 0 8 print buf=C|100|queue depth|3|category\n"
                  "3 0 7 print buf=C|200|queue depth|4\n"
                  "4 0 7 print buf=C|200|a|b|5\n"
                  "5 0 7 print buf=C|200|no value\n"
                  "6 0 7 mali_tracing_mark_write type=67 pid=200 name=jobs value=6\n",
                  "Process 100/queue depth 1=-9223372036854775808 2=3\n"
                  "Process 200/a|b 4=5\n"
                  "Process 200/jobs 6=6\n"
                  "Process 200/queue depth 3=4\n");
}

static void
test_polled (void)
{
  static const ThrSeries kinds[] = {
    { NULL, THR_OWNER_DEVICES, 0, THR_COUNTER_DEVICE_FREQUENCY, (char *) "1.devfreq_dsu" },
    { NULL, THR_OWNER_CPU, 0, THR_COUNTER_CPU_FREQUENCY, (char *) "" },
    { NULL, THR_OWNER_SYSTEM, 0, THR_COUNTER_PLAIN, (char *) "memory" },
    { NULL, THR_OWNER_PROCESS, 100, THR_COUNTER_PLAIN, (char *) "memory" },
  };
  static const ThrSample sample = { 1, .value = 5 };
  g_autoptr (ThrTrace) trace = thr_test_trace_new ("1 0 7 cpu_frequency state=9 cpu_id=0\n");
  g_autoptr (ThrTracks) tracks = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      ThrSeries *series = g_memdup2 (&kinds[i], sizeof *kinds);

      series->source = g_ptr_array_index (trace->sources, 0);
      series->name = g_strdup (series->name);
      series->samples = g_array_append_val (g_array_new (FALSE, FALSE, sizeof sample), sample);
      g_ptr_array_add (trace->series, series);
    }

  tracks = thr_tracks_new (trace, NULL, NULL, NULL);
  assert_counters (tracks->counters, "CPU 0/cpu0freq 1=9\n"
                                     "CPU 0/cpu0freq (polled) 1=5\n"
                                     "Devices/dsufreq (polled) 1=5\n"
                                     "System/memory (polled) 1=5\n"
                                     "Process 100/memory (polled) 1=5\n");
}

/* Plots a field of the first entry's type. */
static void
assert_plot (const char *lines, const char *field, const char *split_field, const char *expected)
{
  g_autoptr (ThrTrace) trace = thr_test_trace_new (lines);
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) counters =
      thr_field_plot_new (trace, thr_trace_get_entry_type_id (trace, 0), field, split_field, NULL, &error);

  g_assert_no_error (error);
  assert_counters (counters, expected);
}

static void
test_plot (void)
{
  const char *lines = "1 0 7 load util=5 core=10\n"
                      "2 1 7 load util=6 core=2\n"
                      "3 1 7 other util=0 core=2\n"
                      "4 1 7 load util=high core=2\n"
                      "5 1 7 load util=7 core=10\n";

  assert_plot (lines, "util", NULL, "Plots/load.util 1=5 2=6 5=7\n");
  assert_plot (lines, "util", "core", "Plots/load.util (core=2) 2=6\nPlots/load.util (core=10) 1=5 5=7\n");
  assert_plot (lines, "util", "CPU", "Plots/load.util (CPU=0) 1=5\nPlots/load.util (CPU=1) 2=6 5=7\n");
}

static void
test_plot_marker (void)
{
  assert_plot ("1 0 7 print buf=stats: phase=b slack=-3\n"
               "2 0 7 print buf=other: phase=a slack=1\n"
               "3 0 7 print buf=stats: phase=a slack=4\n",
               "slack", "phase", "Plots/stats.slack (phase=a) 3=4\nPlots/stats.slack (phase=b) 1=-3\n");
}

static void
test_plot_number_kinds (void)
{
  assert_plot ("1 0 7 e x=1\n2 0 7 e x=0xffffffffffffffff\n", "x", NULL,
               "Plots/e.x 1=1 2=18446744073709551615\n");
  assert_plot ("1 0 7 e x=-2\n2 0 7 e x=0.5\n3 0 7 e x=3\n", "x", NULL, "Plots/e.x 1=-2 2=0.5 3=3\n");
}

static void
test_plot_errors (void)
{
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autoptr (ThrTrace) trace = NULL;
  g_autoptr (GError) not_numeric = NULL;
  g_autoptr (GError) too_many = NULL;

  for (int i = 0; i <= THR_MAX_PLOT_TRACKS; i++)
    g_string_append_printf (lines, "%d 0 7 e number=%d word=a\n", i, i);
  trace = thr_test_trace_new (lines->str);

  g_assert_null (
      thr_field_plot_new (trace, thr_trace_get_entry_type_id (trace, 0), "word", NULL, NULL, &not_numeric));
  g_assert_error (not_numeric, THR_ERROR, THR_ERROR_USAGE);
  g_assert_null (thr_field_plot_new (trace, thr_trace_get_entry_type_id (trace, 0), "number", "number", NULL,
                                     &too_many));
  g_assert_error (too_many, THR_ERROR, THR_ERROR_LIMIT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/counters/devices", test_devices);
  g_test_add_func ("/counters/clocks-and-zones", test_clocks_and_zones);
  g_test_add_func ("/counters/cpus", test_cpus);
  g_test_add_func ("/counters/markers", test_markers);
  g_test_add_func ("/counters/polled", test_polled);
  g_test_add_func ("/plot/field", test_plot);
  g_test_add_func ("/plot/marker", test_plot_marker);
  g_test_add_func ("/plot/number-kinds", test_plot_number_kinds);
  g_test_add_func ("/plot/errors", test_plot_errors);
  return g_test_run ();
}
