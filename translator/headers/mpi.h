/* MPI. Handles are numbers of cuport's own, which `cuport-mpi` turns into those of the system's library. */
#pragma once

#include <bits/c_linkage.h>
#include <cuport_mapping.h>
#include <stddef.h>

#define MPI_VERSION 3
#define MPI_SUBVERSION 1
#define MPI_MAX_PROCESSOR_NAME 256

typedef int MPI_Comm, MPI_Datatype, MPI_Op, MPI_Request, MPI_Info;
typedef long MPI_Aint;

struct RUST("cuport_mpi::MpiStatus") MPI_Status {
    int MPI_SOURCE, MPI_TAG, MPI_ERROR;
    size_t bytes;
};
typedef struct MPI_Status MPI_Status;

#define MPI_SUCCESS 0
#define MPI_ANY_SOURCE (-1)
#define MPI_ANY_TAG (-1)
#define MPI_PROC_NULL (-2)
#define MPI_UNDEFINED (-32766)
#define MPI_COMM_NULL 0
#define MPI_COMM_WORLD 1
#define MPI_COMM_SELF 2
#define MPI_COMM_TYPE_SHARED 0
#define MPI_INFO_NULL 0
#define MPI_REQUEST_NULL 0
#define MPI_IN_PLACE ((void *)1)
#define MPI_STATUS_IGNORE ((MPI_Status *)0)
#define MPI_STATUSES_IGNORE ((MPI_Status *)0)

#define MPI_THREAD_SINGLE 0
#define MPI_THREAD_FUNNELED 1
#define MPI_THREAD_SERIALIZED 2
#define MPI_THREAD_MULTIPLE 3

#define MPI_DATATYPE_NULL 0
#define MPI_CHAR 1
#define MPI_SIGNED_CHAR 1
#define MPI_INT8_T 1
#define MPI_BYTE 2
#define MPI_UNSIGNED_CHAR 2
#define MPI_UINT8_T 2
#define MPI_SHORT 3
#define MPI_INT16_T 3
#define MPI_UNSIGNED_SHORT 4
#define MPI_UINT16_T 4
#define MPI_INT 5
#define MPI_INT32_T 5
#define MPI_UNSIGNED 6
#define MPI_UINT32_T 6
#define MPI_LONG 7
#define MPI_LONG_LONG 7
#define MPI_LONG_LONG_INT 7
#define MPI_INT64_T 7
#define MPI_UNSIGNED_LONG 8
#define MPI_UNSIGNED_LONG_LONG 8
#define MPI_UINT64_T 8
#define MPI_FLOAT 9
#define MPI_DOUBLE 10
#define MPI_C_BOOL 11
#define MPI_CXX_BOOL 11

#define MPI_SUM 1
#define MPI_PROD 2
#define MPI_MIN 3
#define MPI_MAX 4
#define MPI_LAND 5
#define MPI_LOR 6
#define MPI_BAND 7
#define MPI_BOR 8
#define MPI_BXOR 9

__BEGIN_DECLS

RUST("cuport_mpi::mpi_wtime()") double MPI_Wtime(void);
RUST("cuport_mpi::mpi_init()") int MPI_Init(int *, char ***);
RUST("cuport_mpi::mpi_init_thread($out3)") int MPI_Init_thread(int *, char ***, int, int *);
RUST("cuport_mpi::mpi_initialized($out0)") int MPI_Initialized(int *);
RUST("cuport_mpi::mpi_finalize()") int MPI_Finalize(void);
RUST("@stops cuport_mpi::mpi_abort($0, $1)") int MPI_Abort(MPI_Comm, int);
RUST("cuport_mpi::mpi_get_processor_name($0, $out1)") int MPI_Get_processor_name(char *, int *);

RUST("cuport_mpi::mpi_comm_rank($0, $out1)") int MPI_Comm_rank(MPI_Comm, int *);
RUST("cuport_mpi::mpi_comm_size($0, $out1)") int MPI_Comm_size(MPI_Comm, int *);
RUST("cuport_mpi::mpi_comm_dup($0, $out1)") int MPI_Comm_dup(MPI_Comm, MPI_Comm *);
RUST("cuport_mpi::mpi_comm_split($0, $1, $2, $out3)") int MPI_Comm_split(MPI_Comm, int, int, MPI_Comm *);
RUST("cuport_mpi::mpi_comm_split_type($0, $1, $2, $out4)") int MPI_Comm_split_type(MPI_Comm, int, int, MPI_Info, MPI_Comm *);
RUST("cuport_mpi::mpi_comm_free($out0)") int MPI_Comm_free(MPI_Comm *);
RUST("cuport_mpi::mpi_dims_create($0, $1, $2)") int MPI_Dims_create(int, int, int *);
RUST("cuport_mpi::mpi_cart_create($0, $1, $2, $3, $4, $out5)")
int MPI_Cart_create(MPI_Comm, int, const int *, const int *, int, MPI_Comm *);
RUST("cuport_mpi::mpi_cart_coords($0, $1, $2, $3)") int MPI_Cart_coords(MPI_Comm, int, int, int *);
RUST("cuport_mpi::mpi_cart_rank($0, $1, $out2)") int MPI_Cart_rank(MPI_Comm, const int *, int *);
RUST("cuport_mpi::mpi_cart_shift($0, $1, $2, $out3, $out4)") int MPI_Cart_shift(MPI_Comm, int, int, int *, int *);

