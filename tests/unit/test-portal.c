/* Files that came through the document portal, for which a plain folder stands in. */

#include "base/fd-portal.h"
#include "formats/folders/fd-executions.h"
#include "open/fd-open.h"
#include "support/fd-test.h"

#include <glib/gstdio.h>
#include <sys/xattr.h>
#include <unistd.h>

#define CALLGRIND(thread) "# callgrind format\npid: 7\nthread: " #thread "\nevents: Ir\nfn=work\n1 10\n"

/* The portal shows the file itself, with its size and its date. */
static char *
hand_over (const char *id, const char *name, const char *content)
{
  g_autofree char *real = fd_test_write (name, content, -1);
  g_autofree char *folder = g_build_filename (g_get_user_runtime_dir (), "doc", id, NULL);
  char *path = g_build_filename (folder, name, NULL);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  g_assert_no_errno (link (real, path));
  return path;
}

static void
assert_leads_to (const char *path, const char *expected)
{
  g_autofree char *found = fd_portal_find_real_path (path);

  g_assert_cmpstr (found, ==, expected);
}

/* Version 1.19.0 ends the attribute with a NUL, and later ones do not. */
static void
test_real_path (void)
{
  g_autofree char *path = hand_over ("a1", "über.folded", "a 1\n");
  g_autofree char *real = fd_test_scratch ("über.folded");
  g_autofree char *alias = fd_test_scratch ("alias");

  assert_leads_to (path, path);
  for (gsize n_nuls = 0; n_nuls <= 1; n_nuls++) {
    if (setxattr (path, "user.document-portal.host-path", real, strlen (real) + n_nuls, 0) != 0) {
      g_test_skip ("The file system has no extended attributes");
      return;
    }
    assert_leads_to (path, real);
  }
  g_assert_no_errno (link (real, alias));
  assert_leads_to (alias, alias);

  g_assert_no_errno (g_unlink (real));
  assert_leads_to (path, path);
  g_free (fd_test_write ("über.folded", "another 1\n", -1));
  assert_leads_to (path, path);
}

static void
test_parts_stay_one_run (void)
{
  g_autofree char *first = hand_over ("a1", "callgrind.out.7-01", CALLGRIND (1));
  g_autofree char *second = hand_over ("b2", "callgrind.out.7-02", CALLGRIND (2));
  g_autoptr (FdRequest) request = fd_request_new ();
  g_autoptr (GError) error = NULL;

  fd_request_add_path (request, FD_BEFORE, first);
  fd_request_add_path (request, FD_BEFORE, second);
  g_assert_true (fd_paths_name_one_process (first, second));

  g_autoptr (FdDocument) document = fd_document_open (request, NULL, &error);
  g_assert_no_error (error);
  fd_assert_folds_to (document->traces[FD_BEFORE], NULL, "work 20\n");
}

static void
test_asks_for_the_folder (void)
{
  g_autofree char *path = hand_over ("a1", "metadata", "/* CTF 1.8 */\n");
  g_autoptr (GError) error = NULL;

  g_assert_null (fd_trace_open_path (path, &(FdOpenOptions){ 0 }, &error));
  fd_assert_contains (error->message, "open the trace’s folder");
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/portal/real-path", test_real_path);
  g_test_add_func ("/portal/parts-stay-one-run", test_parts_stay_one_run);
  g_test_add_func ("/portal/asks-for-the-folder", test_asks_for_the_folder);
  return g_test_run ();
}
