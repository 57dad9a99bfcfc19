/* Random maps and forks, against a table of what each address holds. */

#include "formats/readers/common/fd-address-space.h"
#include "support/fd-test.h"

#define N_ADDRESSES 200
#define N_PROCESSES 5
#define N_STEPS 2000

typedef struct {
  FdAddressSpace *space;
  gpointer files[N_ADDRESSES];
  guint64 offsets[N_ADDRESSES];
} Process;

static void
add_map (Process *process, GRand *dice, gpointer file)
{
  guint64 start = g_rand_int (dice) % N_ADDRESSES;
  guint64 length = g_rand_int (dice) % (g_rand_boolean (dice) ? 4 : 60);
  FdMap map = { start, MIN (start + length, N_ADDRESSES), g_rand_int (dice), .file = file };

  fd_address_space_add (process->space, &map);
  for (guint64 address = map.start; address < map.end; address++) {
    process->files[address] = file;
    process->offsets[address] = map.offset + address - map.start;
  }
}

static void
check (const Process *process)
{
  for (guint64 address = 0; address < N_ADDRESSES; address++) {
    const FdMap *map = fd_address_space_find (process->space, address);

    g_assert_true ((map ? map->file : NULL) == process->files[address]);
    if (map)
      g_assert_cmpuint (map->offset + address - map->start, ==, process->offsets[address]);
  }
}

static void
test_agrees_with_a_table (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);
  Process processes[N_PROCESSES];

  for (guint i = 0; i < N_PROCESSES; i++)
    processes[i] = (Process){ .space = fd_address_space_new () };

  for (guint step = 1; step <= N_STEPS; step++) {
    Process *process = &processes[g_rand_int (dice) % N_PROCESSES];

    if (step % 7 == 0) {
      g_autoptr (FdAddressSpace) old = process->space;

      *process = processes[g_rand_int (dice) % N_PROCESSES];
      process->space = fd_address_space_fork (process->space);
    } else {
      add_map (process, dice, GUINT_TO_POINTER (step));
    }
    for (guint i = 0; i < N_PROCESSES; i++)
      check (&processes[i]);
  }

  for (guint i = 0; i < N_PROCESSES; i++)
    fd_address_space_free (processes[i].space);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/address-space/agrees-with-a-table", test_agrees_with_a_table);
  return g_test_run ();
}
