/* thresher-cli flame: the stacks of a trace, folded or as a picture. */

#include "app/cli/commands.h"
#include "core/analysis/flame/profile.h"
#include "core/base/error.h"
#include "core/base/output-file.h"
#include "core/export/flame.h"
#include "core/export/table-writer.h"

#include <glib/gi18n.h>

#define MIN_WIDTH 100
#define MAX_WIDTH 100000

typedef struct
{
  char *format, *source_name, *search, *title, *output;
  gboolean reverse, icicle, heaviest_first, list_sources;
  int width;
  gboolean wants_functions;
  ThrTableFormat table_format;

  ThrTracks *tracks;
  GPtrArray *sources;
} Request;

static void
request_clear (Request *self)
{
  g_free (self->format);
  g_free (self->source_name);
  g_free (self->search);
  g_free (self->title);
  g_free (self->output);
  g_clear_pointer (&self->sources, g_ptr_array_unref);
  g_clear_pointer (&self->tracks, thr_tracks_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Request, request_clear)

static gboolean
wants_svg (const Request *self)
{
  if (self->format == NULL)
    return self->output != NULL && g_str_has_suffix (self->output, ".svg");
  return g_str_equal (self->format, "svg");
}

/* Tracks take time to build, and most sources need none. */
static gboolean
list_sources (Request *self, ThrTrace *trace, GError **error)
{
  self->sources = thr_flame_list_origins (trace, NULL);
  if (!self->list_sources && thr_flame_find_origin (self->sources, self->source_name) != NULL)
    return TRUE;

  self->tracks = thr_tracks_new_for_set (trace, THR_FLAME_TRACKS, NULL, NULL, error);
  g_ptr_array_unref (self->sources);
  self->sources = thr_flame_list_origins (trace, self->tracks);
  return self->tracks != NULL;
}

static void
print_sources (const Request *self, GString *output)
{
  for (guint i = 0; i < self->sources->len; i++)
    {
      const ThrFlameOrigin *source = g_ptr_array_index (self->sources, i);

      g_string_append_printf (output, "%-15s %s\n", source->name, source->label);
    }
}

static gboolean
refuse_source (const Request *self, const char *path, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);

  if (self->sources->len == 0)
    {
      g_set_error_literal (error, THR_ERROR, THR_ERROR_UNSUPPORTED,
                           _ ("It has no samples, stack events, function calls or marker slices"));
      thr_error_name_file (error, path);
      return FALSE;
    }

  for (guint i = 0; i < self->sources->len; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "",
                            ((const ThrFlameOrigin *) g_ptr_array_index (self->sources, i))->name);
  return thr_fail (error, THR_ERROR_USAGE, _ ("There is no source “%s”. This trace has: %s"),
                   self->source_name, names->str);
}

static ThrCallTree *
build_tree (const Request *self, ThrInvocation *invocation, const ThrFlameOrigin *source, GError **error)
{
  ThrFlameQuery query = {
    invocation->trace, source, self->tracks, invocation->filter, G_MININT64, G_MAXINT64
  };
  g_autoptr (ThrFlameProfile) profile = thr_flame_profile_new (&query, NULL, error);

  if (profile == NULL)
    return NULL;

  if (source->kind == THR_FLAME_FOLDED && invocation->filter->n_rules > 0)
    thr_cli_warn (_ ("Folded stacks have no tasks, CPUs or times, so filters leave them as they are"));
  else if (thr_weight_is_zero (thr_call_tree_get_total (profile->tree)))
    thr_cli_warn (_ ("No stack has any weight, so the result is empty"));
  return self->reverse ? thr_call_tree_reverse (profile->tree, NULL, error)
                       : thr_call_tree_ref (profile->tree);
}

static gboolean
write_svg (const Request *self,
           const ThrFlameOrigin *source,
           const ThrCallTree *tree,
           const ThrFlameMatches *matches,
           GOutputStream *stream,
           GError **error)
{
  ThrFlameScene scene = { .tree = tree,
                          .matches = matches,
                          .is_time = source->is_time,
                          .is_icicle = self->icicle,
                          .is_heaviest_first = self->heaviest_first,
                          .is_reversed = self->reverse };

  return thr_flame_svg_write (&scene, self->title != NULL ? self->title : source->label, self->width, stream,
                              NULL, error);
}

static gboolean
save (const Request *self,
      const ThrInputSet *inputs,
      const ThrFlameOrigin *source,
      const ThrCallTree *tree,
      const ThrFlameMatches *matches,
      GError **error)
{
  g_autoptr (ThrOutputFile) file =
      thr_output_file_open (self->output != NULL ? self->output : "-", inputs, error);
  GOutputStream *stream;

  if (file == NULL)
    return FALSE;

  stream = thr_output_file_get_stream (file);
  if (wants_svg (self) ? write_svg (self, source, tree, matches, stream, error)
                       : thr_folded_write (tree, stream, NULL, error))
    return thr_output_file_commit (file, error);

  thr_output_file_name_error (file, error);
  return FALSE;
}

