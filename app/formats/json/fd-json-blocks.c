/* Cuts JSON into blocks, which other threads tokenize ahead of the reader. */

#include "formats/json/fd-json-blocks.h"

#include "model/fd-limits.h"

#define N_SLOTS 8
#define AHEAD_SIZE ((gsize) 128 << 10)

/* How far past a block's size a cut may look. */
#define LOOKAHEAD 64

/* Threads do not pay for less input than this, and the one that takes the tokens keeps no more busy. */
#define AHEAD_FROM FD_MIB
#define MAX_THREADS 4

typedef struct {
  GString *text;
  guint64 offset;
  guint depth; /* Of the elements that it is guessed to be; 0 if there is no such guess, or it was wrong. */
  gboolean is_pending; /* Another thread has it. */
  FdJsonTokenizer tokenizer;
} Slot;

struct FdJsonBlocks {
  FdInput *input;
  Slot slots[N_SLOTS]; /* A ring. */
  guint64 n_cut, n_taken;

  GThreadPool *pool; /* NULL until it is needed. */
  GMutex lock;       /* Guards `is_pending`. */
  GCond is_done;
};

FdJsonBlocks *
fd_json_blocks_new (FdInput *input)
{
  FdJsonBlocks *self = g_new0 (FdJsonBlocks, 1);

  self->input = input;
  for (guint i = 0; i < N_SLOTS; i++)
    self->slots[i].text = g_string_new (NULL);
  g_mutex_init (&self->lock);
  g_cond_init (&self->is_done);
  return self;
}

void
fd_json_blocks_free (FdJsonBlocks *self)
{
  if (self->pool)
    g_thread_pool_free (self->pool, TRUE, TRUE);
  for (guint i = 0; i < N_SLOTS; i++) {
    g_string_free (self->slots[i].text, TRUE);
    fd_json_tokenizer_clear (&self->slots[i].tokenizer);
  }
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->is_done);
  g_free (self);
}

/* yajl takes nothing after the end of the stand-in array, so the text cannot leave it and enter another. */
static gboolean
tokenize_as_elements (FdJsonTokenizer *tokenizer, FdSpan text, guint depth)
{
  fd_json_tokenizer_start (tokenizer, depth - 1);
  fd_json_tokenizer_read (tokenizer, fd_span ("[{}"));
  fd_json_tokenizer_leave_block (tokenizer);
  return fd_json_tokenizer_read (tokenizer, text) == text.length && tokenizer->has_closed &&
         tokenizer->depth == depth;
}

static void
guess_in_thread (gpointer task, gpointer data)
{
  FdJsonBlocks *self = data;
  Slot *slot = task;

  if (!tokenize_as_elements (&slot->tokenizer, (FdSpan){ slot->text->str, slot->text->len }, slot->depth))
    slot->depth = 0;

  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);
  slot->is_pending = FALSE;
  g_cond_signal (&self->is_done);
}

static void
start_guess (FdJsonBlocks *self, Slot *slot, guint depth)
{
  if (self->pool == NULL)
    self->pool = g_thread_pool_new (guess_in_thread, self, MIN ((int) g_get_num_processors (), MAX_THREADS),
                                    FALSE, NULL);
  slot->depth = depth;
  slot->is_pending = TRUE;
  g_thread_pool_push (self->pool, slot, NULL);
}

static void
wait_for_guess (FdJsonBlocks *self, const Slot *slot)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);

  while (slot->is_pending)
    g_cond_wait (&self->is_done, &self->lock);
}

static gboolean
begins_another_object (FdSpan rest)
{
  return fd_span_has_prefix (rest, ",") && fd_span_has_prefix (fd_span_trim (fd_span_skip (rest, 1)), "{");
}

/* Just after the last brace that seems to end an element, or else at about `size`. */
static gsize
find_cut (FdSpan text, gsize size)
{
  for (const char *brace = text.data + size; (brace = memrchr (text.data, '}', (gsize) (brace - text.data)));)
    if (begins_another_object ((FdSpan){ brace + 1, LOOKAHEAD }))
      return (gsize) (brace + 1 - text.data);

  /* The tokenizer must see all of a word such as "nan". */
  while (size < text.length && (g_ascii_isalpha (text.data[size]) || strchr ("()", text.data[size])))
    size++;
  return size;
}

static Slot *
cut (FdJsonBlocks *self, gsize size)
{
  Slot *slot = &self->slots[self->n_cut++ % N_SLOTS];
  FdSpan text = fd_input_peek (self->input, size + LOOKAHEAD);

  slot->offset = fd_input_get_offset (self->input);
  slot->depth = 0;
  text.length = text.length < size + LOOKAHEAD ? text.length : find_cut (text, size);
  g_string_append_len (g_string_truncate (slot->text, 0), text.data, (gssize) text.length);
  fd_input_consume (self->input, text.length);
  return slot;
}

static void
cut_ahead (FdJsonBlocks *self, guint depth)
{
  while (self->n_cut - self->n_taken < N_SLOTS && fd_input_peek (self->input, 1).length > 0)
    start_guess (self, cut (self, AHEAD_SIZE), depth);
}

FdJsonBlock
fd_json_blocks_next (FdJsonBlocks *self, gsize size, guint depth)
{
  if (depth > 0 && fd_input_get_offset (self->input) > AHEAD_FROM)
    cut_ahead (self, depth);
  if (self->n_cut == self->n_taken)
    cut (self, size);

  const Slot *slot = &self->slots[self->n_taken++ % N_SLOTS];
  wait_for_guess (self, slot);
  return (FdJsonBlock){ { slot->text->str, slot->text->len },
                        slot->offset,
                        depth > 0 && slot->depth == depth ? &slot->tokenizer : NULL };
}
