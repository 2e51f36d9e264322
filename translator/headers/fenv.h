/* A port always rounds to the nearest. What would change or test that is declared, and refused where it is used. */
#pragma once
#include <bits/c_linkage.h>

#define FE_INVALID 1
#define FE_DIVBYZERO 4
#define FE_OVERFLOW 8
#define FE_UNDERFLOW 16
#define FE_INEXACT 32
#define FE_ALL_EXCEPT 61
#define FE_TONEAREST 0
#define FE_DOWNWARD 0x400
#define FE_UPWARD 0x800
#define FE_TOWARDZERO 0xc00

__BEGIN_DECLS
static inline int fegetround(void) { return FE_TONEAREST; }
int fesetround(int);
int feclearexcept(int);
int fetestexcept(int);
int feenableexcept(int);
__END_DECLS
