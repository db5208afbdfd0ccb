/* Tells saved work from traces, reads it, saves it, and puts it on a trace. */

#include "core/session/workspace-file.h"

#include "core/base/error.h"
#include "core/base/output-file.h"
#include "core/session/json-reader.h"
#include "core/session/kernelshark.h"
#include "core/session/saved-rules.h"
#include "core/session/trace-files.h"
#include "core/session/workspace-json.h"

#include <glib/gi18n.h>
#include <stdio.h>

#define MAX_MEGABYTES 64
#define MAX_SIZE ((gsize) MAX_MEGABYTES << 20)
#define HEAD_SIZE 1024

static GString *
read_start (const ThrInput *input, gsize limit)
{
  GString *bytes = g_string_set_size (g_string_new (NULL), MIN (thr_input_get_size (input), limit));

  return g_string_truncate (bytes, thr_input_read (input, 0, bytes->str, bytes->len));
}

/* NULL unless the file starts as a JSON object does. */
static GString *
read_if_json (const ThrInput *input, gsize limit)
{
  g_autoptr (GString) bytes = read_start (input, limit);
  g_autoptr (GString) buffer = g_string_new (NULL);
  gboolean is_whole;
  ThrText decoded = thr_text_to_utf8 (thr_text_from_buffer (bytes), buffer, &is_whole);
  g_autoptr (GString) text = g_string_new_len (decoded.data, (gssize) decoded.length);

  return text->str[strspn (text->str, " \t\r\n")] == '{' ? g_steal_pointer (&text) : NULL;
}

gboolean
thr_workspace_detect (const char *path)
{
  static const char *const signs[] = { "\"" THR_WORKSPACE_FORMAT "\"", "\"" THR_RULES_FORMAT "\"",
                                       "\"" THR_KERNELSHARK_PREFIX };
  g_autoptr (ThrInput) input = NULL;
  g_autoptr (GString) head = NULL;
  g_autoptr (GString) text = NULL;

  /* A pipe can be read only once, and that is left to the loader. */
  if (thr_path_can_be_read_twice (path))
    input = thr_input_open (path, NULL, NULL);
  if (input == NULL || thr_input_get_size (input) > MAX_SIZE)
    return FALSE;

  /* A tool may have sorted the keys, so the sign can be anywhere. */
  head = read_if_json (input, HEAD_SIZE);
  text = head != NULL ? read_if_json (input, MAX_SIZE) : NULL;
  for (guint i = 0; text != NULL && i < G_N_ELEMENTS (signs); i++)
    if (memmem (text->str, text->len, signs[i], strlen (signs[i])) != NULL)
      return TRUE;
  return FALSE;
}

static gboolean
check_size (guint64 size, GError **error)
{
  return size <= MAX_SIZE
         || thr_fail (error, THR_ERROR_LIMIT, _ ("Saved work cannot be larger than %d MiB"), MAX_MEGABYTES);
}

static char *
make_checksum (ThrText bytes)
{
  return g_compute_checksum_for_data (G_CHECKSUM_SHA256, (const guchar *) bytes.data, bytes.length);
}

static ThrWorkspace *
parse (ThrText bytes, const char *path, GError **error)
{
  g_autoptr (JsonNode) node = check_size (bytes.length, error) ? thr_json_parse (bytes, error) : NULL;
  g_autoptr (ThrWorkspace) self = thr_workspace_new ();
  GError *fault = NULL;
  ThrJsonItem root = { node, &fault };

  if (node == NULL)
    return NULL;

  self->path = g_strdup (path);
  self->checksum = make_checksum (bytes);
  if (thr_json_item_get (&root, "format").node == NULL && thr_json_item_get (&root, "type").node != NULL)
    thr_kernelshark_read_json (self, &root);
  else
    thr_workspace_read_json (self, &root);

  if (fault == NULL)
    return g_steal_pointer (&self);
  g_propagate_error (error, fault);
  return NULL;
}

ThrWorkspace *
thr_workspace_read (const char *path, GError **error)
{
  g_autoptr (ThrInput) input = thr_input_open (path, NULL, error);
  ThrWorkspace *self = NULL;

  if (input != NULL && check_size (thr_input_get_size (input), error))
    {
      g_autoptr (GString) bytes = read_start (input, MAX_SIZE);

      self = parse (thr_text_from_buffer (bytes), path, error);
    }
  if (self == NULL)
    thr_error_name_file (error, path);
  return self;
}

