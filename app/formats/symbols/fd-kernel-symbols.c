/* The names of a recorded kernel: from the running one if it is the same, or else from perf's cache. */

#include "formats/symbols/fd-kernel-symbols.h"

#include "formats/input/fd-bytes.h"
#include "formats/symbols/fd-binary.h"
#include "formats/symbols/fd-nm-listing.h"
#include "formats/symbols/fd-range-table.h"

/* The kernel takes a twentieth of a second to print its symbols, so the runs of a trace share one reading. It
 * is not kept for long, because modules come and go. */
#define READING_LASTS G_TIME_SPAN_MINUTE

typedef struct {
  GStringChunk *names;
  GArray *symbols;
  gint64 time;
} Listing;

struct FdKernelSymbols {
  FdKernel kernel;
  char *build_id;
  GThread *reader;  /* NULL once it has been waited for. */
  Listing *listing; /* Or NULL. */
  guint64 shift;    /* From a recorded address to that in the listing. */
};

static Listing *
read_listing (const char *path)
{
  g_autoptr (FdInput) input = path ? fd_input_open (path, NULL, NULL) : NULL;
  Listing *listing = input ? g_atomic_rc_box_new (Listing) : NULL;

  if (listing) {
    listing->names = g_string_chunk_new (1 << 16);
    listing->symbols = fd_nm_listing_read (input, listing->names);
    listing->time = g_get_monotonic_time ();
  }
  return listing;
}

static void
listing_clear (gpointer data)
{
  Listing *listing = data;

  g_array_unref (listing->symbols);
  g_string_chunk_free (listing->names);
}

static void
listing_unref (Listing *listing)
{
  g_atomic_rc_box_release_full (listing, listing_clear);
}

static Listing *
ref_running_listing (void)
{
  static GMutex lock;
  static Listing *listing;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (listing && g_get_monotonic_time () - listing->time > READING_LASTS)
    g_clear_pointer (&listing, listing_unref);
  if (listing == NULL)
    listing = read_listing ("/proc/kallsyms");
  return listing ? g_atomic_rc_box_acquire (listing) : NULL;
}

static gboolean
is_running (const char *build_id)
{
  g_autofree char *notes = NULL;
  gsize length = 0;

  g_file_get_contents ("/sys/kernel/notes", &notes, &length, NULL);
  for (FdSpan rest = { notes, length }; rest.length > 0;) {
    guint64 name_size = fd_bytes_take_number (&rest, 4);
    guint64 size = fd_bytes_take_number (&rest, 4);
    gboolean is_id = fd_bytes_take_number (&rest, 4) == NT_GNU_BUILD_ID && fd_span_has_prefix (rest, "GNU");

    rest = fd_span_skip (rest, (name_size + 3) / 4 * 4);
    if (is_id) {
      g_autofree char *own = fd_bytes_to_hex (fd_bytes_part (rest, 0, size));

      return g_str_equal (own, build_id);
    }
    rest = fd_span_skip (rest, (size + 3) / 4 * 4);
  }
  return FALSE;
}

/* Takes `listing`, which may be NULL. One is of no use without the landmark, or if the kernel hid its
 * addresses, which are then all 0. */
static void
try_listing (FdKernelSymbols *self, Listing *listing)
{
  for (guint i = 0; listing && i < listing->symbols->len; i++) {
    const FdRange *symbol = &g_array_index (listing->symbols, FdRange, i);

    if (symbol->start == 0 || g_strcmp0 (symbol->data, self->kernel.landmark) != 0)
      continue;

    /* Without a build id, only a kernel that has not moved is taken to be the same. */
    self->shift = symbol->start - self->kernel.landmark_address;
    if (*self->build_id || self->shift == 0)
      self->listing = g_steal_pointer (&listing);
  }
  g_clear_pointer (&listing, listing_unref);
}

static gpointer
find_listing (gpointer data)
{
  FdKernelSymbols *self = data;
  g_autofree char *cached = fd_perf_cache_path (self->build_id, "kallsyms");

  if (*self->build_id == '\0' || is_running (self->build_id))
    try_listing (self, ref_running_listing ());
  if (self->listing == NULL)
    try_listing (self, read_listing (cached));
  return NULL;
}

FdKernelSymbols *
fd_kernel_symbols_start (const FdKernel *kernel, const char *build_id)
{
  FdKernelSymbols *self = g_new0 (FdKernelSymbols, 1);

  self->kernel = *kernel;
  self->build_id = g_strdup (build_id);
  if (kernel->landmark_address != 0)
    self->reader = g_thread_new ("fd-kernel", find_listing, self);
  return self;
}

void
fd_kernel_symbols_free (FdKernelSymbols *self)
{
  g_clear_pointer (&self->reader, g_thread_join);
  g_clear_pointer (&self->listing, listing_unref);
  g_free (self->build_id);
  g_free (self);
}

/* Modules do not move along with the kernel, so after another boot their addresses mean nothing. */
const char *
fd_kernel_symbols_find (FdKernelSymbols *self, guint64 address)
{
  gboolean is_in_kernel = address >= self->kernel.start && address < self->kernel.end;

  g_clear_pointer (&self->reader, g_thread_join);
  if (self->listing == NULL || (!is_in_kernel && self->shift != 0))
    return NULL;
  return fd_range_table_find (self->listing->symbols, address + self->shift);
}
