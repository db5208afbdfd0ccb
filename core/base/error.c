#include "core/base/error.h"

GQuark
thr_error_quark (void)
{
  return g_quark_from_static_string ("thr-error");
}
