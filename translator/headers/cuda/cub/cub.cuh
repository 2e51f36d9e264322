#pragma once
#include <cub/detail/block_moves.h>
#include <cub/detail/device.h>
