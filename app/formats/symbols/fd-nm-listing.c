/* Reads the symbols that nm prints. */

#include "formats/symbols/fd-nm-listing.h"

#include "formats/symbols/fd-range-table.h"

#define SHORTEST_ADDRESS 8
#define IMAGE_ALIGNMENT 0x10000U

typedef struct {
  guint64 address, size;
  gboolean is_code;
  FdSpan name;
} Symbol;

static gboolean
parse_symbol (FdSpan line, Symbol *symbol)
{
  FdSpan address = fd_span_take_word (&line);
  FdSpan type = fd_span_take_word (&line);

  *symbol = (Symbol){ 0 };
  if (type.length >= SHORTEST_ADDRESS && fd_span_to_unsigned (type, 16, &symbol->size))
    type = fd_span_take_word (&line);

  /* A tab comes before a source line or a kernel module. */
  line = fd_span_trim (line);
  symbol->name = fd_span_take_until (&line, '\t');
  if (address.length < SHORTEST_ADDRESS || type.length != 1 || !g_ascii_isalpha (type.data[0]))
    return FALSE;
  symbol->is_code = strchr ("TtWwi", type.data[0]) != NULL;
  return symbol->name.length > 0 && fd_span_to_unsigned (address, 16, &symbol->address);
}

gboolean
fd_nm_listing_probe (FdSpan head)
{
  Symbol symbol;

  while (head.length > 0)
    if (parse_symbol (fd_span_take_until (&head, '\n'), &symbol))
      return TRUE;
  return FALSE;
}

GArray *
fd_nm_listing_read (FdInput *input, GStringChunk *strings)
{
  GArray *listing = fd_range_table_new ();
  Symbol symbol;

  /* Data has no name here, but shows where the code before it ends. */
  for (FdSpan line; fd_input_next_line (input, &line);)
    if (parse_symbol (line, &symbol) && !fd_span_has_prefix (symbol.name, "$"))
      fd_range_table_add (
          listing, symbol.address, symbol.size > 0 ? symbol.address + symbol.size : 0,
          symbol.is_code ? g_string_chunk_insert_len (strings, symbol.name.data, (gssize) symbol.name.length)
                         : NULL);
  fd_range_table_sort_names (listing);
  return listing;
}

static guint64
image_start (const GArray *listing)
{
  for (guint i = 0; i < listing->len; i++)
    if (g_array_index (listing, FdRange, i).data)
      return g_array_index (listing, FdRange, i).start / IMAGE_ALIGNMENT * IMAGE_ALIGNMENT;
  return 0;
}

/* A listing does not say whether its program has a fixed place in memory, so each reading gets its turn. */
const char *
fd_nm_listing_find (const GArray *listing, const FdMapping *mapping, guint64 address)
{
  const char *name = fd_range_table_find (listing, address);

  if (name || mapping == NULL)
    return name;

  guint64 offset = address - mapping->start + mapping->offset;
  name = fd_range_table_find (listing, offset);
  return name || mapping->end > 0 ? name : fd_range_table_find (listing, image_start (listing) + offset);
}
