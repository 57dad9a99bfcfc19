/* Finds the callers of a sample from its registers and a copy of the top of its stack.
 *
 * libdw says how to get the caller's registers at an address, as DWARF expressions. Those are strung together
 * into one short program, a rule, which is kept for that address. Code without such data gets a fixed rule.
 */

#include "formats/readers/perf/fd-unwinder.h"

#include <dwarf.h>
#include <stdatomic.h>

#define N_REGISTERS 33
#define LONGEST_RULE 256
#define DEEPEST_EXPRESSION 8
#define RECENT_BITS 14

/* After each expression comes what to do with its result. These are no atoms of DWARF. */
enum {
  END = 0x100,
  SET_CFA,
  SET_REGISTER,
  LOAD_REGISTER, /* The result is where the register was saved. */
};

typedef struct {
  guint16 atom;
  guint16 column;
  guint64 number;
} Step;

typedef enum {
  BY_STEPS,
  BY_FRAME_POINTER,
  BY_GUESS, /* The same, for a binary that is missing. */
  PYTHON_STUB,
  OUTERMOST,
} Method;

typedef struct {
  const FdPerfImage *image;
  guint64 offset;
  Method method;
  gboolean is_signal; /* The kernel made this frame, and its caller was interrupted rather than calling. */
  guint return_column;
  Step steps[];
} Rule;

/* Registers have DWARF's numbers. */
typedef struct {
  guint sp, fp, pc, link; /* `link` holds the return address after a step. */
  guint64 preserved;      /* A bit for each register that a call must leave as it was. */
  guint64 address_mask;   /* Takes off a pointer's signature. */
  const guint8 *columns;  /* By perf's number; N_REGISTERS for one that is of no use. */
  const Step *frame_pointer, *no_frame;
} Machine;

#define PLUS(register, offset)                                                                               \
  {                                                                                                          \
    DW_OP_bregx, (register), (guint64) (offset)                                                              \
  }
#define FRAME_RECORD(fp, link)                                                                               \
  {                                                                                                          \
    PLUS (fp, 16), { SET_CFA, 0, 0 }, PLUS (fp, 8), { LOAD_REGISTER, (link), 0 }, PLUS (fp, 0),              \
        { LOAD_REGISTER, (fp), 0 },                                                                          \
    {                                                                                                        \
      END, 0, 0                                                                                              \
    }                                                                                                        \
  }
#define X86_FRAME_OF_SIZE(size)                                                                              \
  {                                                                                                          \
    PLUS (7, size), { SET_CFA, 0, 0 }, PLUS (7, (size) -8), { LOAD_REGISTER, 16, 0 }, { END, 0, 0 }          \
  }

static const guint8 x86_columns[N_REGISTERS] = { 0,  3,  2,  1,  4,  5,  6,  7,  16, 33, 33,
                                                 33, 33, 33, 33, 33, 8,  9,  10, 11, 12, 13,
                                                 14, 15, 33, 33, 33, 33, 33, 33, 33, 33, 33 };
static const Step x86_frame_pointer[] = FRAME_RECORD (6, 16);
static const Step x86_no_frame[] = X86_FRAME_OF_SIZE (8);
static const Step x86_python_stub[] = X86_FRAME_OF_SIZE (16);
static const Machine x86_64 = { 7,           6, 16, 16, 0xf0c8, G_MAXUINT64, x86_columns, x86_frame_pointer,
                                x86_no_frame };

static const Step arm_frame_pointer[] = FRAME_RECORD (29, 30);
static const Step arm_no_frame[] = { PLUS (31, 0), { SET_CFA, 0, 0 }, { END, 0, 0 } };
static const Machine aarch64 = {
  31, 29, 32, 30, 0xbff80000, G_MAXUINT64 >> 16, NULL, arm_frame_pointer, arm_no_frame
};

struct FdUnwinder {
  const Machine *machine;
  _Atomic (const Rule *) recent[1U << RECENT_BITS]; /* Read without the lock. */

  GMutex lock; /* Of the rest, and of the images. */
  GPtrArray *rules;
  FdIdMap rules_by_hash;
};

FdUnwinder *
fd_unwinder_new (FdSpan machine)
{
  if (!fd_span_is (machine, "x86_64") && !fd_span_is (machine, "aarch64"))
    return NULL;

  FdUnwinder *self = g_new0 (FdUnwinder, 1);
  self->machine = fd_span_is (machine, "x86_64") ? &x86_64 : &aarch64;
  self->rules = g_ptr_array_new_with_free_func (g_free);
  g_mutex_init (&self->lock);
  return self;
}