static gboolean
is_missing (const ThrSavedFile *file)
{
  return !g_file_test (file->path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR);
}

gboolean
thr_workspace_find_missing_trace (const ThrWorkspace *self, guint *position)
{
  for (*position = 0; *position < self->files->len; ++*position)
    if (is_missing (&g_array_index (self->files, ThrSavedFile, *position)))
      return TRUE;
  return FALSE;
}

gboolean
thr_workspace_check_traces (const ThrWorkspace *self, GError **error)
{
  guint missing;

  if (self->files->len == 0)
    g_set_error_literal (error, THR_ERROR, THR_ERROR_USAGE,
                         _ ("It holds rules, but no trace. Open a trace, and use Load Rules or --rules"));
  else if (thr_workspace_find_missing_trace (self, &missing))
    g_set_error (
        error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
        _ ("Its trace %s is missing. Put that back, or use the rules on another with Load Rules or --rules"),
        g_array_index (self->files, ThrSavedFile, missing).path);
  else
    return TRUE;

  thr_error_name_file (error, self->path);
  return FALSE;
}

void
thr_workspace_relocate_trace (ThrWorkspace *self, guint position, const char *path)
{
  g_array_index (self->files, ThrSavedFile, position).path = thr_workspace_keep (self, path);

  for (guint i = 0; i < self->files->len; i++)
    {
      ThrSavedFile *file = &g_array_index (self->files, ThrSavedFile, i);
      g_autofree char *name = g_path_get_basename (file->path);
      g_autofree char *beside = thr_path_resolve (name, path);

      /* Two traces of one name, from two folders, are not both the file that was chosen. */
      if (is_missing (file) && g_file_test (beside, G_FILE_TEST_IS_REGULAR)
          && !thr_path_is_same_file (beside, path))
        file->path = thr_workspace_keep (self, beside);
    }
}

ThrWorkspace *
thr_workspace_read_rules (const char *path, GError **error)
{
  ThrWorkspace *self = thr_workspace_read (path, error);

  if (self == NULL)
    return NULL;

  g_array_set_size (self->files, 0);
  for (guint i = 0; i < self->rules->len; i++)
    {
      GArray *names = g_array_index (self->rules, ThrSavedRule, i).names;

      for (guint k = 0; k < names->len; k++)
        g_array_index (names, ThrRuleName, k).source = THR_ANY_SOURCE;
    }
  return self;
}

/* Reading the text back keeps a workspace that is past some limit from replacing a good one. */
static gboolean
check_text (const char *text, const char *path, GError **error)
{
  g_autoptr (ThrWorkspace) copy = parse (thr_text_from_string (text), path, error);

  thr_error_name_file (error, path);
  return copy != NULL;
}

static gboolean
check_not_open (const char *path, const ThrInputSet *open_traces, GError **error)
{
  struct stat status;

  if (stat (path, &status) != 0 || !thr_input_set_contains (open_traces, &status))
    return TRUE;

  g_set_error_literal (error, THR_ERROR, THR_ERROR_IS_INPUT,
                       _ ("This is an open trace. Choose another name"));
  thr_error_name_file (error, path);
  return FALSE;
}

/* Its own traces are given by path, since notes must be saved even if one has been recorded over. */
static gboolean
save (const ThrWorkspace *self,
      const char *text,
      const char *path,
      const ThrInputSet *open_traces,
      const char *spared_path,
      GError **error)
{
  g_autoptr (ThrInputSet) own_traces = thr_input_set_new ();

  if (spared_path != NULL)
    thr_input_set_add_path (own_traces, spared_path);

  for (guint i = 0; i < self->files->len; i++)
    thr_input_set_add_path (own_traces, g_array_index (self->files, ThrSavedFile, i).path);
  return check_not_open (path, open_traces, error) && check_text (text, path, error)
         && thr_output_file_save (path, own_traces, text, strlen (text), error);
}