RUST("cuport_mpi::mpi_type_contiguous($0, $1, $out2)") int MPI_Type_contiguous(int, MPI_Datatype, MPI_Datatype *);
RUST("cuport_mpi::mpi_type_vector($0, $1, $2, $3, $out4)") int MPI_Type_vector(int, int, int, MPI_Datatype, MPI_Datatype *);
RUST("cuport_mpi::mpi_type_commit($out0)") int MPI_Type_commit(MPI_Datatype *);
RUST("cuport_mpi::mpi_type_size($0, $out1)") int MPI_Type_size(MPI_Datatype, int *);
RUST("cuport_mpi::mpi_type_free($out0)") int MPI_Type_free(MPI_Datatype *);

RUST("cuport_mpi::mpi_send($0, $1, $2, $3, $4, $5)") int MPI_Send(const void *, int, MPI_Datatype, int, int, MPI_Comm);
RUST("cuport_mpi::mpi_ssend($0, $1, $2, $3, $4, $5)") int MPI_Ssend(const void *, int, MPI_Datatype, int, int, MPI_Comm);
RUST("cuport_mpi::mpi_recv($0, $1, $2, $3, $4, $5, $out6)") int MPI_Recv(void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Status *);
RUST("cuport_mpi::mpi_isend($0, $1, $2, $3, $4, $5, $out6)")
int MPI_Isend(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
RUST("cuport_mpi::mpi_irecv($0, $1, $2, $3, $4, $5, $out6)")
int MPI_Irecv(void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
RUST("cuport_mpi::mpi_sendrecv(($0, $1, $2, $3, $4), ($5, $6, $7, $8, $9), $10, $out11)")
int MPI_Sendrecv(const void *, int, MPI_Datatype, int, int, void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Status *);
RUST("cuport_mpi::mpi_wait($out0, $out1)") int MPI_Wait(MPI_Request *, MPI_Status *);
RUST("cuport_mpi::mpi_waitall($0, $1, $2)") int MPI_Waitall(int, MPI_Request *, MPI_Status *);
RUST("cuport_mpi::mpi_test($out0, $out1, $out2)") int MPI_Test(MPI_Request *, int *, MPI_Status *);
RUST("cuport_mpi::mpi_probe($0, $1, $2, $out3)") int MPI_Probe(int, int, MPI_Comm, MPI_Status *);
RUST("cuport_mpi::mpi_get_count($0, $1, $out2)") int MPI_Get_count(const MPI_Status *, MPI_Datatype, int *);

RUST("cuport_mpi::mpi_barrier($0)") int MPI_Barrier(MPI_Comm);
RUST("cuport_mpi::mpi_bcast($0, $1, $2, $3, $4)") int MPI_Bcast(void *, int, MPI_Datatype, int, MPI_Comm);
RUST("cuport_mpi::mpi_reduce($0, $1, $2, $3, $4, cuport_mpi::Receivers::Root($5), $6)")
int MPI_Reduce(const void *, void *, int, MPI_Datatype, MPI_Op, int, MPI_Comm);
RUST("cuport_mpi::mpi_reduce($0, $1, $2, $3, $4, cuport_mpi::Receivers::All, $5)")
int MPI_Allreduce(const void *, void *, int, MPI_Datatype, MPI_Op, MPI_Comm);
RUST("cuport_mpi::mpi_reduce($0, $1, $2, $3, $4, cuport_mpi::Receivers::Running, $5)")
int MPI_Scan(const void *, void *, int, MPI_Datatype, MPI_Op, MPI_Comm);
RUST("cuport_mpi::mpi_gather(($0, $1, $2), ($3, $4, $5), Some($6), $7)")
int MPI_Gather(const void *, int, MPI_Datatype, void *, int, MPI_Datatype, int, MPI_Comm);
RUST("cuport_mpi::mpi_gather(($0, $1, $2), ($3, $4, $5), None, $6)")
int MPI_Allgather(const void *, int, MPI_Datatype, void *, int, MPI_Datatype, MPI_Comm);
RUST("cuport_mpi::mpi_scatter(($0, $1, $2), ($3, $4, $5), $6, $7)")
int MPI_Scatter(const void *, int, MPI_Datatype, void *, int, MPI_Datatype, int, MPI_Comm);
RUST("cuport_mpi::mpi_alltoall(($0, $1, $2), ($3, $4, $5), $6)")
int MPI_Alltoall(const void *, int, MPI_Datatype, void *, int, MPI_Datatype, MPI_Comm);
RUST("cuport_mpi::mpi_gatherv(($0, $1, $2), ($3, $4, $5, $6), Some($7), $8)")
int MPI_Gatherv(const void *, int, MPI_Datatype, void *, const int *, const int *, MPI_Datatype, int, MPI_Comm);
RUST("cuport_mpi::mpi_gatherv(($0, $1, $2), ($3, $4, $5, $6), None, $7)")
int MPI_Allgatherv(const void *, int, MPI_Datatype, void *, const int *, const int *, MPI_Datatype, MPI_Comm);
RUST("cuport_mpi::mpi_scatterv(($0, $1, $2, $3), ($4, $5, $6), $7, $8)")
int MPI_Scatterv(const void *, const int *, const int *, MPI_Datatype, void *, int, MPI_Datatype, int, MPI_Comm);

__END_DECLS