void
fd_unwinder_free (FdUnwinder *self)
{
  g_mutex_clear (&self->lock);
  g_ptr_array_unref (self->rules);
  fd_id_map_clear (&self->rules_by_hash);
  g_free (self);
}

/* Making rules */

typedef struct {
  Step steps[LONGEST_RULE + 1];
  guint n;
} Program;

/* One spelling for each kind of operand. */
static Step
translate (const Dwarf_Op *op)
{
  if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
    return (Step){ DW_OP_constu, 0, (guint64) op->atom - DW_OP_lit0 };
  if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
    return (Step){ DW_OP_constu, 0, op->number };
  if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
    return (Step) PLUS ((guint16) (op->atom - DW_OP_breg0), op->number);
  if (op->atom == DW_OP_bregx || op->atom == DW_OP_regx)
    return (Step) PLUS ((guint16) MIN (op->number, N_REGISTERS), op->atom == DW_OP_bregx ? op->number2 : 0);
  return (Step){ op->atom, 0, op->number };
}

static void
add_expression (Program *program, const Dwarf_Op *ops, gsize n_ops, guint16 use, guint column)
{
  if (n_ops == 0 || program->n + n_ops >= LONGEST_RULE)
    return;

  gboolean is_value = ops[n_ops - 1].atom == DW_OP_stack_value || ops[n_ops - 1].atom == DW_OP_regx;
  for (gsize i = 0; i < n_ops; i++)
    if (ops[i].atom != DW_OP_stack_value)
      program->steps[program->n++] = translate (&ops[i]);
  program->steps[program->n++] =
      (Step){ use == LOAD_REGISTER && is_value ? SET_REGISTER : use, (guint16) column, 0 };
}

/* libdw gives no expression for a register that is unchanged, and an empty one for one that is lost. */
static void
compile (const Machine *machine, Dwarf_Frame *frame, Rule *rule, Program *program)
{
  bool is_signal = false;
  int return_column = dwarf_frame_info (frame, NULL, NULL, &is_signal);
  Dwarf_Op room[3];
  Dwarf_Op *ops = NULL;
  gsize n_ops = 0;

  if (return_column < 0 || return_column >= N_REGISTERS || dwarf_frame_cfa (frame, &ops, &n_ops) != 0 ||
      n_ops == 0)
    return;

  *rule = (Rule){ rule->image, rule->offset, BY_STEPS, is_signal, (guint) return_column };
  add_expression (program, ops, n_ops, SET_CFA, 0);
  for (guint column = 0; column <= machine->pc; column++) {
    gboolean is_needed = is_signal || column == rule->return_column || (machine->preserved >> column & 1);

    if (!is_needed || column == machine->sp ||
        dwarf_frame_register (frame, (int) column, room, &ops, &n_ops) != 0)
      continue;
    if (column == rule->return_column && n_ops == 0 && ops != NULL)
      rule->method = OUTERMOST;
    add_expression (program, ops, n_ops, LOAD_REGISTER, column);
  }
}

static Rule *
make_rule (const Machine *machine, FdPerfImage *image, guint64 offset)
{
  FdBinary *binary = fd_perf_image_get_binary (image);
  g_autofree Dwarf_Frame *frame = binary ? fd_binary_find_frame (binary, offset) : NULL;
  Rule rule = { image, offset, binary || fd_perf_image_is_jit (image) ? BY_FRAME_POINTER : BY_GUESS, FALSE,
                machine->link };
  Program program;

  program.n = 0;
  if (frame) {
    compile (machine, frame, &rule, &program);
  } else if (binary && fd_binary_is_in_plt (binary, offset)) {
    rule.method = BY_STEPS;
    for (const Step *step = machine->no_frame; step->atom != END; step++)
      program.steps[program.n++] = *step;
  } else if (machine == &x86_64 && fd_perf_image_is_python (image)) {
    rule.method = PYTHON_STUB;
  }
  program.steps[program.n++] = (Step){ END, 0, 0 };

  Rule *kept = g_malloc (sizeof rule + program.n * sizeof (Step));
  *kept = rule;
  memcpy (kept->steps, program.steps, program.n * sizeof (Step));
  return kept;
}

static inline guint64
mix (guint64 hash, guint64 number)
{
  hash = (hash ^ number) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return hash ^ hash >> 29;
}

