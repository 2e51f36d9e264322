#pragma once
#include <thrust/uninitialized_fill.h>
