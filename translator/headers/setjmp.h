/* Declared for the programs that only include it. A use is refused. */
#pragma once
#include <bits/c_linkage.h>

__BEGIN_DECLS
typedef long jmp_buf[25];
int setjmp(jmp_buf);
__NORETURN void longjmp(jmp_buf, int);
__END_DECLS