/* All compiled code of one process has the same rule. */
static const Rule *
find_rule (FdUnwinder *self, const FdMap *map, guint64 address)
{
  guint64 offset = map->is_jit ? 0 : address - map->start + map->offset;
  guint64 hash = mix (mix (0, (gsize) map->file), offset);
  const Rule *rule = atomic_load_explicit (&self->recent[hash >> (64 - RECENT_BITS)], memory_order_acquire);

  if (rule && rule->image == map->file && rule->offset == offset)
    return rule;

  g_mutex_lock (&self->lock);
  FdId id = fd_id_map_lookup (&self->rules_by_hash, hash);
  if (id == FD_NONE) {
    fd_id_map_insert (&self->rules_by_hash, hash, id = self->rules->len);
    g_ptr_array_add (self->rules, make_rule (self->machine, map->file, offset));
  }
  rule = self->rules->pdata[id];
  g_mutex_unlock (&self->lock);
  atomic_store_explicit (&self->recent[hash >> (64 - RECENT_BITS)], rule, memory_order_release);
  return rule;
}

/* Following rules */

typedef struct {
  const Machine *machine;
  FdAddressSpace *maps;
  FdSpan stack;
  guint64 stack_address;
  guint64 registers[N_REGISTERS + 1];
  gboolean was_interrupted; /* The frame at hand is the innermost, or a signal came to it. */
  gboolean has_lost_sp;     /* An AArch64 frame record may be anywhere in its frame. */
} Walk;

static inline gboolean
load (const Walk *walk, guint64 address, guint64 *value)
{
  guint64 offset = address - walk->stack_address;

  if (offset >= walk->stack.length || walk->stack.length - offset < sizeof *value)
    return FALSE;
  *value = fd_bytes_number (walk->stack, offset, sizeof *value);
  return TRUE;
}

/* Of two operands. Compilers, linkers and OpenSSL's assembly use no others. */
static gboolean
operate (guint atom, guint64 *left, guint64 right)
{
  switch (atom) {
  case DW_OP_plus:
    *left += right;
    return TRUE;
  case DW_OP_minus:
    *left -= right;
    return TRUE;
  case DW_OP_mul:
    *left *= right;
    return TRUE;
  case DW_OP_and:
    *left &= right;
    return TRUE;
  case DW_OP_shl:
    *left <<= right & 63;
    return TRUE;
  case DW_OP_ge:
    *left = (gint64) *left >= (gint64) right;
    return TRUE;
  default:
    return atom == DW_OP_drop;
  }
}

/* Moves `next` to the step after the expression. */
static inline gboolean
evaluate (const Walk *walk, const Step **next, guint64 cfa, guint64 *result)
{
  guint64 values[DEEPEST_EXPRESSION + 2] = { 0 };
  gboolean is_known = TRUE;
  guint n = 0;

  for (const Step *step; (step = *next)->atom < END; ++*next) {
    if (!is_known)
      continue;
    if (step->atom == DW_OP_call_frame_cfa)
      values[++n] = cfa;
    else if (step->atom == DW_OP_plus_uconst)
      values[n] += step->number;
    else if (step->atom == DW_OP_bregx || step->atom == DW_OP_constu)
      values[++n] = step->number + (step->atom == DW_OP_bregx ? walk->registers[step->column] : 0);
    else if (step->atom == DW_OP_deref)
      is_known = load (walk, values[n], &values[n]);
    else if ((is_known = n > 0 && operate (step->atom, &values[n - 1], values[n])))
      n--;
    is_known &= n <= DEEPEST_EXPRESSION;
  }
  *result = values[n];
  return is_known && n > 0;
}

/* Gives the walk the caller's registers, or returns FALSE and leaves it as it was. A register that was saved
 * outside the copy stays as it is: in an epilogue, it has been restored already. */
static gboolean
follow (Walk *walk, const Step *step, guint return_column)
{
  const Machine *machine = walk->machine;
  guint64 values[N_REGISTERS];
  guint64 changed = 0;
  guint64 cfa = 0;

  for (; step->atom != END; step++) {
    guint64 value = 0;
    gboolean is_known =
        evaluate (walk, &step, cfa, &value) && (step->atom != LOAD_REGISTER || load (walk, value, &value));

    if (!is_known && (step->atom == SET_CFA || step->column == return_column))
      return FALSE;
    if (step->atom == SET_CFA) {
      cfa = value;
    } else if (is_known) {
      values[step->column] = value;
      changed |= G_GUINT64_CONSTANT (1) << step->column;
    }
  }

  /* Only a function that has called no other can be without a frame, or have its return address in place. */
  guint64 sp = walk->registers[machine->sp];
  if (cfa < sp || (!walk->was_interrupted && (cfa == sp || !(changed >> return_column & 1))))
    return FALSE;
  for (; changed != 0; changed &= changed - 1)
    walk->registers[__builtin_ctzll (changed)] = values[__builtin_ctzll (changed)];
  walk->registers[machine->sp] = cfa;
  walk->registers[machine->pc] = walk->registers[return_column] & machine->address_mask;
  return TRUE;
}

