/* CUDA arrays, texture objects and the removed texture references, as the host uses them. */
#pragma once

#include <driver_types.h>
#include <vector_types.h>

#define cudaArrayDefault 0u
#define cudaArrayLayered 1u
#define cudaArraySurfaceLoadStore 2u
#define cudaArrayTextureGather 8u

#define cudaTextureType1D 0x01
#define cudaTextureType2D 0x02
#define cudaTextureType3D 0x03
#define cudaTextureType1DLayered 0xF1
#define cudaTextureType2DLayered 0xF2

enum cudaChannelFormatKind {
    cudaChannelFormatKindSigned,
    cudaChannelFormatKindUnsigned,
    cudaChannelFormatKindFloat,
    cudaChannelFormatKindNone,
};
enum cudaTextureAddressMode { cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder };
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum cudaResourceType { cudaResourceTypeArray, cudaResourceTypeLinear = 2, cudaResourceTypePitch2D };

typedef const struct cudaArray *cudaArray_const_t;
RUST("u64") typedef unsigned long long cudaTextureObject_t;

struct RUST("CudaChannelFormatDesc") cudaChannelFormatDesc {
    int x, y, z, w;
    enum cudaChannelFormatKind f;
};

struct cudaResourceDesc {
    enum cudaResourceType resType;
    union {
        struct { cudaArray_t array; } array;
        struct { void *devPtr; struct cudaChannelFormatDesc desc; size_t sizeInBytes; } linear;
        struct { void *devPtr; struct cudaChannelFormatDesc desc; size_t width, height, pitchInBytes; } pitch2D;
    } res;
};

struct RUST("CudaTextureDesc") cudaTextureDesc {
    enum cudaTextureAddressMode addressMode[3];
    enum cudaTextureFilterMode filterMode;
    enum cudaTextureReadMode readMode;
    RUST("srgb") int sRGB;
    float borderColor[4];
    int normalizedCoords;
    unsigned maxAnisotropy;
    enum cudaTextureFilterMode mipmapFilterMode;
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
};

struct RUST("TextureReference") textureReference {
    int normalized;
    enum cudaTextureFilterMode filterMode;
    enum cudaTextureAddressMode addressMode[3];
    struct cudaChannelFormatDesc channelDesc;
    RUST("read_mode") enum cudaTextureReadMode __readMode;
    RUST("object") cudaTextureObject_t __object;
};

#ifdef __cplusplus
#define CUPORT_DEFAULT(value) = value
extern "C" {
#else
#define CUPORT_DEFAULT(value)
#endif

RUST("cuda_create_channel_desc($0, $1, $2, $3, $4)")
struct cudaChannelFormatDesc cudaCreateChannelDesc(int, int, int, int, enum cudaChannelFormatKind);
RUST("@allocates cuda_malloc_array($out0, $1, $2, $3, $4)")
cudaError_t cudaMallocArray(cudaArray_t *, const struct cudaChannelFormatDesc *, size_t, size_t CUPORT_DEFAULT(0), unsigned CUPORT_DEFAULT(0));
RUST("@allocates cuda_malloc_3d_array($out0, $1, $2, $3)")
cudaError_t cudaMalloc3DArray(cudaArray_t *, const struct cudaChannelFormatDesc *, struct cudaExtent, unsigned CUPORT_DEFAULT(0));
RUST("cuda_free_array($0)") cudaError_t cudaFreeArray(cudaArray_t);
RUST("cuda_get_channel_desc($out0, $1)") cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *, cudaArray_const_t);
RUST("cuda_array_get_info($out0, $out1, $out2, $3)")
cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *, struct cudaExtent *, unsigned *, cudaArray_t);

RUST("cuda_memcpy_array(in_array($0, $1, $2), in_memory($3, 0), $4, $5)")
cudaError_t cudaMemcpyToArray(cudaArray_t, size_t, size_t, const void *, size_t, enum cudaMemcpyKind);
RUST("cuda_memcpy_array(in_memory($0, 0), in_array($1, $2, $3), $4, $5)")
cudaError_t cudaMemcpyFromArray(void *, cudaArray_const_t, size_t, size_t, size_t, enum cudaMemcpyKind);
RUST("cuda_memcpy_array(in_array($0, $1, $2), in_array($3, $4, $5), $6, $7)")
cudaError_t cudaMemcpyArrayToArray(cudaArray_t, size_t, size_t, cudaArray_const_t, size_t, size_t, size_t,
                                   enum cudaMemcpyKind CUPORT_DEFAULT(cudaMemcpyDeviceToDevice));
RUST("cuda_memcpy_array_async(in_array($0, $1, $2), in_memory($3, 0), $4, $5, $6)")
cudaError_t cudaMemcpyToArrayAsync(cudaArray_t, size_t, size_t, const void *, size_t, enum cudaMemcpyKind, cudaStream_t CUPORT_DEFAULT(0));
RUST("cuda_memcpy_array_async(in_memory($0, 0), in_array($1, $2, $3), $4, $5, $6)")
cudaError_t cudaMemcpyFromArrayAsync(void *, cudaArray_const_t, size_t, size_t, size_t, enum cudaMemcpyKind, cudaStream_t CUPORT_DEFAULT(0));
RUST("cuda_memcpy_2d_array(in_array($0, $1, $2), in_memory($3, $4), $5, $6, $7)")
cudaError_t cudaMemcpy2DToArray(cudaArray_t, size_t, size_t, const void *, size_t, size_t, size_t, enum cudaMemcpyKind);
RUST("cuda_memcpy_2d_array(in_memory($0, $1), in_array($2, $3, $4), $5, $6, $7)")
cudaError_t cudaMemcpy2DFromArray(void *, size_t, cudaArray_const_t, size_t, size_t, size_t, size_t, enum cudaMemcpyKind);
RUST("cuda_memcpy_2d_array(in_array($0, $1, $2), in_array($3, $4, $5), $6, $7, $8)")
cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t, size_t, size_t, cudaArray_const_t, size_t, size_t, size_t, size_t,
                                     enum cudaMemcpyKind CUPORT_DEFAULT(cudaMemcpyDeviceToDevice));
