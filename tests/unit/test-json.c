/* What all JSON readers share. An element that is like an earlier one is tokenized from its pattern. */

#include "formats/json/fd-json.h"
#include "model/fd-limits.h"
#include "support/fd-test-json.h"

#define DOCUMENT_SIZE (3 * FD_MIB)

/* A document, and beside it each token's depth, key and text as they should be read. */
typedef struct {
  GString *json, *tokens;
  GRand *random;
  int decoy_percent;
} Writer;

static void
write_token (Writer *self, const char *json, guint depth, const char *key, const char *text)
{
  g_string_append (self->json, json);
  g_string_append_printf (self->tokens, "%u %s %s\n", depth, key, text);
}

/* Both a string and a list within an element can look like the border between two elements. */
static void
write_element (Writer *self)
{
  gboolean has_decoys = g_rand_int_range (self->random, 0, 100) < self->decoy_percent;
  g_autofree char *number = g_strdup_printf ("%u", g_rand_int (self->random));

  write_token (self, "{\"n\\u0061me\":", 2, "", "");
  write_token (self, number, 3, "name", number);
  if (has_decoys) {
    write_token (self, ",\"text\":\"},{},{\"", 3, "text", "},{},{");
    write_token (self, ",\"list\":[", 3, "list", "");
    for (guint i = 0; i < 3; i++) {
      write_token (self, i > 0 ? ",{" : "{", 4, "", "");
      write_token (self, "}", 4, "", "");
    }
    write_token (self, "]", 3, "", "");
  }
  write_token (self, "}", 2, "", "");
}

static void
write_document (Writer *self)
{
  write_token (self, "{", 0, "", "");
  for (guint list = 1; list <= 2; list++) {
    write_token (self, list == 1 ? "\"list\":[" : ",\"list\":[", 1, "list", "");
    for (write_element (self); self->json->len < list * DOCUMENT_SIZE / 2; write_element (self))
      g_string_append (self->json, g_rand_boolean (self->random) ? "," : ",\r\n  ");
    write_token (self, "]", 1, "", "");
  }
  write_token (self, "}", 0, "", "");
}

static char *
read_tokens (const GString *text, GError **error)
{
  g_autoptr (FdJson) json = fd_json_new_for_text ((FdSpan){ text->str, text->len });
  GString *tokens = g_string_new (NULL);

  for (; !fd_json_is_used_up (json); fd_json_step (json))
    g_string_append_printf (tokens, "%u %.*s %.*s\n", json->at->depth, (int) json->at->key.length,
                            json->at->key.data, (int) json->at->text.length, json->at->text.data);
  fd_json_finish (json, 0, error);
  return g_string_free (tokens, FALSE);
}

static void
test_tokens (gconstpointer decoy_percent)
{
  g_autoptr (GString) json = g_string_new (NULL);
  g_autoptr (GString) expected = g_string_new (NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GError) error = NULL;

  write_document (&(Writer){ json, expected, random, GPOINTER_TO_INT (decoy_percent) });

  g_autofree char *tokens = read_tokens (json, &error);
  g_assert_no_error (error);
  g_assert_true (g_str_equal (tokens, expected->str));
}

/* Each text stands where earlier elements had a plain value. */
/* The last few bytes of a text are never matched against a pattern. */
#define MARGIN "                "

static void
test_values_that_break_a_pattern (void)
{
  static const char *const cases[][2] = {
    { "-12.50", "-12.50" }, { "1e5", "1e5" },         { "0", "0" },
    { "\"\"", "" },         { "\"a\\\"b\"", "a\"b" }, { "\"\\u00b5\"", "µ" },
    { "\"}\"", "}" },       { "null", "" },           { "nan", "" },
    { "007", NULL },        { "1.", NULL },           { "- 1", NULL },
    { "\"a\tb\"", NULL },   { "\"a\"b", NULL },       { "", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GString) json = g_string_new (NULL);
    g_autoptr (GError) error = NULL;

    g_string_printf (json, "[{},{\"v\":1},{\"v\":\"a\"},{\"v\":%s}]" MARGIN, cases[i][0]);

    g_autofree char *tokens = read_tokens (json, &error);
    g_autofree char *expected = g_strconcat ("2 v ", cases[i][1], "\n1  \n0  \n", NULL);
    g_assert_cmpint (error == NULL, ==, cases[i][1] != NULL);
    g_assert_true (error || g_str_has_suffix (tokens, expected));
  }
}

