/* Layout, colours and SVG. */

#include "core/analysis/flame/layout.h"
#include "core/analysis/flame/profile.h"
#include "core/export/flame.h"
#include "tests/core/flame/support.h"

#include <pthread.h>

#define DEPTH 100000
#define SMALL_C_STACK ((gsize) 512 << 10)

static void
assert_box (const ThrFlameLayout *layout, ThrNodeId node, guint32 row, double x, double width)
{
  const ThrFlameBox *box = thr_flame_layout_find_node (layout, node);

  g_assert_true (box == thr_flame_layout_find (layout, row, x));
  g_assert_cmpfloat (box->x, ==, x);
  g_assert_cmpfloat (box->width, ==, width);
}

static void
test_places (void)
{
  g_autoptr (ThrCallTree) tree = load_tree ("m;z;y 4\nm;z;x 1\nm;a 2\nm 3\n");
  g_autoptr (ThrFlameLayout) whole =
      thr_flame_layout_new (&(ThrFlameScene){ tree, .focus = THR_NODE_ROOT }, 100, 1);
  g_autoptr (ThrFlameLayout) zoomed =
      thr_flame_layout_new (&(ThrFlameScene){ tree, .focus = find_node (tree, "m/z") }, 100, 1);

  assert_box (whole, find_node (tree, "m/a"), 2, 0, 20);
  assert_box (whole, find_node (tree, "m/z/y"), 3, 30, 40);
  g_assert_null (thr_flame_layout_find (whole, 2, 70));

  assert_box (zoomed, find_node (tree, "m"), 1, 0, 100);
  assert_box (zoomed, find_node (tree, "m/z/y"), 3, 20, 80);
  g_assert_null (thr_flame_layout_find_node (zoomed, find_node (tree, "m/a")));
  g_assert_cmpuint (zoomed->n_rows, ==, 4);
}

static void
test_heaviest_first (void)
{
  g_autoptr (ThrCallTree) tree = load_tree ("m;z;y 4\nm;z;x 1\nm;a 2\nm 3\n");
  g_autoptr (ThrFlameLayout) layout =
      thr_flame_layout_new (&(ThrFlameScene){ tree, .is_heaviest_first = TRUE }, 100, 1);

  assert_box (layout, find_node (tree, "m/z"), 2, 0, 50);
  assert_box (layout, find_node (tree, "m/a"), 2, 50, 20);
  assert_box (layout, find_node (tree, "m/z/x"), 3, 40, 10);
}

static void
assert_label (const char *symbol, const char *expected)
{
  g_autofree char *line = g_strconcat ("main;", symbol, " 1\n", NULL);
  g_autofree char *path = g_strconcat ("main/", symbol, NULL);
  g_autoptr (ThrCallTree) tree = load_tree (line);
  g_autoptr (GString) label = g_string_new (NULL);

  thr_flame_append_label (&(ThrFlameScene){ tree }, find_node (tree, path), label);
  g_assert_cmpstr (label->str, ==, expected);
  assert_folded (tree, line);
}

/* People see the names, and folded stacks keep the symbols. */
static void
test_demangling (void)
{
  g_autoptr (GString) bomb = g_string_new ("_Z1fI1AI1BS1_E");

  assert_label ("_ZN7android6Looper8pollOnceEiPiS1_PPv", "android::Looper::pollOnce");
  assert_label ("_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write");
  assert_label ("_RNvNtCs1234_7mycrate3foo3bar", "mycrate::foo::bar");
  assert_label ("_Z3runv@plt", "run@plt");
  assert_label ("_Zebra", "_Zebra");

  /* Each further argument names the one before it twice. */
  for (const char *earlier = "23456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *earlier != '\0'; earlier++)
    g_string_append_printf (bomb, "S0_IS%c_S%c_E", *earlier, *earlier);
  g_string_append (bomb, "Evv");
  assert_label (bomb->str, bomb->str);
}

/* Wide frames lie among a hundred thousand narrow siblings, and cost no more for it. */
static void
test_visits_only_what_shows (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (ThrCallTree) tree = NULL;
  g_autoptr (ThrFlameLayout) layout = NULL;

  for (guint i = 0; i < 100000; i++)
    g_string_append_printf (text, "main;f%u;leaf %u\n", i, i % 10000 == 5000 ? 100000 : 1);
  tree = load_tree (text->str);
  layout = thr_flame_layout_new (&(ThrFlameScene){ tree, .focus = THR_NODE_ROOT }, 1000, 0.5);

  g_assert_cmpuint (tree->n_nodes, ==, 200002);
  g_assert_cmpuint (layout->boxes->len, ==, 22);
  g_assert_cmpuint (layout->n_visited, ==, 23);
}

static char *
draw (const ThrFlameScene *scene, const char *title)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();

  g_assert_true (thr_flame_svg_write (scene, title, THR_FLAME_SVG_WIDTH, stream, NULL, NULL));
  g_assert_true (g_output_stream_write_all (stream, "", 1, NULL, NULL, NULL));
  g_assert_true (g_output_stream_close (stream, NULL, NULL));
  return g_memory_output_stream_steal_data (G_MEMORY_OUTPUT_STREAM (stream));
}

