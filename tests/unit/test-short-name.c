#include "model/fd-short-name.h"
#include "support/fd-test.h"

static void
test_forms (void)
{
  const char *const names[][FD_N_NAME_FORMS] = {
    { "void geo::Mesh<T>::area(int) const", "geo::Mesh::area", "Mesh::area", "area" },
    { "std::vector<int, std::allocator<int> >::operator[](unsigned long)", "std::vector::operator[]",
      "vector::operator[]", "operator[]" },
    { "a::std::operator+<char, std::allocator<char> >", "a::std::operator+", "std::operator+", "operator+" },
    { "a::std::operator<< <char>(int)", "a::std::operator<<", "std::operator<<", "operator<<" },
    { "a::std::operator<<<char>(int)", "a::std::operator<<", "std::operator<<", "operator<<" },
    { "bool a::std::operator<<char>(int)", "a::std::operator<", "std::operator<", "operator<" },
    { "decltype (({parm#1}.arg)({parm#2})) fmt::detail::get_arg<int>(int)", "fmt::detail::get_arg",
      "detail::get_arg", "get_arg" },
    { "a::Log::operator<<(int)", "a::Log::operator<<", "Log::operator<<", "operator<<" },
    { "(anonymous namespace)::Lexer::next()", "Lexer::next", "Lexer::next", "next" },
    { "xml::impl::(anonymous namespace)::equal(char)", "xml::impl::equal", "impl::equal", "equal" },
    { "core::slice::sort::merge::h0123456789abcdef", "core::slice::sort::merge", "sort::merge", "merge" },
    { "androidx.compose.ui.node.LayoutNode.measure", "androidx.compose.ui.node.LayoutNode.measure",
      "LayoutNode.measure", "measure" },
    { "net/http.(*conn).serve", "net/http.(*conn).serve", "(*conn).serve", "serve" },
    { "main.run.func1", "main.run.func1", "main.run.func1", "run.func1" },
    { "deflate_slow.isra.0", "deflate_slow.isra.0", "deflate_slow.isra.0", "deflate_slow.isra.0" },
    { "0x000000000001ab70", "0x1ab70", "0x1ab70", "0x1ab70" },
    { "0x00007f3a1c2b4d60", "0x7f3a1c2b4d60", "0x…2b4d60", "0x…2b4d60" },
    { "_ZN3geo4Mesh4areaIN5boost9multi", "geo::Mesh::area", "Mesh::area", "area" },
    { "$s5Atlas4TileV6renderyyF", "Atlas::Tile::render", "Tile::render", "render" },
    { "_Destroy", "_Destroy", "_Destroy", "_Destroy" },
    { "Parse HTML", "Parse HTML", "Parse HTML", "Parse HTML" },
    { "[libc.so.6]", "[libc.so.6]", "[libc.so.6]", "[libc.so.6]" },
  };
  g_autoptr (GString) result = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++) {
    for (FdNameForm form = 0; form < FD_N_NAME_FORMS; form++) {
      fd_short_name (names[i][FD_NAME_WHOLE], form, result);
      g_assert_cmpstr (result->str, ==, names[i][form]);
    }
  }
}

static void
test_any_name_shrinks_to_valid_text (void)
{
  const char *const pieces[] = { "a", "é", "::", ".", "/", " ",  "(",        ")", "<",
                                 ">", "[", "]",  "{", "}", "->", "operator", "1" };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) result = g_string_new (NULL);

  for (int round = 0; round < 5000; round++) {
    g_autoptr (GString) name = g_string_new (NULL);

    for (int n = g_rand_int_range (random, 1, 12); n > 0; n--)
      g_string_append (name, pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))]);

    gsize longest = name->len;
    for (FdNameForm form = 0; form < FD_N_NAME_FORMS; form++) {
      fd_short_name (name->str, form, result);
      g_assert_true (g_utf8_validate (result->str, (gssize) result->len, NULL));
      g_assert_cmpuint (result->len, >, 0);
      g_assert_cmpuint (result->len, <=, longest);
      longest = result->len;
    }
  }
}

int
main (int argc, char **argv)
{
  fd_test_init (&argc, &argv);
  g_test_add_func ("/short-name/forms", test_forms);
  g_test_add_func ("/short-name/any-name-shrinks-to-valid-text", test_any_name_shrinks_to_valid_text);
  return g_test_run ();
}
