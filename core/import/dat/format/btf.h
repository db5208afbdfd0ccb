/* The signatures of a kernel's functions, from its BPF Type Format data. It never changes once it is
 * made, so threads share it. The data is untrusted, and what is damaged in it is unknown. */

#pragma once

#include "core/model/value.h"

typedef struct _ThrBtf ThrBtf;

/* Takes @data, which may be NULL for a kernel of which nothing is known. */
ThrBtf *thr_btf_new (GBytes *data, gboolean big_endian);
void thr_btf_free (ThrBtf *self);

/* Appends "name=value, ..." for a call of @function, which may be NULL. @words is the array of longs
 * that the kernel saved. Without a signature, they are all shown in hex. */
void
thr_btf_append_arguments (const ThrBtf *self, const char *function, const ThrValue *words, GString *string);

/* Whether @function, which may be NULL, is known to return nothing. */
gboolean thr_btf_returns_void (const ThrBtf *self, const char *function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrBtf, thr_btf_free)