static void *
use_deep_tree (void *line)
{
  g_autoptr (ThrCallTree) tree = load_tree (line);
  g_autoptr (ThrCallTree) reversed = thr_call_tree_reverse (tree, NULL, NULL);
  g_autoptr (ThrFlameLayout) layout =
      thr_flame_layout_new (&(ThrFlameScene){ reversed, .focus = DEPTH / 2 }, 1000, 1);
  g_autoptr (ThrFlameMatches) matches = thr_flame_matches_new (tree, "f99", NULL, NULL);
  g_autoptr (GArray) functions = thr_flame_list_functions (tree);
  g_autofree char *svg = draw (&(ThrFlameScene){ tree, matches }, "deep");

  g_assert_cmpuint (layout->n_rows, ==, DEPTH + 1);
  g_assert_cmpuint (functions->len, ==, 1000);
  g_assert_cmpfloat (thr_weight_to_double (matches->weight), ==, 7);
  g_assert_cmpuint (thr_call_tree_find_counterpart (tree, tree, DEPTH), ==, DEPTH);
  g_assert_true (g_str_has_suffix (svg, "</svg>\n"));
  assert_folded (tree, line);
  return NULL;
}

/* On a C stack with five bytes for each frame. */
static void
test_deep_stack (void)
{
  g_autoptr (GString) line = g_string_new (NULL);
  pthread_attr_t attributes;
  pthread_t thread;

  for (guint i = 0; i < DEPTH; i++)
    g_string_append_printf (line, "f%u%s", i % 1000, i + 1 < DEPTH ? ";" : " 7\n");

  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, SMALL_C_STACK);
  g_assert_cmpint (pthread_create (&thread, &attributes, use_deep_tree, line->str), ==, 0);
  pthread_join (thread, NULL);
  pthread_attr_destroy (&attributes);
}

static void
check_element (GMarkupParseContext *context,
               const char *name,
               const char **keys,
               const char **values,
               gpointer data,
               GError **error)
{
  g_assert_true (
      g_strv_contains ((const char *[]){ "svg", "style", "rect", "text", "g", "title", NULL }, name));
}

static void
append_text (GMarkupParseContext *context, const char *text, gsize length, gpointer all, GError **error)
{
  g_string_append_len (all, text, (gssize) length);
}

static void
test_symbols_stay_text (void)
{
  static const GMarkupParser parser = { .start_element = check_element, .text = append_text };
  g_autoptr (ThrCallTree) tree =
      load_tree ("</title><script>alert(1)</script>;a&b]]>\"';\x01\xff\xef\xbf\xbe%s 3\n");
  g_autofree char *svg = draw (&(ThrFlameScene){ tree }, "<b>\xff");
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&parser, 0, text, NULL);

  g_assert_true (g_utf8_validate (svg, -1, NULL));
  g_assert_true (g_markup_parse_context_parse (context, svg, -1, NULL)
                 && g_markup_parse_context_end_parse (context, NULL));
  g_assert_nonnull (
      strstr (text->str, "</title><script>alert(1)</script>\nTotal: 3 (100.00%)\nSelf: 0 (0.00%)"));
  g_assert_nonnull (strstr (text->str, "a&b]]>\"'"));
  g_assert_nonnull (strstr (text->str, "\\x01" THR_REPLACEMENT_CHARACTER THR_REPLACEMENT_CHARACTER "%s"));
}

