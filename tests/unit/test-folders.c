#include "support/fd-test.h"

#include "base/fd-error.h"
#include "formats/fd-load.h"
#include "formats/folders/fd-folder-search.h"

#include <archive.h>
#include <archive_entry.h>

#define PERF_SCRIPT(event) "app 1/1 1.0: 5 " event ":\n\t10 main (/app)\n\n"

/* Names and contents in turn. */
#define FILES(...) ((const char *const[]){ __VA_ARGS__, NULL })

static char *
write_folder (const char *const *files)
{
  for (; *files; files += 2) {
    g_autofree char *name = g_build_filename ("folder", files[0], NULL);

    g_free (fd_test_write (name, files[1], -1));
  }
  return fd_test_scratch ("folder");
}

static char *
write_zip (gboolean gzipped, const char *const *files)
{
  char *path = fd_test_scratch ("misnamed");
  struct archive *zip = archive_write_new ();

  archive_write_set_format_zip (zip);
  if (gzipped)
    archive_write_add_filter_gzip (zip);
  g_assert_cmpint (archive_write_open_filename (zip, path), ==, ARCHIVE_OK);
  for (; *files; files += 2) {
    struct archive_entry *entry = archive_entry_new ();

    archive_entry_set_pathname (entry, files[0]);
    archive_entry_set_mode (entry, AE_IFREG | 0600);
    archive_write_header (zip, entry);
    archive_write_data (zip, files[1], strlen (files[1]));
    archive_entry_free (entry);
  }
  archive_write_free (zip);
  return path;
}

static void
assert_refused (const char *path, FdError code, const char *part)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (fd_load_trace (path, &(FdLoadOptions){ 0 }, &error));
  g_assert_error (error, FD_ERROR, (int) code);
  fd_assert_contains (error->message, path);
  fd_assert_contains (error->message, part);
}

/* Each run is also what its origin gives. */
static void
assert_runs_weigh (const char *path, const char *expected)
{
  g_autoptr (FdTrace) trace = fd_test_load (path);
  g_autoptr (GString) totals = g_string_new (NULL);

  for (guint i = 0; i < trace->runs->len; i++) {
    const FdProfile *run = fd_trace_get_run (trace, i);
    g_autoptr (FdTrace) again = fd_test_load (run->origin);

    g_assert_cmpuint (again->runs->len, ==, 1);
    g_assert_cmpfloat (fd_trace_get_run (again, 0)->metrics[0].total, ==, run->metrics[0].total);
    g_string_append_printf (totals, "%s%g", i > 0 ? " " : "", run->metrics[0].total);
  }
  g_assert_cmpstr (totals->str, ==, expected);
}

static void
test_runs (void)
{
  const char *const *files =
      FILES ("r/run10", "a;b 10\n", "r/run2", "a 2\n", "r/notes.txt", "iterations 5\n", "r/result.json",
             "{\"median\": 3}", "r/.hidden", "a;b 7\n", "r/empty", "");
  g_autofree char *folder = write_folder (files);

  assert_runs_weigh (folder, "2 10");
  for (gboolean gzipped = FALSE; gzipped <= TRUE; gzipped++) {
    g_autofree char *zip = write_zip (gzipped, files);

    assert_runs_weigh (zip, "2 10");
  }
}

static void
test_top_hides_subfolders (void)
{
  g_autofree char *folder = write_folder (FILES ("new", "a;b 1\n", "old/x", "a;b 2\n"));

  assert_runs_weigh (folder, "1");
}

static void
test_different_formats (void)
{
  g_autofree char *zip = write_zip (FALSE, FILES ("a", "a;b 1\n", "b", PERF_SCRIPT ("cycles")));
  g_autoptr (GPtrArray) traces = fd_folder_list_traces (zip, NULL, NULL);
  const FdFolderFile *second = g_ptr_array_index (traces, 1);

  g_autofree char *choices =
      g_strdup_printf ("\n  %s/a (Folded stacks)\n  %s/b (perf script text)", zip, zip);

  assert_refused (zip, FD_ERROR_SEVERAL, choices);
  g_assert_cmpuint (traces->len, ==, 2);
  g_assert_cmpstr (second->format, ==, "perf-script");
  g_assert_cmpuint (second->size, ==, strlen (PERF_SCRIPT ("cycles")));
  assert_runs_weigh (second->path, "5");
}

static void
test_different_metrics (void)
{
  g_autofree char *folder = write_folder (FILES ("a", PERF_SCRIPT ("cycles"), "b", PERF_SCRIPT ("faults")));

  assert_refused (folder, FD_ERROR_SEVERAL, "different metrics");
}

static void
test_sides_are_not_runs (void)
{
  g_autofree char *folder = write_folder (FILES ("monday/x", "a;b 1\n", "friday/x", "a;b 2\n"));

  assert_refused (folder, FD_ERROR_SEVERAL, "several folders");
}

