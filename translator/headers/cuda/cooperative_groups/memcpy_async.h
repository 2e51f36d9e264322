/* Copies by a whole group. */
#pragma once

#include <cooperative_groups.h>
#include <cuda/copies.h>

namespace cooperative_groups {

template <class Group, class T> __device__ void memcpy_async(const Group &group, T *target, const T *source, size_t bytes) {
    cuda::__copy_share(target, source, bytes, group.thread_rank(), group.size());
}
template <class Group, class T> __device__ void memcpy_async(const Group &group, T *target, size_t room, const T *source, size_t count) {
    cooperative_groups::memcpy_async(group, target, source, (room < count ? room : count) * sizeof(T));
}
template <class Group> __device__ void wait(const Group &group) { group.sync(); }
template <unsigned Prior, class Group> __device__ void wait_prior(const Group &group) { group.sync(); }

}
