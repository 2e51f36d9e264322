#pragma once
#ifndef __cplusplus
#define and &&
#define or ||
#define not !
#define xor ^
#endif