/* A file that has gone, or already holds what is to be saved, has nothing to lose. */
static gboolean
check_unchanged (const ThrWorkspace *self, const char *path, const char *new_checksum, GError **error)
{
  g_autoptr (ThrInput) input = NULL;
  g_autoptr (GString) bytes = NULL;
  g_autofree char *checksum = NULL;

  if (self->checksum == NULL || !g_file_test (path, G_FILE_TEST_IS_REGULAR)
      || !thr_path_is_same_file (path, self->path))
    return TRUE;

  input = thr_input_open (path, NULL, NULL);
  bytes = input != NULL ? read_start (input, MAX_SIZE + 1) : g_string_new (NULL);
  checksum = make_checksum (thr_text_from_buffer (bytes));
  if (g_str_equal (checksum, self->checksum) || g_str_equal (checksum, new_checksum))
    return TRUE;

  g_set_error_literal (error, THR_ERROR, THR_ERROR_CHANGED, _ ("It has changed on disk"));
  thr_error_name_file (error, path);
  return FALSE;
}

gboolean
thr_workspace_save (ThrWorkspace *self, const char *path, const ThrInputSet *open_traces, GError **error)
{
  g_autofree char *text = thr_workspace_write_json (self, path);
  g_autofree char *checksum = make_checksum (thr_text_from_string (text));

  if (!check_unchanged (self, path, checksum, error) || !save (self, text, path, open_traces, NULL, error))
    return FALSE;

  thr_workspace_set_origin (self, path, checksum);
  return TRUE;
}

gboolean
thr_workspace_save_rules (const ThrWorkspace *self,
                          const char *path,
                          const ThrInputSet *open_traces,
                          GError **error)
{
  g_autofree char *text = thr_workspace_write_json (self, NULL);

  /* Rules alone must not take the place of the workspace that they come from. */
  return save (self, text, path, open_traces, self->path, error);
}

gboolean
thr_workspace_save_text_privately (const char *text, const char *path, GError **error)
{
  g_autoptr (ThrOutputFile) file =
      check_text (text, path, error) ? thr_output_file_open_private (path, -1, -1, error) : NULL;

  if (file == NULL)
    return FALSE;
  if (g_output_stream_write_all (thr_output_file_get_stream (file), text, strlen (text), NULL, NULL, error))
    return thr_output_file_commit (file, error);

  thr_output_file_name_error (file, error);
  return FALSE;
}

gboolean
thr_workspace_save_privately (const ThrWorkspace *self, const char *path, GError **error)
{
  g_autofree char *text = thr_workspace_write_json (self, path);

  return thr_workspace_save_text_privately (text, path, error);
}

char *
thr_workspace_set_aside (const char *path)
{
  g_autofree char *aside = g_strconcat (path, ".unreadable", NULL);

  for (guint number = 2; g_file_test (aside, G_FILE_TEST_EXISTS); number++)
    {
      g_free (aside);
      aside = g_strdup_printf ("%s.unreadable-%u", path, number);
    }
  return rename (path, aside) == 0 ? g_steal_pointer (&aside) : NULL;
}

static char *
make_fingerprint (const ThrTrace *trace, guint file)
{
  const ThrSource *source = g_ptr_array_index (trace->sources, file);

  return thr_input_make_fingerprint (source->input);
}

static void
check_fingerprints (const ThrWorkspace *self, const ThrTrace *trace, GPtrArray *warnings)
{
  for (guint i = 0; i < MIN (self->files->len, trace->sources->len); i++)
    {
      const ThrSavedFile *file = &g_array_index (self->files, ThrSavedFile, i);
      g_autofree char *fingerprint = file->fingerprint != NULL ? make_fingerprint (trace, i) : NULL;

      if (g_strcmp0 (fingerprint, file->fingerprint) != 0)
        thr_workspace_warn (
            self, warnings,
            _ ("Its trace %s has changed. Rules and lanes were matched by name; saved times may no longer fit"),
            file->path);
    }
}

/* Release 0.1.0 took each tick of the uptime clock for a nanosecond, and saved such times. They are
 * ten million times too small, so none can be taken for a time of the trace. */