typedef enum {
  FOUND_CALLER,
  REACHED_ROOT,
  GOT_LOST,
} Outcome;

static Outcome
follow_frame_pointer (Walk *walk, const Rule *rule)
{
  const Machine *machine = walk->machine;
  guint64 fp = walk->registers[machine->fp];

  if (follow (walk, machine->frame_pointer, machine->link)) {
    walk->has_lost_sp = machine == &aarch64;
    return FOUND_CALLER;
  }

  /* glibc has no rule for the system call that makes a thread, and there the frame pointer may be anything.
   */
  guint64 top = 0;
  if (walk->was_interrupted && rule->method == BY_FRAME_POINTER && machine == &x86_64 &&
      load (walk, walk->registers[machine->sp], &top) && fd_address_space_find (walk->maps, top))
    return follow (walk, machine->no_frame, machine->link) ? FOUND_CALLER : GOT_LOST;
  return fp == 0 && rule->method != BY_GUESS ? REACHED_ROOT : GOT_LOST;
}

static Outcome
step_out (Walk *walk, const Rule *rule)
{
  if (rule->method == OUTERMOST)
    return REACHED_ROOT;
  if (rule->method == BY_STEPS && !walk->has_lost_sp)
    return follow (walk, rule->steps, rule->return_column) ? FOUND_CALLER : GOT_LOST;

  /* Up to Python 3.13, a stub moves the stack pointer and leaves the frame pointer alone. */
  if (rule->method == PYTHON_STUB && walk->registers[x86_64.fp] != walk->registers[x86_64.sp])
    return follow (walk, x86_python_stub, x86_64.link) ? FOUND_CALLER : GOT_LOST;
  return follow_frame_pointer (walk, rule);
}

static void
read_registers (Walk *walk, FdSpan values, guint64 recorded)
{
  for (guint i = 0; i < N_REGISTERS; i++)
    if (recorded >> i & 1)
      walk->registers[walk->machine->columns ? walk->machine->columns[i] : i] =
          fd_bytes_take_number (&values, 8);
}

guint
fd_unwinder_unwind (FdUnwinder *self, const FdPerfSample *sample, guint64 recorded, FdAddressSpace *maps,
                    guint64 frames[FD_MOST_FRAMES], gboolean *is_whole)
{
  Walk walk = { self->machine, maps, sample->stack, .was_interrupted = TRUE };
  Outcome outcome = FOUND_CALLER;
  const FdMap *map = NULL;
  guint n = 0;

  read_registers (&walk, sample->registers, recorded);
  walk.stack_address = walk.registers[self->machine->sp];

  /* Every frame but the innermost takes room on the stack, and this ends a circle of forged ones. */
  while (outcome == FOUND_CALLER && n < MIN (sample->stack.length / 8 + 2, FD_MOST_FRAMES)) {
    guint64 pc = walk.registers[self->machine->pc];
    guint64 address = walk.was_interrupted ? pc : pc - 1; /* A call may be a function's last instruction. */

    if (map == NULL || address < map->start || address >= map->end)
      map = fd_address_space_find (maps, address);
    if (map == NULL)
      break;

    const Rule *rule = find_rule (self, map, address);
    frames[n++] = rule->is_signal ? pc : address;
    outcome = sample->abi == PERF_SAMPLE_REGS_ABI_32 ? GOT_LOST : step_out (&walk, rule);
    walk.was_interrupted = rule->is_signal;

    /* Some runtimes start a stack with the return address 0. */
    if (outcome == FOUND_CALLER && rule->method == BY_STEPS && walk.registers[self->machine->pc] == 0)
      outcome = REACHED_ROOT;
  }
  *is_whole = outcome == REACHED_ROOT;
  return n;
}

guint64
fd_unwinder_find_skipped_caller (FdUnwinder *self, const FdPerfSample *sample, guint64 recorded,
                                 FdAddressSpace *maps, guint64 address)
{
  gboolean has_link = self->machine == &aarch64 && (recorded >> aarch64.link & 1);
  const FdMap *map = has_link ? fd_address_space_find (maps, address) : NULL;
  const Rule *rule = map ? find_rule (self, map, address) : NULL;
  Walk walk = { .machine = self->machine };

  if (rule == NULL || rule->method != BY_STEPS)
    return 0;
  for (const Step *step = rule->steps; step->atom != END; step++)
    if (step->atom > SET_CFA && step->column == aarch64.link)
      return 0;
  read_registers (&walk, sample->registers, recorded);
  return MAX (walk.registers[aarch64.link] & aarch64.address_mask, 1) - 1;
}
