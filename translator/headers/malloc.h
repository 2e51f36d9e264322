#pragma once
#include <stdlib.h>

__BEGIN_DECLS
RUST("@allocates aligned_alloc($0, $1)") void *memalign(size_t, size_t);
__END_DECLS
