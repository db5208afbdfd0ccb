/* The table of targets, and those that only need an importer. */

#include "tests/fuzz/targets.h"

#include "core/import/formats.h"
#include "core/import/perfetto/perfetto-importer.h"
#include "tests/fuzz/exercise.h"

static gboolean
fuzz_dat (GBytes *input)
{
  return thr_exercise_file (&thr_dat_importer, input);
}

static gboolean
fuzz_perfetto (GBytes *input)
{
  return thr_exercise_file (&thr_perfetto_importer, input);
}

static gboolean
fuzz_chrome (GBytes *input)
{
  return thr_exercise_file (&thr_chrome_importer, input);
}

static gboolean
fuzz_text (GBytes *input)
{
  return thr_exercise_file (&thr_text_importer, input);
}

static gboolean
fuzz_perf (GBytes *input)
{
  return thr_exercise_file (&thr_perf_importer, input);
}

static gboolean
fuzz_perf_data (GBytes *input)
{
  return thr_exercise_file (&thr_perf_data_importer, input);
}

static gboolean
fuzz_folded (GBytes *input)
{
  return thr_exercise_file (&thr_folded_importer, input);
}

const ThrFuzzTarget thr_fuzz_targets[] = {
  { "dat", fuzz_dat },
  { "print-format", thr_fuzz_print_format },
  { "perfetto", fuzz_perfetto },
  { "perfetto-apps", fuzz_perfetto },
  { "chrome", fuzz_chrome },
  { "text", fuzz_text },
  { "perf", fuzz_perf },
  { "perf-data", fuzz_perf_data },
  { "folded", fuzz_folded },
  { "expression", thr_fuzz_expression },
  { "workspace", thr_fuzz_workspace },
  { NULL },
};
