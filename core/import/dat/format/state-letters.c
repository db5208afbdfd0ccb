/* Prints a switch with each bit of its state set in turn, and reads the letter from the
 * text. That holds however a kernel's format happens to be written. */

#include "core/import/dat/format/state-letters.h"

#define N_BITS 32
#define RECORD_SIZE 512
#define KEY "prev_state="
#define NO_LETTER '?'

static char
read_letter (const char *text)
{
  const char *state = strstr (text, KEY);

  if (state == NULL)
    return NO_LETTER;

  state += strlen (KEY);
  if (g_str_has_prefix (state, "R+"))
    return '+';
  return g_ascii_isalpha (state[0]) && state[0] != 'R' ? state[0] : NO_LETTER;
}

void
thr_state_letters_find (const ThrFormatter *formatter,
                        const ThrEventType *sched_switch,
                        ThrKernel *kernel,
                        char letters[33])
{
  const ThrField *state = thr_event_type_find_field (sched_switch, "prev_state");
  g_autoptr (GString) text = g_string_new (NULL);
  char found[N_BITS];
  gsize n_found = 0;

  if (state == NULL || state->kind != THR_FIELD_INTEGER || state->offset + state->size > RECORD_SIZE)
    return;

  for (guint bit = 0; bit < MIN (N_BITS, 8 * state->size); bit++)
    {
      guint8 data[RECORD_SIZE] = { 0 };
      ThrRecord record = { .type = sched_switch, .data = data, .size = sizeof data };

      data[state->offset + (kernel->big_endian ? state->size - 1 - bit / 8 : bit / 8)] = 1 << bit % 8;
      g_string_truncate (text, 0);
      thr_formatter_append (formatter, kernel, &record, text);

      found[bit] = read_letter (text->str);
      if (found[bit] != NO_LETTER)
        n_found = bit + 1;
    }

  if (n_found > 0)
    {
      memcpy (letters, found, n_found);
      letters[n_found] = '\0';
    }
}
