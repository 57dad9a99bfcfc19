/* Shortens the name of a function without losing its own part. */

#include "model/fd-short-name.h"

#include "base/fd-span.h"
#include "base/fd-text.h"

#define NO_NAMESPACE "(anonymous namespace)::"
#define RUST_HASH_LENGTH (sizeof "::h0123456789abcdef" - 1)

/* Past the bracket that closes the one at `text`. */
static const char *
skip_brackets (const char *text)
{
  guint depth = 0;

  do {
    if (strchr ("(<[{", *text))
      depth++;
    else if (strchr (")>]}", *text) && text[-1] != '-')
      depth--;
    text++;
  } while (*text && depth > 0);
  return text;
}

/* Without the "<" that opens its template arguments, as in "+<char>" and "<<<char>". */
static gsize
measure_symbol (const char *symbol)
{
  gsize length = strspn (symbol, "<>=!+-*/%&|^~[],");

  if (g_str_has_prefix (symbol, "()"))
    return 2;
  return length > 1 && symbol[length - 1] == '<' &&
                 (g_ascii_isalnum (symbol[length]) || symbol[length] == '_')
             ? length - 1
             : length;
}

static const char *
copy_operator (const char *text, GString *result)
{
  const char *symbol = text + strlen ("operator");
  /* "operator new" and "operator bool" are one word. */
  const char *end = symbol + (*symbol == ' ' ? strcspn (symbol, "(<") : measure_symbol (symbol));

  g_string_append_len (result, text, end - text);
  return g_str_has_prefix (end, " <") ? end + 1 : end; /* GCC writes "operator< <char>". */
}

static gboolean
begins_a_part (const GString *result)
{
  return result->len == 0 || strchr (":. ", result->str[result->len - 1]);
}

/* Brackets that begin a part are a name, as are "<T as Trait>" and Go's "(*T)". */
static const char *
copy_bare_name (const char *name, GString *result)
{
  while (*name) {
    const char *end = strchr ("(<[{", *name) ? skip_brackets (name) : name + 1;

    if (*name == 'o' && begins_a_part (result) && g_str_has_prefix (name, "operator")) {
      end = copy_operator (name, result);
    } else if (*name == '(' && g_str_has_prefix (name, NO_NAMESPACE)) {
      end = name + strlen (NO_NAMESPACE);
    } else if (*name == ' ') {
      return name;
    } else if (end == name + 1 || begins_a_part (result) || (*name == '[' && name[-1] == '_')) {
      g_string_append_len (result, name, end - name);
    }
    name = end;
  }
  return name;
}

static void
drop_rust_hash (GString *name)
{
  guint64 hash = 0;

  if (name->len <= RUST_HASH_LENGTH)
    return;

  FdSpan tail = fd_span (name->str + name->len - RUST_HASH_LENGTH);
  if (fd_span_has_prefix (tail, "::h") && fd_span_to_unsigned (fd_span_skip (tail, 3), 16, &hash))
    g_string_truncate (name, name->len - RUST_HASH_LENGTH);
}

/* Whether what comes after a space is the function, so that what came before was its return type. */
static gboolean
is_declarator (const char *text)
{
  const char *bracket = strpbrk (text, "(<");

  return bracket && bracket > text && bracket[-1] != ' ';
}

/* FALSE for prose, such as a slice's title, which has no parts to drop. */
static gboolean
make_qualified (const char *name, GString *result)
{
  const char *computed = g_str_has_prefix (name, "decltype (") ? skip_brackets (strchr (name, '(')) : "";
  const char *rest = copy_bare_name (*computed == ' ' ? computed + 1 : name, result);

  while (*rest == ' ' && rest > name && rest[-1] != ')' && is_declarator (rest + 1)) {
    g_string_truncate (result, 0);
    rest = copy_bare_name (rest + 1, result);
  }
  drop_rust_hash (result);
  if (result->len > 0 && (*rest == '\0' || rest[-1] == ')' || rest[-1] == ':' || strpbrk (rest, "/:([")))
    return TRUE;

  g_string_assign (result, name);
  return FALSE;
}

