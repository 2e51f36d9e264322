#pragma once

unsigned long long ticks();
