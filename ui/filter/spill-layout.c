/* Measures and places the two children. One that is hidden measures nothing. */

#include "ui/filter/spill-layout.h"

typedef struct
{
  int minimum, natural;
} Size;

static Size
measure_child (GtkWidget *child, GtkOrientation orientation)
{
  Size size;

  gtk_widget_measure (child, orientation, -1, &size.minimum, &size.natural, NULL, NULL);
  return size;
}

static gboolean
spills (GtkWidget *widget, int width)
{
  GtkWidget *first = gtk_widget_get_first_child (widget), *second = gtk_widget_get_last_child (widget);

  return width >= 0 && gtk_widget_get_visible (first)
         && measure_child (first, GTK_ORIENTATION_HORIZONTAL).natural
                    + measure_child (second, GTK_ORIENTATION_HORIZONTAL).natural
                > width;
}

static GtkSizeRequestMode
get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
measure (GtkWidget *widget,
         GtkOrientation orientation,
         int for_size,
         int *minimum,
         int *natural,
         int *minimum_baseline,
         int *natural_baseline)
{
  Size first = measure_child (gtk_widget_get_first_child (widget), orientation);
  Size second = measure_child (gtk_widget_get_last_child (widget), orientation);

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      *minimum = MAX (first.minimum, second.minimum);
      *natural = first.natural + second.natural;
      return;
    }

  *minimum = spills (widget, for_size) ? first.natural + second.natural : MAX (first.natural, second.natural);
  *natural = *minimum;
}

static void
allocate (GtkWidget *widget, int width, int height, int baseline)
{
  GtkWidget *first = gtk_widget_get_first_child (widget), *second = gtk_widget_get_last_child (widget);
  GtkAllocation first_box = { 0, 0, width, height }, second_box = first_box;

  if (spills (widget, width))
    {
      first_box.height = second_box.y = measure_child (first, GTK_ORIENTATION_VERTICAL).natural;
      second_box.height -= first_box.height;
    }
  else
    {
      first_box.width = measure_child (first, GTK_ORIENTATION_HORIZONTAL).natural;
      second_box.width -= first_box.width;
      if (gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL)
        first_box.x = second_box.width;
      else
        second_box.x = first_box.width;
    }

  if (gtk_widget_should_layout (first))
    gtk_widget_size_allocate (first, &first_box, -1);
  gtk_widget_size_allocate (second, &second_box, -1);
}

GtkLayoutManager *
thr_spill_layout_new (void)
{
  return gtk_custom_layout_new (get_request_mode, measure, allocate);
}
