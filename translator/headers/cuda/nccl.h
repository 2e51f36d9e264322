/* NCCL's communicators and collectives. */
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#define NCCL_MAJOR 2
#define NCCL_UNIQUE_ID_BYTES 128

typedef enum {
    ncclSuccess, ncclUnhandledCudaError, ncclSystemError, ncclInternalError, ncclInvalidArgument, ncclInvalidUsage,
    ncclRemoteError, ncclInProgress
} ncclResult_t;
typedef enum { ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg } ncclRedOp_t;
typedef enum {
    ncclInt8, ncclChar = 0, ncclUint8, ncclInt32, ncclInt = 2, ncclUint32, ncclInt64, ncclUint64, ncclFloat16, ncclHalf = 6,
    ncclFloat32, ncclFloat = 7, ncclFloat64, ncclDouble = 8, ncclBfloat16
} ncclDataType_t;

struct RUST("cuport_nccl::NcclComm") ncclComm;
struct RUST("cuport_nccl::NcclUniqueId") ncclUniqueId {
    char internal[NCCL_UNIQUE_ID_BYTES];
};
typedef struct ncclComm *ncclComm_t;
typedef struct ncclUniqueId ncclUniqueId;

RUST("cuport_nccl::nccl_get_unique_id($out0)") ncclResult_t ncclGetUniqueId(ncclUniqueId *);
RUST("cuport_nccl::nccl_comm_init_rank($out0, $1, $2, $3)") ncclResult_t ncclCommInitRank(ncclComm_t *, int, ncclUniqueId, int);
RUST("cuport_nccl::nccl_comm_init_all($0, $1, $2)") ncclResult_t ncclCommInitAll(ncclComm_t *, int, const int *);
RUST("cuport_nccl::nccl_comm_finalize($0)") ncclResult_t ncclCommFinalize(ncclComm_t);
RUST("cuport_nccl::nccl_comm_destroy($0)") ncclResult_t ncclCommDestroy(ncclComm_t);
RUST("cuport_nccl::nccl_comm_count($0, $out1)") ncclResult_t ncclCommCount(ncclComm_t, int *);
RUST("cuport_nccl::nccl_comm_user_rank($0, $out1)") ncclResult_t ncclCommUserRank(ncclComm_t, int *);
RUST("cuport_nccl::nccl_group_start()") ncclResult_t ncclGroupStart(void);
RUST("cuport_nccl::nccl_group_end()") ncclResult_t ncclGroupEnd(void);
RUST("cuport_nccl::nccl_get_error_string($0)") const char *ncclGetErrorString(ncclResult_t);

RUST("cuport_nccl::nccl_all_reduce($0, $1, $2, $3, $4, $5, $6)")
ncclResult_t ncclAllReduce(const void *, void *, size_t, ncclDataType_t, ncclRedOp_t, ncclComm_t, cudaStream_t);
RUST("cuport_nccl::nccl_reduce($0, $1, $2, $3, $4, $5, $6, $7)")
ncclResult_t ncclReduce(const void *, void *, size_t, ncclDataType_t, ncclRedOp_t, int, ncclComm_t, cudaStream_t);
RUST("cuport_nccl::nccl_reduce_scatter($0, $1, $2, $3, $4, $5, $6)")
ncclResult_t ncclReduceScatter(const void *, void *, size_t, ncclDataType_t, ncclRedOp_t, ncclComm_t, cudaStream_t);
RUST("cuport_nccl::nccl_all_gather($0, $1, $2, $3, $4, $5)")
ncclResult_t ncclAllGather(const void *, void *, size_t, ncclDataType_t, ncclComm_t, cudaStream_t);
RUST("cuport_nccl::nccl_broadcast($0, $1, $2, $3, $4, $5, $6)")
ncclResult_t ncclBroadcast(const void *, void *, size_t, ncclDataType_t, int, ncclComm_t, cudaStream_t);
RUST("cuport_nccl::nccl_bcast($0, $1, $2, $3, $4, $5)") ncclResult_t ncclBcast(void *, size_t, ncclDataType_t, int, ncclComm_t, cudaStream_t);
RUST("cuport_nccl::nccl_send($0, $1, $2, $3, $4, $5)") ncclResult_t ncclSend(const void *, size_t, ncclDataType_t, int, ncclComm_t, cudaStream_t);
RUST("cuport_nccl::nccl_recv($0, $1, $2, $3, $4, $5)") ncclResult_t ncclRecv(void *, size_t, ncclDataType_t, int, ncclComm_t, cudaStream_t);
