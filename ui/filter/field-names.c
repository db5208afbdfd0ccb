/* Reads the keys of a trace's markers away from the main thread. */

#include "ui/filter/field-names.h"

#include "ui/widget-task.h"

#define DOCUMENT_KEY "thr-field-names"

struct _ThrFieldNames
{
  GObject parent_instance;

  ThrTrace *trace;
  GCancellable *cancellable; /* set once the work has begun */
  ThrFieldCatalog *catalog;
};

static guint ready_signal;

G_DEFINE_FINAL_TYPE (ThrFieldNames, thr_field_names, G_TYPE_OBJECT)

static void
thr_field_names_finalize (GObject *object)
{
  ThrFieldNames *self = THR_FIELD_NAMES (object);

  g_clear_pointer (&self->catalog, thr_field_catalog_free);
  g_clear_object (&self->cancellable);
  thr_trace_unref (self->trace);

  G_OBJECT_CLASS (thr_field_names_parent_class)->finalize (object);
}

static void
thr_field_names_class_init (ThrFieldNamesClass *class)
{
  G_OBJECT_CLASS (class)->finalize = thr_field_names_finalize;
  ready_signal = g_signal_new ("ready", G_TYPE_FROM_CLASS (class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 0);
}

static void
thr_field_names_init (ThrFieldNames *self)
{
}

static void
abandon (gpointer data)
{
  ThrFieldNames *self = data;

  g_cancellable_cancel (self->cancellable);
  g_object_unref (self);
}

ThrFieldNames *
thr_field_names_for_document (ThrDocument *document)
{
  ThrFieldNames *self = g_object_get_data (G_OBJECT (document), DOCUMENT_KEY);

  if (self == NULL)
    {
      self = g_object_new (THR_TYPE_FIELD_NAMES, NULL);
      self->trace = thr_trace_ref (thr_document_get_trace (document));
      g_object_set_data_full (G_OBJECT (document), DOCUMENT_KEY, self, abandon);
    }
  return self;
}

static void
make_catalog (GTask *task, gpointer source, gpointer trace, GCancellable *cancellable)
{
  g_task_return_pointer (task, thr_field_catalog_new (trace, NULL, cancellable, NULL),
                         (GDestroyNotify) thr_field_catalog_free);
}

static void
on_catalog_made (GObject *source, GAsyncResult *result, gpointer data)
{
  ThrFieldNames *self = THR_FIELD_NAMES (source);

  self->catalog = g_task_propagate_pointer (G_TASK (result), NULL);
  if (self->catalog != NULL)
    g_signal_emit (self, ready_signal, 0);
}

const ThrFieldCatalog *
thr_field_names_get_catalog (ThrFieldNames *self)
{
  if (self->cancellable == NULL)
    {
      g_autoptr (GTask) task = NULL;

      self->cancellable = g_cancellable_new ();
      task = thr_widget_task_new (self, self->cancellable, on_catalog_made);
      g_task_set_task_data (task, thr_trace_ref (self->trace), (GDestroyNotify) thr_trace_unref);
      g_task_set_check_cancellable (task, FALSE);
      g_task_run_in_thread (task, make_catalog);
    }
  return self->catalog;
}
