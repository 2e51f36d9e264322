#pragma once
#include <bits/c_linkage.h>

RUST("u64") typedef unsigned long size_t;
RUST("i64") typedef long ptrdiff_t;

#ifdef __cplusplus
#define NULL __null
#else
#define NULL ((void *)0)
RUST("i32") typedef int wchar_t;
#endif

/* clang's tree does not say what `__builtin_offsetof` is asked for, so the member stands beside it. */
#define offsetof(type, member) __builtin_choose_expr(1, __builtin_offsetof(type, member), ((type *)0)->member)
