#pragma once
#include <cub/detail/segmented_sorts.h>
