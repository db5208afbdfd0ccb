/* Draws shares of a whole. A swatch is a bar with one share. */

#include "ui/latency/holder-bar.h"

#include "ui/graph/shapes.h"

#include <math.h>

#define BAR_HEIGHT 16
#define SWATCH_SIZE 10

#define THR_TYPE_HOLDER_BAR (thr_holder_bar_get_type ())
G_DECLARE_FINAL_TYPE (ThrHolderBar, thr_holder_bar, THR, HOLDER_BAR, GtkWidget)

typedef struct
{
  ThrHolderKind kind;
  ThrTask task; /* only what its colour needs */
  double end;   /* from 0 to 1 */
} Share;

struct _ThrHolderBar
{
  GtkWidget parent_instance;

  Share shares[THR_MAX_HOLDER_LINES];
  guint n_shares;
};

G_DEFINE_FINAL_TYPE (ThrHolderBar, thr_holder_bar, GTK_TYPE_WIDGET)

static ThrColour
get_colour (const Share *share)
{
  const ThrPalette *palette = thr_palette_get ();
  const ThrColour colours[] = {
    [THR_HOLDER_TASK] = thr_palette_get_task_colour (palette, &share->task),
    [THR_HOLDER_IRQ] = palette->irq,
    [THR_HOLDER_SOFTIRQ] = palette->softirq,
    [THR_HOLDER_IDLE] = palette->idle,
    [THR_HOLDER_UNKNOWN] = palette->tick,
  };

  return colours[share->kind];
}

static void
thr_holder_bar_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  ThrHolderBar *self = THR_HOLDER_BAR (widget);
  double left = 0;

  for (guint i = 0; i < self->n_shares; i++)
    {
      double right = round (self->shares[i].end * gtk_widget_get_width (widget));
      double gap = i + 1 < self->n_shares && right - left > 2 ? 1 : 0;

      if (right > left)
        thr_snapshot_fill_rounded (snapshot,
                                   (ThrBox){ left, 0, right - left - gap, gtk_widget_get_height (widget) }, 2,
                                   get_colour (&self->shares[i]));
      left = right;
    }
}

static void
thr_holder_bar_class_init (ThrHolderBarClass *class)
{
  GTK_WIDGET_CLASS (class)->snapshot = thr_holder_bar_snapshot;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (class), GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
thr_holder_bar_init (ThrHolderBar *self)
{
  thr_palette_follow (GTK_WIDGET (self));
}

static void
add_share (ThrHolderBar *self, const ThrHolder *holder, const ThrTrace *trace, double end)
{
  Share *share = &self->shares[self->n_shares++];

  share->kind = holder != NULL ? holder->kind : THR_HOLDER_UNKNOWN;
  share->task.pid = share->kind == THR_HOLDER_TASK ? trace->tasks[holder->task].pid : 0;
  share->end = end;
}

GtkWidget *
thr_holder_bar_new (const ThrAccount *account)
{
  ThrHolderBar *self = g_object_new (THR_TYPE_HOLDER_BAR, "height-request", BAR_HEIGHT, NULL);
  const GArray *lines = account->sections[THR_SECTION_HOLDERS].lines;
  ThrTime whole = account->explanation->wait.duration;
  ThrTime so_far = 0;

  for (guint i = 0; i < lines->len; i++)
    {
      const ThrHolder *holder = g_array_index (lines, ThrAccountLine, i).holder;

      so_far = holder != NULL ? so_far + holder->duration : whole;
      add_share (self, holder, account->explanation->tracks->trace, (double) so_far / (double) whole);
    }
  return GTK_WIDGET (self);
}

GtkWidget *
thr_holder_swatch_new (const ThrHolder *holder, const ThrTrace *trace)
{
  ThrHolderBar *self = g_object_new (THR_TYPE_HOLDER_BAR, "width-request", SWATCH_SIZE, "height-request",
                                     SWATCH_SIZE, "valign", GTK_ALIGN_CENTER, NULL);

  add_share (self, holder, trace, 1);
  return GTK_WIDGET (self);
}