static void
convert_uptime (ThrTime *time, const ThrTrace *trace)
{
  const ThrTime tick = THR_NS_PER_SECOND / 100;
  ThrTime margin = trace->end - trace->start;

  if (*time > 0 && *time >= (trace->start - margin) / tick && *time <= (trace->end + margin) / tick
      && *time < trace->start)
    *time *= tick;
}

static void
migrate_times (ThrWorkspace *self, const ThrTrace *trace)
{
  const ThrSource *source = g_ptr_array_index (trace->sources, 0);
  ThrTime *places[] = {
    &self->markers[0],    &self->markers[1],   &self->from,           &self->to,
    &self->selected.time, &self->top_row.time, &self->explained.time, &self->selected_bar.time,
  };

  if (g_strcmp0 (source->clock, "uptime") != 0 || source->counts_ticks)
    return;

  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    convert_uptime (places[i], trace);
  for (guint i = 0; i < self->bookmarks->len; i++)
    convert_uptime (&g_array_index (self->bookmarks, ThrBookmark, i).time, trace);
  for (guint i = 0; i < self->rules->len; i++)
    {
      convert_uptime (&g_array_index (self->rules, ThrSavedRule, i).from, trace);
      convert_uptime (&g_array_index (self->rules, ThrSavedRule, i).to, trace);
    }
}

ThrFilter *
thr_workspace_apply (ThrWorkspace *self, const ThrTrace *trace, const ThrFilter *more, GPtrArray *warnings)
{
  g_autoptr (GPtrArray) rules = g_ptr_array_new_with_free_func ((GDestroyNotify) thr_rule_unref);

  check_fingerprints (self, trace, warnings);
  migrate_times (self, trace);
  g_ptr_array_extend (warnings, self->left_out, (GCopyFunc) (GCallback) g_strdup, NULL);

  thr_workspace_resolve_rules (self, trace, rules, warnings);
  if (self->kernelshark != NULL)
    thr_kernelshark_apply (self, trace, rules, warnings);
  if (self->files->len > 0)
    thr_lane_choice_check (self->extra_lanes, trace, warnings);

  for (guint i = 0; more != NULL && i < more->n_rules; i++)
    g_ptr_array_add (rules, thr_rule_ref (more->rules[i]));
  return thr_filter_new ((ThrRule *const *) rules->pdata, rules->len);
}

/* Points a workspace at a part, and finds it a name that replaces nobody's work. */

#define SUFFIX ".workspace.json"

static char *
choose_path (const char *part_path)
{
  const char *dot = strrchr (part_path, '.');
  int length =
      (int) (dot != NULL && strchr (dot, '/') == NULL ? (gsize) (dot - part_path) : strlen (part_path));
  char *path = g_strdup_printf ("%.*s" SUFFIX, length, part_path);

  for (guint number = 2; g_file_test (path, G_FILE_TEST_EXISTS); number++)
    {
      g_free (path);
      path = g_strdup_printf ("%.*s-%u" SUFFIX, length, part_path, number);
    }
  return path;
}

/* That keeps the times of the original file, where text has them as they were shown. */
static gboolean
is_trace_dat (const ThrInput *part)
{
  char start[sizeof THR_DAT_MAGIC] = "";

  thr_input_read (part, 0, start, sizeof start - 1);
  return g_str_equal (start, THR_DAT_MAGIC);
}

char *
thr_workspace_save_for_part (ThrWorkspace *self, const char *part_path, GError **error)
{
  g_autoptr (ThrInput) part = NULL;
  g_autofree char *fingerprint = NULL;
  g_autofree char *path = NULL;
  ThrSavedFile *file;

  g_return_val_if_fail (self->files->len == 1, NULL);

  part = thr_input_open (part_path, NULL, error);
  if (part == NULL)
    {
      thr_error_name_file (error, part_path);
      return NULL;
    }

  fingerprint = thr_input_make_fingerprint (part);
  file = &g_array_index (self->files, ThrSavedFile, 0);
  file->path = thr_workspace_keep (self, part_path);
  file->fingerprint = thr_workspace_keep (self, fingerprint);
  if (!is_trace_dat (part))
    file->time_offset = 0;
  self->load_from = G_MININT64;
  self->load_to = G_MAXINT64;

  path = choose_path (part_path);
  return thr_workspace_save (self, path, NULL, error) ? g_steal_pointer (&path) : NULL;
}