static gboolean
save_functions (const Request *self,
                ThrInvocation *invocation,
                const ThrFlameOrigin *source,
                const ThrCallTree *tree,
                GError **error)
{
  g_autoptr (GArray) functions = thr_flame_list_functions (tree);
  g_autoptr (ThrTable) table =
      thr_flame_tabulate_functions (functions, tree, source, invocation->trace->time_unit, NULL, error);

  return table != NULL
         && thr_table_save (table, NULL, self->table_format, self->output != NULL ? self->output : "-",
                            invocation->inputs, NULL, error);
}

static gboolean
write_result (const Request *self, ThrInvocation *invocation, GError **error)
{
  const ThrFlameOrigin *source = thr_flame_find_origin (self->sources, self->source_name);
  g_autoptr (ThrCallTree) tree = NULL;
  g_autoptr (ThrFlameMatches) matches = NULL;

  if (source == NULL)
    return refuse_source (self, invocation->arguments[1], error);

  tree = build_tree (self, invocation, source, error);
  if (tree == NULL
      || (self->search != NULL
          && (matches = thr_flame_matches_new (tree, self->search, NULL, error)) == NULL))
    return FALSE;
  if (self->wants_functions)
    return save_functions (self, invocation, source, tree, error);
  return save (self, invocation->inputs, source, tree, matches, error);
}

static ThrExitStatus
check_options (Request *self)
{
  self->wants_functions = self->format != NULL && thr_table_format_parse (self->format, &self->table_format);
  if (self->format != NULL && !wants_svg (self) && !self->wants_functions
      && !g_str_equal (self->format, "folded"))
    return thr_cli_fail_usage (_ ("--format takes folded, svg, text, csv or json, not “%s”"), self->format);
  if (self->wants_functions && self->reverse)
    return thr_cli_fail_usage (_ ("--reverse needs --format folded or svg"));
  if (self->width < MIN_WIDTH || self->width > MAX_WIDTH)
    return thr_cli_fail_usage (_ ("--width takes a number from %d to %d"), MIN_WIDTH, MAX_WIDTH);
  if (!wants_svg (self)
      && (self->icicle || self->heaviest_first || self->search != NULL || self->title != NULL))
    return thr_cli_fail_usage (_ ("--icicle, --heaviest-first, --search and --title need --format svg"));
  return THR_EXIT_DONE;
}

ThrExitStatus
thr_flame_command (ThrInvocation *invocation)
{
  g_auto (Request) request = { .width = THR_FLAME_SVG_WIDTH };
  const GOptionEntry entries[] = {
    { "format", 0, 0, G_OPTION_ARG_FILENAME, &request.format,
      N_ ("folded (the default) or svg; or text, csv or json for a table of functions"), N_ ("NAME") },
    { "source", 0, 0, G_OPTION_ARG_FILENAME, &request.source_name, N_ ("Which stacks to use"), N_ ("NAME") },
    { "list-sources", 0, 0, G_OPTION_ARG_NONE, &request.list_sources,
      N_ ("Print the names that --source takes") },
    { "reverse", 0, 0, G_OPTION_ARG_NONE, &request.reverse,
      N_ ("Start from the leaves, to see their callers") },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &request.output,
      N_ ("Write to a file; SVG if it ends in .svg"), N_ ("FILE") },
    { "icicle", 0, 0, G_OPTION_ARG_NONE, &request.icicle, N_ ("Draw the root at the top") },
    { "heaviest-first", 0, 0, G_OPTION_ARG_NONE, &request.heaviest_first,
      N_ ("Order frames by weight, and not by name") },
    { "search", 0, 0, G_OPTION_ARG_FILENAME, &request.search,
      N_ ("Mark the frames that contain this, or match /REGEX/"), N_ ("TEXT") },
    { "title", 0, 0, G_OPTION_ARG_FILENAME, &request.title, N_ ("The picture's heading"), N_ ("TEXT") },
    { "width", 0, 0, G_OPTION_ARG_INT, &request.width, N_ ("The picture's width"), N_ ("PIXELS") },
    G_OPTION_ENTRY_NULL,
  };
  ThrExitStatus status = thr_invocation_parse (invocation, entries, THR_TAKES_FILES | THR_TAKES_FILTERS);
  g_autoptr (GError) error = NULL;

  if (status == THR_EXIT_DONE)
    status = check_options (&request);
  if (status == THR_EXIT_DONE)
    status = thr_invocation_load (invocation);
  if (status != THR_EXIT_DONE)
    return status;

  if (!list_sources (&request, invocation->trace, &error))
    return thr_cli_fail (error);
  if (request.list_sources)
    print_sources (&request, invocation->output);
  else if (!write_result (&request, invocation, &error))
    return thr_cli_fail (error);
  return THR_EXIT_DONE;
}