RUST("cuda_memcpy_2d_array_async(in_array($0, $1, $2), in_memory($3, $4), $5, $6, $7, $8)")
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t, size_t, size_t, const void *, size_t, size_t, size_t, enum cudaMemcpyKind,
                                     cudaStream_t CUPORT_DEFAULT(0));
RUST("cuda_memcpy_2d_array_async(in_memory($0, $1), in_array($2, $3, $4), $5, $6, $7, $8)")
cudaError_t cudaMemcpy2DFromArrayAsync(void *, size_t, cudaArray_const_t, size_t, size_t, size_t, size_t, enum cudaMemcpyKind,
                                       cudaStream_t CUPORT_DEFAULT(0));

RUST("cuda_create_texture_object($out0, $1, $2, $3)")
cudaError_t cudaCreateTextureObject(cudaTextureObject_t *, const struct cudaResourceDesc *, const struct cudaTextureDesc *, const void *);
RUST("cuda_destroy_texture_object($0)") cudaError_t cudaDestroyTextureObject(cudaTextureObject_t);

RUST("cuda_bind_texture($out0, $1, linear_texels($2, $3.read(), $4))")
cudaError_t cudaBindTexture(size_t *, const struct textureReference *, const void *, const struct cudaChannelFormatDesc *,
                            size_t CUPORT_DEFAULT(0xffffffff));
RUST("cuda_bind_texture($out0, $1, pitched_texels($2, $3.read(), $4, $5, $6))")
cudaError_t cudaBindTexture2D(size_t *, const struct textureReference *, const void *, const struct cudaChannelFormatDesc *, size_t, size_t, size_t);
RUST("cuda_bind_texture(PtrMut::null(), $0, array_texels($1))")
cudaError_t cudaBindTextureToArray(const struct textureReference *, cudaArray_const_t, const struct cudaChannelFormatDesc *);
RUST("cuda_unbind_texture($0)") cudaError_t cudaUnbindTexture(const struct textureReference *);

#undef CUPORT_DEFAULT

#ifdef __cplusplus
}

extern "C++" {

/* The types that a texel can have. `scaled` is what a normalised read gives. */
template <class T> struct __cuport_texel {};
#define __TEXEL(T, Scaled) template <> struct __cuport_texel<T> { typedef T type; typedef Scaled scaled; };
#define __TEXELS(T, name) __TEXEL(T, float) __TEXEL(name##1, float1) __TEXEL(name##2, float2) __TEXEL(name##4, float4)
__TEXEL(char, float)
__TEXELS(signed char, char)
__TEXELS(unsigned char, uchar)
__TEXELS(short, short)
__TEXELS(unsigned short, ushort)
__TEXELS(int, int)
__TEXELS(unsigned, uint)
__TEXELS(float, float)

template <class T, class = typename __cuport_texel<T>::type> RUST("channel_desc_of::<$T0>()") cudaChannelFormatDesc cudaCreateChannelDesc();

/* The attribute lets kernels name a variable of this type, and makes it a managed one in the port. */
template <class T, int = cudaTextureType1D, cudaTextureReadMode = cudaReadModeElementType>
struct RUST("TextureReference") __attribute__((device_builtin_texture_type)) texture : textureReference {
    RUST("TextureReference::new::<$C0>($C2, $0, $1, $2)")
    texture(int = 0, cudaTextureFilterMode = cudaFilterModePoint, cudaTextureAddressMode = cudaAddressModeClamp);
    static_assert(sizeof(typename __cuport_texel<T>::type) > 0);
};

RUST("cuda_bind_texture($out0, $p1, linear_texels($2, $3, $4))")
cudaError_t cudaBindTexture(size_t *, const textureReference &, const void *, const cudaChannelFormatDesc &, size_t = 0xffffffff);
RUST("cuda_bind_texture($out0, $p1, pitched_texels($2, $3, $4, $5, $6))")
cudaError_t cudaBindTexture2D(size_t *, const textureReference &, const void *, const cudaChannelFormatDesc &, size_t, size_t, size_t);
RUST("cuda_bind_texture(PtrMut::null(), $p0, array_texels($1))")
cudaError_t cudaBindTextureToArray(const textureReference &, cudaArray_const_t, const cudaChannelFormatDesc &);
RUST("cuda_bind_texture(PtrMut::null(), $p0, array_texels($1))") cudaError_t cudaBindTextureToArray(const textureReference &, cudaArray_const_t);
RUST("cuda_unbind_texture($p0)") cudaError_t cudaUnbindTexture(const textureReference &);

inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference, const void *start, size_t bytes = 0xffffffff) {
    return cudaBindTexture(offset, reference, start, reference.channelDesc, bytes);
}

inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference, const void *start, size_t width, size_t height, size_t pitch) {
    return cudaBindTexture2D(offset, reference, start, reference.channelDesc, width, height, pitch);
}

}
#endif
