/* Fits the names of bookmarks into the room between them. */

#include "ui/graph/bookmark-flags.h"

#include "ui/graph/shapes.h"

#include <math.h>

#define TOP 3
#define HEIGHT 17
#define PADDING 5
#define MIN_WIDTH 5
#define MAX_WIDTH 150
#define MIN_LABEL_WIDTH 16

static void
flag_clear (gpointer flag)
{
  g_clear_object (&((ThrBookmarkFlag *) flag)->label);
}

static void
add_label (ThrBookmarkFlag *flag, double room, PangoContext *context)
{
  int text_room = (int) MIN (room, MAX_WIDTH) - 2 * PADDING;
  int width;

  if (text_room < MIN_LABEL_WIDTH)
    return;

  flag->label = thr_text_layout_new (context, flag->bookmark->name, THR_TEXT_SMALL);
  pango_layout_set_width (flag->label, text_room * PANGO_SCALE);
  pango_layout_get_pixel_size (flag->label, &width, NULL);
  flag->box.width = width + 2 * PADDING;
}

GArray *
thr_bookmark_flags_place (ThrBookmarks *bookmarks, const ThrTimeAxis *axis, PangoContext *context)
{
  GArray *flags = g_array_new (FALSE, FALSE, sizeof (ThrBookmarkFlag));
  guint end = thr_bookmarks_count_before (bookmarks, axis->to + 1);
  double edge = axis->left + axis->width + THR_SCROLLBAR_WIDTH;
  double taken = -G_MAXDOUBLE;

  g_array_set_clear_func (flags, flag_clear);
  for (guint i = thr_bookmarks_count_before (bookmarks, axis->from); i < end; i++)
    {
      const ThrBookmark *bookmark = thr_bookmarks_get (bookmarks, i);
      ThrBookmarkFlag flag = {
        bookmark, NULL, { floor (thr_time_axis_get_x (axis, bookmark->time)), TOP, MIN_WIDTH, HEIGHT }
      };

      if (flag.box.x > taken)
        {
          g_array_append_val (flags, flag);
          taken = flag.box.x + MIN_WIDTH;
        }
    }

  for (guint i = flags->len; i-- > 0;)
    {
      ThrBookmarkFlag *flag = &g_array_index (flags, ThrBookmarkFlag, i);

      add_label (flag, edge - flag->box.x - 1, context);
      edge = flag->box.x;
    }
  return flags;
}

void
thr_bookmark_flags_draw (const GArray *flags, GtkSnapshot *snapshot, double bottom)
{
  ThrColour ground = thr_palette_get ()->bookmark;

  for (guint i = 0; i < flags->len; i++)
    {
      const ThrBookmarkFlag *flag = &g_array_index (flags, ThrBookmarkFlag, i);
      int height;

      thr_snapshot_fill (snapshot, (ThrBox){ flag->box.x, TOP, 2, bottom - TOP }, ground);
      thr_snapshot_fill_rounded (snapshot, flag->box, 2, ground);
      if (flag->label == NULL)
        continue;

      pango_layout_get_pixel_size (flag->label, NULL, &height);
      thr_snapshot_layout (snapshot, flag->label, flag->box.x + PADDING, TOP + (HEIGHT - height) / 2.0,
                           THR_COLOUR_WHITE);
    }
}

const ThrBookmark *
thr_bookmark_flags_find (const GArray *flags, double left, double right)
{
  for (guint i = 0; i < flags->len; i++)
    {
      const ThrBookmarkFlag *flag = &g_array_index (flags, ThrBookmarkFlag, i);

      if (left <= flag->box.x + flag->box.width && right >= flag->box.x)
        return flag->bookmark;
    }
  return NULL;
}