/* A part that says nothing by itself: a compiler's suffix, a lambda, a number. */
static gboolean
is_appendage (const char *part)
{
  static const char *const words[] = { "isra",     "constprop",  "part", "cold", "llvm",
                                       "lto_priv", "operator()", "func", "so" };

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (g_str_has_prefix (part, words[i]) && !g_ascii_isalpha (part[strlen (words[i])]) &&
        part[strlen (words[i])] != '_')
      return TRUE;
  return *part == '\0' || *part == '{' || *part == '<' || g_ascii_isdigit (*part);
}

static void
keep_last_parts (GString *name, guint count)
{
  guint depth = 0;

  for (gsize i = name->len; i > 1; i--) {
    char c = name->str[i - 1];
    gboolean is_separator = c == '.' || c == '/' || (c == ':' && name->str[i - 2] == ':');

    if (strchr (")>]}", c) &&
        !g_strrstr_len (name->str + (i > 11 ? i - 11 : 0), (gssize) MIN (i, 11), "operator"))
      depth++;
    else if (strchr ("(<[{", c) && depth > 0)
      depth--;
    else if (is_separator && depth == 0 && !is_appendage (name->str + i) && --count == 0) {
      g_string_erase (name, 0, (gssize) i);
      return;
    }
  }
}

/* Valgrind pads addresses. Those of one library differ only in their last digits. */
static void
shorten_address (const char *digits, FdNameForm form, GString *result)
{
  const gsize n_telling = 6;

  digits += MIN (strspn (digits, "0"), strlen (digits) - 1);
  if (form != FD_NAME_QUALIFIED && strlen (digits) > n_telling + 2)
    g_string_printf (result, "0x…%s", digits + strlen (digits) - n_telling);
  else
    g_string_printf (result, "0x%s", digits);
}

/* A name that could not be demangled, as when it was cut short, still has its first parts, each after its
 * length. So do Swift's and D's. FALSE if it is no such name. */
static gboolean
read_mangled_parts (const char *name, GString *result)
{
  const char *text = name + strspn (name, "_");
  gboolean is_swift = g_str_has_prefix (text, "$s");

  if (!is_swift && !(text > name && (*text == 'Z' || *text == 'D')))
    return FALSE;

  for (text += is_swift ? 2 : 1 + strspn (text + 1, "NKL"); g_ascii_isdigit (*text);) {
    char *part = NULL;
    gsize length = g_ascii_strtoull (text, &part, 10);

    length = MIN (length, strspn (part, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_$."));
    g_string_append_len (g_string_append (result, result->len > 0 && length > 0 ? "::" : ""), part,
                         (gssize) length);
    text = part + length + (is_swift ? strspn (part + length, "CVO") : 0);
  }
  drop_rust_hash (result);
  return result->len > 0;
}

void
fd_short_name (const char *name, FdNameForm form, GString *result)
{
  g_string_truncate (result, 0);
  if (form == FD_NAME_WHOLE)
    g_string_append (result, name);
  else if (g_str_has_prefix (name, "0x") && name[2] &&
           name[2 + strspn (name + 2, G_CSET_DIGITS "abcdefABCDEF")] == '\0')
    shorten_address (name + 2, form, result);
  else if ((read_mangled_parts (name, result) || make_qualified (name, result)) && form != FD_NAME_QUALIFIED)
    keep_last_parts (result, form == FD_NAME_MEMBER ? 2 : 1);
}

char *
fd_fit_name (const char *name, guint max_characters)
{
  g_autofree char *printable = fd_text_printable (name);
  g_autoptr (GString) shorter = g_string_new (printable);
  char *url = strstr (printable, "://");

  /* Once its start is gone, nothing could tell that this is a query, which must not be sent. */
  if (url)
    url[strcspn (url, "?#")] = '\0';
  for (FdNameForm form = 0; form < FD_N_NAME_FORMS && g_utf8_strlen (shorter->str, -1) > max_characters;
       form++)
    fd_short_name (printable, form, shorter);
  return fd_text_abridge (shorter->str, max_characters);
}
