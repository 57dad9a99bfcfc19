#pragma once

#include "model/fd-builder.h"

/* What kind of function a source file of that name or URL holds; `otherwise` if the name does not tell. */
FdFunctionKind fd_source_kind (FdSpan file, FdFunctionKind otherwise);
