#include "formats/readers/common/fd-source-kind.h"

FdFunctionKind
fd_source_kind (FdSpan file, FdFunctionKind otherwise)
{
  static const char *const starts[] = { "http:", "https:", "file:", "node:", "php:", "<frozen ", "<string>" };
  static const char *const ends[] = { ".py",  ".js", ".mjs", ".cjs",   ".jsx", ".ts",
                                      ".tsx", ".rb", ".php", ".phtml", ".lua", ".pl" };

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    if (fd_span_has_prefix (file, starts[i]))
      return FD_FUNCTION_SCRIPT;
  for (gsize i = 0; i < G_N_ELEMENTS (ends); i++)
    if (fd_span_has_suffix (file, ends[i]))
      return FD_FUNCTION_SCRIPT;
  return otherwise;
}
