#pragma once
#include <bits/c_linkage.h>

__BEGIN_DECLS
RUST("sysconf(84) as i32") int get_nprocs(void);
RUST("sysconf(83) as i32") int get_nprocs_conf(void);
__END_DECLS