static void
test_cut_zip (void)
{
  g_autofree char *zip = write_zip (FALSE, FILES ("1", "a;b 1\n", "second", "a;b 2\n"));
  g_autofree char *bytes = NULL;
  gsize length = 0;

  g_file_get_contents (zip, &bytes, &length, NULL);
  g_autoptr (FdTrace) trace =
      fd_test_try_read (bytes, (char *) memmem (bytes, length, "second", 6) - bytes, NULL);
  fd_assert_folds_to (trace, NULL, "a;b 1\n");
  g_assert_cmpuint (fd_trace_get_run (trace, 0)->warnings->len, ==, 1);
}

static void
test_zip_bomb (void)
{
  const gsize size_in_directory = 24;
  g_autofree char *zip = write_zip (FALSE, FILES ("1", "a;b 1\n"));
  g_autofree char *bytes = NULL;
  gsize length = 0;

  g_file_get_contents (zip, &bytes, &length, NULL);
  memset ((char *) memmem (bytes, length, "PK\1\2", 4) + size_in_directory, 0x7f, 4);
  g_file_set_contents (zip, bytes, (gssize) length, NULL);
  assert_refused (zip, FD_ERROR_LIMIT, "times its size");
}

static FdTrace *
load_saved (const char *zip_path, FdProgress *progress, GError **error)
{
  g_autoptr (FdZip) zip = fd_zip_open (zip_path, error);

  g_assert_nonnull (fd_zip_find (zip, "mimetype"));
  return fd_test_read ("saved 4\n");
}

static void
test_our_zip (void)
{
  g_autofree char *zip =
      write_zip (TRUE, FILES ("mimetype", "application/x-flametrace", "original", "a;b 1\n"));
  g_autoptr (FdTrace) trace = fd_load_trace (zip, &(FdLoadOptions){ .load_saved = load_saved }, NULL);

  fd_assert_folds_to (trace, NULL, "saved 4\n");
}

static void
test_unreadable_kinds (void)
{
  static const char *const cases[][3] = {
    { "ruby", "{\"version\":1.2,\"mode\":\"cpu\",\"missed_samples\":0}", "--stackcollapse" },
    { "safari", "{\"version\":1,\"recording\":{}}", "from Safari" },
    { "haskell", "{\n\"program\": \"a\",\n\"cost_centres\": []}", "from GHC" },
    { "heap", "heap profile: 1: 2 [3: 4] @ heap/1\n", "go tool pprof -proto" },
    { "net", "Nettrace\x14", "dotnet-trace convert" },
    { "log", "v8-version,11,3\n", "isolate log" },
    { "ust/metadata", "\x1e{\"type\": \"preamble\", \"version\": 2}", "--trace-format=ctf-1.8" },
    { "form.template", "bplist00", "xctrace export" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *zip = write_zip (FALSE, FILES (cases[i][0], cases[i][1]));

    assert_refused (zip, FD_ERROR_FORMAT, cases[i][2]);
  }
}

#define DUMP(pid, part, thread, cost)                                                                        \
  "# callgrind format\npid: " #pid "\npart: " #part "\nthread: " #thread "\nevents: Ir\nfn=work\n1 " #cost   \
  "\n"

static void
test_callgrind_files_of_one_process (void)
{
  g_autofree char *folder = write_folder (FILES ("out.7-01", DUMP (7, 2, 1, 1), "out.7-02",
                                                 DUMP (7, 2, 2, 20), "out.7.1-01", DUMP (7, 1, 1, 300)));

  assert_runs_weigh (folder, "321");
}

static void
test_callgrind_files_of_several_runs (void)
{
  g_autofree char *folder =
      write_folder (FILES ("out.1", DUMP (7, 1, 1, 1), "out.2", DUMP (7, 1, 2, 2), "out.3",
                           DUMP (7, 1, 1, 10), "out.4", DUMP (7, 1, 2, 20), "out.5", DUMP (8, 1, 3, 300)));
  g_autoptr (FdTrace) trace = fd_test_load (folder);
  const double totals[] = { 3, 30, 300 };

  g_assert_cmpuint (trace->runs->len, ==, G_N_ELEMENTS (totals));
  for (guint i = 0; i < G_N_ELEMENTS (totals); i++)
    g_assert_cmpfloat (fd_trace_get_run (trace, i)->metrics[0].total, ==, totals[i]);
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/folders/runs", test_runs);
  g_test_add_func ("/folders/top-hides-subfolders", test_top_hides_subfolders);
  g_test_add_func ("/folders/different-formats", test_different_formats);
  g_test_add_func ("/folders/different-metrics", test_different_metrics);
  g_test_add_func ("/folders/sides-are-not-runs", test_sides_are_not_runs);
  g_test_add_func ("/folders/cut-zip", test_cut_zip);
  g_test_add_func ("/folders/zip-bomb", test_zip_bomb);
  g_test_add_func ("/folders/our-zip", test_our_zip);
  g_test_add_func ("/folders/unreadable-kinds", test_unreadable_kinds);
  g_test_add_func ("/folders/callgrind-files-of-one-process", test_callgrind_files_of_one_process);
  g_test_add_func ("/folders/callgrind-files-of-several-runs", test_callgrind_files_of_several_runs);
  return g_test_run ();
}
