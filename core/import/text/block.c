/* Parses lines, and joins those that belong to one event. */

#include "core/import/text/block.h"

#include "core/import/lines/chunks.h"
#include "core/import/lines/lexer.h"

typedef struct
{
  ThrTextBlock *block;
  const ThrTextDialect *dialect;
  gboolean in_event;  /* the last line kept is an event that is not finished */
  gsize first_length; /* of that event's first line */
} Parser;

/* Returns room for a line after those that are kept. */
static ThrTextLine *
reserve_line (ThrTextBlock *self)
{
  if (G_UNLIKELY (self->n_lines == self->capacity))
    {
      self->capacity = MAX (2 * self->capacity, 4);
      self->lines = g_renew (ThrTextLine, self->lines, self->capacity);
    }
  return &self->lines[self->n_lines];
}

static void
store (ThrTextFields *fields, ThrText text)
{
  if (text.length > 0)
    memcpy (fields->storage + fields->storage_used, text.data, text.length);
  fields->storage_used += text.length;
}

/* Makes one `info` of all its lines, without what saving the file may have put between them. */
static void
join_lines (const Parser *self, ThrTextLine *event)
{
  ThrTextFields *fields = &self->block->fields;
  ThrText rest = thr_text_skip (event->text, self->first_length);
  gsize start = fields->storage_used;

  store (fields, event->info);
  while (rest.length > 0)
    {
      ThrText content = thr_text_line_unwrap (thr_lex_line (&rest), self->dialect);

      if (thr_text_trim (content).length > 0)
        {
          store (fields, THR_TEXT ("\n"));
          store (fields, content);
        }
    }

  event->info = (ThrText){ fields->storage + start, fields->storage_used - start };
  if (event->is_open)
    thr_lex_suffix (&event->info, THR_TEXT (" */"));
}

static void
finish_event (Parser *self)
{
  ThrTextFields *fields = &self->block->fields;
  ThrTextLine *event;

  if (!self->in_event)
    return;

  event = &self->block->lines[self->block->n_lines - 1];
  if (event->text.length > self->first_length)
    join_lines (self, event);

  event->first_field = fields->length;
  thr_text_add_event_fields (event, fields);

  /* One too many is kept, to tell that there were. */
  event->n_fields = MIN (fields->length - event->first_field, THR_TEXT_MAX_FIELDS + 1);
  self->in_event = FALSE;
}

static gboolean
continues (const Parser *self, const ThrTextLine *event, ThrText text)
{
  ThrText content;

  if (event->body != THR_BODY_STACK && event->body != THR_BODY_STACK_FIELD)
    return event->body == THR_BODY_MARKER || event->body == THR_BODY_MESSAGE;

  content = thr_text_trim (thr_text_line_unwrap (text, self->dialect));
  if (thr_text_has_prefix (content, THR_TEXT ("=>"))
      || (event->is_open && thr_text_equal (content, THR_TEXT ("*/"))))
    return TRUE;

  /* The fields after a stack have a line of their own. */
  return event->body == THR_BODY_STACK_FIELD && thr_lex_word (&content).length > 0
         && thr_lex_character (&content, '=');
}

/* Returns FALSE if @line has to be kept as a line of its own. */
static gboolean
absorb_stray (Parser *self, const ThrTextLine *line)
{
  ThrTextLine *last;
  gsize length;

  if (self->block->n_lines == 0)
    return FALSE;

  last = &self->block->lines[self->block->n_lines - 1];
  if (last->kind == THR_LINE_STRAY)
    {
      last->count++;
      return TRUE;
    }
  if (!self->in_event || !continues (self, last, line->text))
    return FALSE;

  length = line->text.data + line->text.length - last->text.data;
  if (length <= THR_TEXT_MAX_RECORD)
    last->text.length = length;
  else
    last->is_cut = TRUE;
  return TRUE;
}

static void
add_line (Parser *self, ThrText text)
{
  ThrTextLine *line = reserve_line (self->block);

  thr_text_line_parse (line, (ThrText){ text.data, MIN (text.length, THR_TEXT_MAX_RECORD) }, self->dialect);
  if (line->kind == THR_LINE_BLANK || (line->kind == THR_LINE_STRAY && absorb_stray (self, line)))
    return;

  finish_event (self);
  if (line->kind == THR_LINE_EVENT)
    {
      line->is_cut = text.length > THR_TEXT_MAX_RECORD;
      self->in_event = TRUE;
      self->first_length = line->text.length;
    }
  else if (line->kind == THR_LINE_STRAY || line->kind == THR_LINE_DAMAGED)
    line->count = 1;

  if (line->kind != THR_LINE_COMMENT)
    self->block->n_lines++;
}

void
thr_text_block_parse (ThrTextBlock *self, ThrText text, const ThrTextDialect *dialect)
{
  Parser parser = { .block = self, .dialect = dialect };

  self->text = text;
  self->n_lines = 0;
  thr_text_fields_reset (&self->fields, text.length);
  while (text.length > 0)
    add_line (&parser, thr_lex_line (&text));
  finish_event (&parser);

  /* Only now has the list stopped moving. */
  for (ThrTextLine *line = self->lines; self->fields.length > 0 && line < self->lines + self->n_lines; line++)
    if (line->kind == THR_LINE_EVENT)
      line->fields = self->fields.items + line->first_field;
}

void
thr_text_block_clear (ThrTextBlock *self)
{
  g_free (self->lines);
  thr_text_fields_clear (&self->fields);
}
