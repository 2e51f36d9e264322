#pragma once
/* CUB brings this in too, and programs count on that. */
#include <chrono>
#include <cub/detail/block_moves.h>
#include <cub/detail/device.h>
#include <cub/detail/segmented_sorts.h>
#include <cub/detail/threads.h>