/* Frames of 295 pixels, less the gap, start at 10, 305, 600 and 895, and are 16 high from 54.
 * The root, below them, has shrunk too. */
static void
test_cues (void)
{
  g_autoptr (ThrCallTree) tree = load_tree ("a_[k] 1 2\nb 4 2\nfound 2 2\nz_[k] 3 2\n");
  g_autoptr (ThrCallTree) plain = load_tree ("a 1\n");
  g_autoptr (ThrFlameMatches) matches = thr_flame_matches_new (tree, "found", NULL, NULL);
  g_autofree char *svg = draw (&(ThrFlameScene){ tree, matches }, "");
  g_autofree char *plain_svg = draw (&(ThrFlameScene){ plain }, "");

  g_assert_nonnull (strstr (svg, "<pattern id=\"hatch\""));
  g_assert_true (g_str_has_suffix (
      svg,
      "<path fill=\"url(#hatch)\" fill-opacity=\"0.22\" "
      "d=\"M10.00 71v16h1179.40v-16M305.00 54v16h294.40v-16M895.00 54v16h294.40v-16\"/>\n"
      "<path fill=\"#3d1145\" fill-opacity=\"1.00\" d=\"M600.00 54v2h294.40v-2\"/>\n"
      "<path fill=\"#002050\" fill-opacity=\"0.28\" d=\"M10.00 68v2h294.40v-2M895.00 68v2h294.40v-2\"/>\n"
      "</svg>\n"));
  g_assert_null (strstr (plain_svg, "<path"));
}

/* How much redder than blue it is. */
static int
get_warmth (const ThrCallTree *tree, const char *path)
{
  guint32 colour = thr_flame_get_colour (&(ThrFlameScene){ tree }, find_node (tree, path));

  return (int) (colour >> 16) - (int) (colour & 0xff);
}

static void
test_colours (void)
{
  g_autoptr (ThrCallTree) first = load_tree ("main;read;sys_read_[k] 1\n");
  g_autoptr (ThrCallTree) second = load_tree ("other 5\nread 2\n");
  g_autoptr (ThrCallTree) changed = load_tree ("grown 4 8\nshrunk 8 4\nsame 3 3\n");
  g_autofree char *change =
      thr_flame_format_change (&(ThrFlameScene){ changed }, find_node (changed, "shrunk"));

  g_assert_cmpint (get_warmth (first, "main/read"), ==, get_warmth (second, "read"));
  g_assert_cmpint (get_warmth (first, "main/read"), >, 50);
  g_assert_cmpint (get_warmth (first, "main/read/sys_read_[k]"), <, -50);

  g_assert_cmpint (get_warmth (changed, "grown"), >, 50);
  g_assert_cmpint (get_warmth (changed, "shrunk"), <, -50);
  g_assert_cmpint (ABS (get_warmth (changed, "same")), <, 10);
  g_assert_cmpstr (change, ==, "-50.0%, from 8");
}

static void
test_self_when_reversed (void)
{
  g_autoptr (ThrCallTree) tree = load_tree ("main;copy 3\nmain 1\n");
  g_autoptr (ThrCallTree) reversed = thr_call_tree_reverse (tree, NULL, NULL);
  ThrFlameScene scene = { reversed, .is_reversed = TRUE };

  g_assert_cmpfloat (thr_weight_to_double (thr_flame_get_self_weight (&scene, find_node (reversed, "copy"))),
                     ==, 3);
  g_assert_true (thr_weight_is_zero (thr_flame_get_self_weight (&scene, find_node (reversed, "copy/main"))));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/flame/layout/places", test_places);
  g_test_add_func ("/flame/layout/visits-only-what-shows", test_visits_only_what_shows);
  g_test_add_func ("/flame/deep-stack", test_deep_stack);
  g_test_add_func ("/flame/svg/symbols-stay-text", test_symbols_stay_text);
  g_test_add_func ("/flame/svg/cues", test_cues);
  g_test_add_func ("/flame/colours", test_colours);
  g_test_add_func ("/flame/self-when-reversed", test_self_when_reversed);
  g_test_add_func ("/flame/heaviest-first", test_heaviest_first);
  g_test_add_func ("/flame/demangling", test_demangling);
  return g_test_run ();
}
