/* What GCC's `__sync_` builtins become: `__sync_fetch_and_add_4` calls `__cuport_sync_add_4` between two fences. */
#pragma once

#define __SYNC_UPDATE(name, size, T) RUST("@atomic atomic_" #name "_system($0, $1)") T __cuport_sync_##name##_##size(T *, T);
#define __SYNC_FAMILY(size, T)                                                      \
    __SYNC_UPDATE(add, size, T) __SYNC_UPDATE(sub, size, T) __SYNC_UPDATE(and, size, T) \
    __SYNC_UPDATE(or, size, T) __SYNC_UPDATE(xor, size, T) __SYNC_UPDATE(exch, size, T) \
    RUST("@atomic atomic_cas_system($0, $1, $2)") T __cuport_sync_cas_##size(T *, T, T);
__SYNC_FAMILY(4, unsigned)
__SYNC_FAMILY(8, unsigned long)
RUST("thread_fence_system()") void __cuport_sync_fence(void);

#undef __SYNC_FAMILY
#undef __SYNC_UPDATE

/* The `__atomic_` builtins for integers. The strongest order serves for any. */
#define __atomic_fetch_add(place, value, order) __sync_fetch_and_add(place, value)
#define __atomic_fetch_sub(place, value, order) __sync_fetch_and_sub(place, value)
#define __atomic_fetch_and(place, value, order) __sync_fetch_and_and(place, value)
#define __atomic_fetch_or(place, value, order) __sync_fetch_and_or(place, value)
#define __atomic_fetch_xor(place, value, order) __sync_fetch_and_xor(place, value)
#define __atomic_add_fetch(place, value, order) __sync_add_and_fetch(place, value)
#define __atomic_sub_fetch(place, value, order) __sync_sub_and_fetch(place, value)
#define __atomic_exchange_n(place, value, order) __sync_lock_test_and_set(place, value)
#define __atomic_store_n(place, value, order) ((void)__sync_lock_test_and_set(place, value))
#define __atomic_load_n(place, order) __sync_fetch_and_or(place, 0)
#define __atomic_thread_fence(order) __sync_synchronize()
