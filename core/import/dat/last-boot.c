/* Rewrites the tables of symbols and strings as text, so that nothing that reads them, or saves
 * them in a part, needs to know of the reboot. */

#include "core/import/dat/last-boot.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/import/dat/scanner.h"

#define TABLE_SIZE_WIDTH 4
#define NAMES_SIZE_WIDTH 8
#define MAX_MODULES 4096
#define MAX_LINES (1u << 22)

/* Of a table that is rewritten, since a string's room doubles. */
#define MAX_GROWTH 2

/* Several times the largest kernel. */
#define MAX_KERNEL_SIZE (256u << 20)

/* The address of something's code in each boot; 0 if it is unknown. */
typedef struct
{
  guint64 then, now;
} Move;

typedef struct
{
  Move kernel;
  GHashTable *modules; /* a Move for each name in brackets */
} Moves;

/* Removes a word in hex from the start of @line, with the space or tab after it. 0 if there is none. */
static guint64
take_address (ThrText *line)
{
  gsize length = thr_text_has_prefix (*line, THR_TEXT ("0x")) ? 2 : 0;
  guint64 address = 0;

  for (; length < line->length && g_ascii_isxdigit (line->data[length]); length++)
    address = address << 4 | g_ascii_xdigit_value (line->data[length]);
  if (length < line->length && !g_ascii_isspace (line->data[length]))
    return 0;

  *line = thr_text_skip (*line, length + 1);
  return address;
}

/* Linux 6.12 to 6.14 say only how far the kernel has moved since, and 0 once the buffer is reused. */
static gint64
parse_delta (ThrText info)
{
  ThrText value = thr_text_split (&info, '\n');
  gint64 delta;

  if (thr_text_equal (thr_text_split (&value, ':'), THR_TEXT ("text delta"))
      && thr_text_to_signed (thr_text_trim (value), &delta))
    return delta;
  return 0;
}

void
thr_dat_mark_last_boot (ThrDatLayout *layout)
{
  for (guint i = 0; i < layout->options->len; i++)
    {
      const ThrDatOption *option = &g_array_index (layout->options, ThrDatOption, i);
      ThrText info = thr_dat_option_get_text (option), rest;
      ThrDatBuffer *buffer;

      if (option->id != THR_DAT_ID_LAST_BOOT)
        continue;

      buffer = thr_dat_layout_find_buffer (layout, thr_text_split (&info, ':'));
      rest = info;
      if (buffer != NULL && (take_address (&rest) != 0 || parse_delta (info) != 0))
        buffer->last_boot = info;
    }
}

static gboolean
is_of_boot (const ThrDatBuffer *buffer, gboolean is_last_boot)
{
  return (buffer->last_boot.length > 0) == is_last_boot;
}

/* The first buffer with events of that boot, or NULL. */
static const ThrDatBuffer *
find_boot (const ThrDatLayout *layout, gboolean is_last_boot)
{
  for (guint i = 0; i < layout->buffers->len; i++)
    {
      const ThrDatBuffer *buffer = g_ptr_array_index (layout->buffers, i);

      if (buffer->cpus->len > 0 && is_of_boot (buffer, is_last_boot))
        return buffer;
    }
  return NULL;
}

gboolean
thr_dat_has_two_boots (const ThrDatLayout *layout)
{
  return find_boot (layout, TRUE) != NULL && find_boot (layout, FALSE) != NULL;
}

void
thr_dat_keep_one_boot (ThrDatLayout *layout, gboolean is_last_boot)
{
  for (guint i = 0; i < layout->buffers->len; i++)
    {
      const ThrDatBuffer *buffer = g_ptr_array_index (layout->buffers, i);

      if (!is_of_boot (buffer, is_last_boot))
        {
          layout->n_cpus -= buffer->cpus->len;
          g_array_set_size (buffer->cpus, 0);
        }
    }
}

/* Empty if @section is NULL. */
static ThrText
get_text (GBytes *section, gsize start)
{
  if (section == NULL)
    return THR_TEXT ("");
  return thr_text_skip ((ThrText){ g_bytes_get_data (section, NULL), g_bytes_get_size (section) }, start);
}

static guint64
find_kernel_now (const ThrDatLayout *layout)
{
  g_autoptr (GBytes) section =
      thr_dat_layout_read_section (layout, &layout->sections[THR_DAT_ID_SYMBOLS], NULL);

  for (ThrText lines = get_text (section, TABLE_SIZE_WIDTH); lines.length > 0;)
    {
      ThrText line = thr_text_split (&lines, '\n');
      guint64 address = take_address (&line);

      if (thr_text_equal (thr_text_skip (line, strlen ("T ")), THR_TEXT ("_text")))
        return address;
    }
  return 0;
}

static char *
make_key (ThrText module)
{
  return g_strdup_printf ("[%.*s]", (int) MIN (module.length, THR_DAT_MAX_NAME_SIZE), module.data);
}