static void
test_pattern_fits_only_in_an_array (void)
{
  g_autoptr (GString) json = g_string_new ("{\"a\":[{},{\"v\":1},[{},{\"v\":2}]],\"b\":{},{\"v\":3}}" MARGIN);
  g_autoptr (GError) error = NULL;
  g_autofree char *tokens = read_tokens (json, &error);

  fd_assert_contains (tokens, "\n3 v 1\n");
  fd_assert_contains (tokens, "\n4 v 2\n");
  fd_assert_contains (error->message, "byte 38: this is not valid JSON");
}

static void
test_place_of_a_fault (void)
{
  g_autoptr (GString) json = g_string_new ("[{}");
  g_autoptr (GError) error = NULL;

  while (json->len < DOCUMENT_SIZE)
    g_string_append (json, ",{}");
  json->str[2100000] = '?';
  g_free (read_tokens (json, &error));
  fd_assert_contains (error->message, "byte 2100000: this is not valid JSON");
}

static void
test_last_comma_at_any_offset (void)
{
  for (int n_blanks = 16300; n_blanks < 16500; n_blanks++) {
    g_autoptr (GString) json = g_string_new (NULL);
    g_autoptr (GError) error = NULL;

    g_string_printf (json, "{\"list\":[%*s{},\n]}\n", n_blanks, "");
    g_free (read_tokens (json, &error));
    g_assert_no_error (error);
  }
}

static void
test_unknown_documents (void)
{
  fd_assert_json_refused ("[{'ts':None,'ph':'X'}]", "byte 7: this is not valid JSON");
  fd_assert_json_refused ("{'ph':'B','ts':1}\n{'ph':'E','ts':2}\n", "this is not valid JSON");
  fd_assert_json_refused ("{'name':'package'}", "this is JSON, but not a trace");
  fd_assert_json_refused ("[section]\n", "this is not a trace");
}

static void
test_slips_are_mended (void)
{
  static const char *const pairs[][2] = {
    { "{\"v\":nan,\"w\":[-nan,1,Infinity]}", "{\"v\":null,\"w\":[null,1,null]}" },
    { "{\"v\":-inf}", "{\"v\":null}" },
    { "{\"v\": NaN ,\"w\":-nan(ind)}", "{\"v\":null,\"w\":null}" },
    { "{,\"v\":[,1,,2,],\"w\":{\"x\":\"nan,]\",},}", "{\"v\":[1,2],\"w\":{\"x\":\"nan,]\"}}" },
    { "{\"v\":1}", "{\"v\":1}" },
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) slipped = g_string_new ("{\"list\":[,");
  g_autoptr (GString) clean = g_string_new ("{\"list\":[");
  g_autoptr (GError) error = NULL;

  while (slipped->len < DOCUMENT_SIZE) {
    const char *const *pair = pairs[g_rand_int_range (random, 0, G_N_ELEMENTS (pairs))];

    g_string_append_printf (slipped, slipped->len < FD_MIB ? "%s ," : "%s,", pair[0]);
    g_string_append_printf (clean, "%s,", pair[1]);
  }
  g_string_append (slipped, "0,]}");
  g_string_append (clean, "0]}");

  g_autofree char *tokens = read_tokens (slipped, &error);
  g_assert_no_error (error);

  g_autofree char *expected = read_tokens (clean, NULL);
  g_assert_true (g_str_equal (tokens, expected));
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_data_func ("/json/tokens/no-decoys", GINT_TO_POINTER (0), test_tokens);
  g_test_add_data_func ("/json/tokens/some-decoys", GINT_TO_POINTER (10), test_tokens);
  g_test_add_data_func ("/json/tokens/all-decoys", GINT_TO_POINTER (100), test_tokens);
  g_test_add_func ("/json/values-that-break-a-pattern", test_values_that_break_a_pattern);
  g_test_add_func ("/json/pattern-fits-only-in-an-array", test_pattern_fits_only_in_an_array);
  g_test_add_func ("/json/place-of-a-fault", test_place_of_a_fault);
  g_test_add_func ("/json/last-comma-at-any-offset", test_last_comma_at_any_offset);
  g_test_add_func ("/json/unknown-documents", test_unknown_documents);
  g_test_add_func ("/json/slips-are-mended", test_slips_are_mended);
  return g_test_run ();
}
