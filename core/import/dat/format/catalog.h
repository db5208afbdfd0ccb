/* What a trace.dat says about its kernel: event formats, symbols, trace_printk formats and
 * BTF. All of it is untrusted, and is parsed only when first needed.
 *
 * Fill it from one thread. Everything after that may be called from any. */

#pragma once

#include "core/import/dat/format/kernel.h"
#include "core/model/record.h"

/* The context in which an event was logged, from the header that every record has. */

/* The ThrSourceClass functions of the same names. They need no format. */
void thr_dat_append_flags (const ThrRecord *record, GString *string);
ThrContext thr_dat_get_context (const ThrRecord *record);

typedef struct _ThrDatCatalog ThrDatCatalog;

/* @long_size is the kernel's: 4 or 8. */
ThrDatCatalog *thr_dat_catalog_new (gboolean big_endian, guint long_size);
void thr_dat_catalog_free (ThrDatCatalog *self);

/* These copy the text. Returns FALSE for a format that has no name or id. Of two
 * formats with one id, the first stays. */
gboolean thr_dat_catalog_add_format (ThrDatCatalog *self, const char *system, ThrText format);
void thr_dat_catalog_set_printk_formats (ThrDatCatalog *self, ThrText formats);
void thr_dat_catalog_set_symbols (ThrDatCatalog *self, ThrText symbols);

/* @read is called at most once, from any thread, when an event first needs BTF. */
void thr_dat_catalog_set_btf_reader (ThrDatCatalog *self, ThrDatReadFunc read, gconstpointer data);

/* The text that was added for @kernel_id, or an empty one. It lasts as long as the catalog. */
ThrText thr_dat_catalog_get_format (ThrDatCatalog *self, guint kernel_id);

/* A new type for the events whose common_type is @kernel_id, with its `importer_data`
 * set, or NULL if the file has no such format. */
ThrEventType *thr_dat_catalog_create_type (ThrDatCatalog *self, guint kernel_id);

/* Copies the letters that sched_switch's own format gives to the bits of prev_state.
 * Leaves @letters alone if there is no such format. */
void thr_dat_catalog_get_state_letters (ThrDatCatalog *self, char letters[33]);

/* The ThrSourceClass functions of the same names, for records of the types above. */
void thr_dat_catalog_append_info (ThrDatCatalog *self, const ThrRecord *record, GString *string);
gboolean thr_dat_catalog_is_marker (ThrDatCatalog *self, const ThrRecord *record);
const char *thr_dat_catalog_find_symbol (ThrDatCatalog *self, guint64 address);
void thr_dat_catalog_foreach_frame (ThrDatCatalog *self,
                                    const ThrRecord *record,
                                    ThrFrameFunc func,
                                    gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ThrDatCatalog, thr_dat_catalog_free)