/* From /proc/modules: "NAME SIZE USES USERS STATE 0xADDRESS", perhaps followed by taints. */
static void
find_modules_now (Moves *self, const ThrDatLayout *layout)
{
  g_autoptr (GBytes) section =
      thr_dat_layout_read_section (layout, &layout->sections[THR_DAT_ID_MODULES], NULL);
  ThrText lines = get_text (section, 0);

  for (guint i = 0; i < MAX_MODULES && lines.length > 0; i++)
    {
      ThrText line = thr_text_split (&lines, '\n');
      g_autofree char *key = make_key (thr_text_split (&line, ' '));
      Move *move = g_hash_table_lookup (self->modules, key);

      for (guint column = 0; column < 4; column++)
        thr_text_split (&line, ' ');
      if (move != NULL)
        move->now = take_address (&line);
    }
}

/* @info is lines of "ADDRESS NAME", of which the kernel's is the first. */
static void
find_moves (Moves *self, const ThrDatLayout *layout, ThrText info)
{
  gint64 delta = parse_delta (info);
  ThrText line = thr_text_split (&info, '\n');

  self->kernel.now = find_kernel_now (layout);
  self->kernel.then = delta != 0 ? self->kernel.now - (guint64) delta : take_address (&line);

  for (guint i = 0; i < MAX_MODULES && info.length > 0; i++)
    {
      Move move = { 0 };

      line = thr_text_split (&info, '\n');
      move.then = take_address (&line);
      if (move.then != 0)
        g_hash_table_insert (self->modules, make_key (line), g_memdup2 (&move, sizeof move));
    }
  find_modules_now (self, layout);
}

/* How the line "@address @rest" of a table moved, or NULL if that is unknown. */
static const Move *
find_move (const Moves *self, ThrDatId id, guint64 address, ThrText rest)
{
  ThrText module = rest;
  g_autofree char *key = NULL;

  thr_text_split (&module, '\t');
  if (id != THR_DAT_ID_SYMBOLS || module.length == 0)
    return address - self->kernel.now < MAX_KERNEL_SIZE ? &self->kernel : NULL;

  /* A module's data is not placed together with its code. */
  key = g_strndup (module.data, module.length);
  return strchr ("tTwW", rest.data[0]) != NULL ? g_hash_table_lookup (self->modules, key) : NULL;
}

/* A module that is no longer loaded has no symbols, and must not pass for the one before it. */
static void
append_if_gone (gpointer name, gpointer data, gpointer table)
{
  const Move *move = data;

  if (move->now == 0)
    g_string_append_printf (table, "%" G_GINT64_MODIFIER "x t %s\n", move->then, (const char *) name);
}

static void
append_moved_lines (GString *table, const Moves *moves, ThrDatId id, ThrText lines)
{
  for (guint i = 0; i < MAX_LINES && lines.length > 0; i++)
    {
      ThrText line = thr_text_split (&lines, '\n');
      guint64 address = take_address (&line);
      const Move *move = find_move (moves, id, address, line);

      if (move == NULL || move->now == 0)
        continue;

      g_string_append_printf (table, "%s%" G_GINT64_MODIFIER "x ", id == THR_DAT_ID_SYMBOLS ? "" : "0x",
                              address - move->now + move->then);
      thr_string_append (table, line);
      g_string_append_c (table, '\n');
    }
}

static GBytes *
move_table (const ThrDatLayout *layout, ThrDatId id, ThrText info, GError **error)
{
  g_autoptr (GHashTable) modules = g_hash_table_new_full (thr_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GBytes) section = NULL;
  Moves moves = { .modules = modules };
  GString *table;
  guint32 size;

  find_moves (&moves, layout, info);
  section = thr_dat_layout_read_section (layout, &layout->sections[id], error);
  if (section == NULL || !thr_memory_check (MAX_GROWTH * (guint64) g_bytes_get_size (section), error))
    return NULL;

  table = g_string_set_size (g_string_new (NULL), TABLE_SIZE_WIDTH);
  append_moved_lines (table, &moves, id, get_text (section, TABLE_SIZE_WIDTH));
  if (id == THR_DAT_ID_SYMBOLS)
    g_hash_table_foreach (modules, append_if_gone, table);

  size = table->len - TABLE_SIZE_WIDTH;
  size = layout->big_endian ? GUINT32_TO_BE (size) : GUINT32_TO_LE (size);
  memcpy (table->str, &size, sizeof size);
  return g_string_free_to_bytes (table);
}

GBytes *
thr_dat_read_section_for_boot (const ThrDatLayout *layout, ThrDatId id, GError **error)
{
  const ThrDatBuffer *last_boot = find_boot (layout, TRUE);

  if (last_boot != NULL && (id == THR_DAT_ID_SYMBOLS || id == THR_DAT_ID_PRINTK_FORMATS))
    return move_table (layout, id, last_boot->last_boot, error);
  if (last_boot != NULL && id == THR_DAT_ID_COMMAND_LINES)
    return g_bytes_new_take (g_malloc0 (NAMES_SIZE_WIDTH), NAMES_SIZE_WIDTH);
  return thr_dat_layout_read_section (layout, &layout->sections[id], error);
}
