#pragma once
#include <cub/detail/block_moves.h>
