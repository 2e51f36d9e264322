/* In C++ this is <complex>. C's own complex types are not supported. */
#pragma once
#ifdef __cplusplus
#include <complex>
#endif
