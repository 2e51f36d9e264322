#pragma once
#include <thrust/detail/basics.h>
