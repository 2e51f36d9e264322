/* Callbacks and plans for several GPUs are not supported. */
#pragma once
#include <cufft.h>
