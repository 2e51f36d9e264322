// Linked into an original, around its launches. With CUPORT_DUMP set, it writes down the buffers of each launch, before
// and after it, as a port does. docs/reference/verifying.md has the format.

#include <cuda.h>
#include <cuda_runtime.h>
#include <cxxabi.h>
#include <dlfcn.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <string>
#include <vector>

namespace {

struct Buffer {
    uint64_t argument;
    void* start;
    std::vector<char> before, after;
};

template <class F> F* driver(const char* name) {
    static void* library = dlopen("libcuda.so.1", RTLD_NOW);
    return library ? reinterpret_cast<F*>(dlsym(library, name)) : nullptr;
}

// The file is made only once there is a launch to write, so a driver that cannot tell parameters leaves none.
FILE* trace() {
    static FILE* file = std::fopen(std::getenv("CUPORT_DUMP"), "wb");
    return file;
}

void put(uint64_t number) { std::fwrite(&number, sizeof number, 1, trace()); }

template <class Bytes> void put_bytes(const Bytes& bytes) {
    put(bytes.size());
    std::fwrite(bytes.data(), 1, bytes.size(), trace());
}

// "math::scale" for "void math::scale<2>(float*)".
std::string plain_name(const char* symbol) {
    char* demangled = std::strncmp(symbol, "_Z", 2) ? nullptr : abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr);
    std::string name = demangled ? demangled : symbol, anonymous = "(anonymous namespace)::";
    std::free(demangled);
    for (size_t at; (at = name.find(anonymous)) != name.npos;) name.erase(at, anonymous.size());
    name = name.substr(0, name.find_first_of("<("));
    return name.substr(name.rfind(' ') + 1);
}

void download(std::vector<Buffer>& buffers, std::vector<char> Buffer::*contents) {
    cudaDeviceSynchronize();
    for (Buffer& buffer : buffers) {
        cudaMemcpy((buffer.*contents).data(), buffer.start, (buffer.*contents).size(), cudaMemcpyDefault);
    }
}

thread_local bool is_launching = false;
std::mutex turn;
// How many more bytes the trace may take.
int64_t room = int64_t(1) << 30;

// Launches, and traces that unless the stream is being captured. `kernel` gives the driver's handle.
template <class Kernel, class Launch>
cudaError_t traced(Kernel kernel, void** arguments, cudaStream_t stream, Launch launch) {
    if (!std::getenv("CUPORT_DUMP") || is_launching) return launch();
    static auto parameter = driver<CUresult(void*, size_t, size_t*, size_t*)>("cuKernelGetParamInfo");
    static auto kernel_name = driver<CUresult(const char**, void*)>("cuKernelGetName");
    static auto range = driver<CUresult(CUdeviceptr*, size_t*, CUdeviceptr)>("cuMemGetAddressRange_v2");
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusActive;
    cudaStreamIsCapturing(stream, &capture);
    const char* symbol = nullptr;
    void* handle = kernel();
    if (capture != cudaStreamCaptureStatusNone || !parameter || !kernel_name || kernel_name(&symbol, handle) || !trace()) {
        return launch();
    }

    std::lock_guard<std::mutex> lock(turn);
    if ((room -= 64) <= 0) return launch();
    std::vector<Buffer> buffers;
    // Any aligned word that lies in an allocation is taken for a pointer.
    for (size_t index = 0, offset, size; parameter(handle, index, &offset, &size) == CUDA_SUCCESS; index++) {
        for (size_t at = 0; at + sizeof(CUdeviceptr) <= size; at += sizeof(CUdeviceptr)) {
            CUdeviceptr word, base;
            size_t length;
            std::memcpy(&word, static_cast<char*>(arguments[index]) + at, sizeof word);
            if (!word || range(&base, &length, word) != CUDA_SUCCESS) continue;
            size_t rest = base + length - word;
            if ((room -= 2 * rest) <= 0) return launch();
            buffers.push_back({index + 1, reinterpret_cast<void*>(word), std::vector<char>(rest), std::vector<char>(rest)});
        }
    }
    download(buffers, &Buffer::before);
    is_launching = true;
    cudaError_t status = launch();
    is_launching = false;
    if (status != cudaSuccess) return status;
    download(buffers, &Buffer::after);

    put_bytes(plain_name(symbol));
    put(buffers.size());
    for (const Buffer& buffer : buffers) {
        put(buffer.argument);
        put_bytes(std::string());
        put_bytes(buffer.before);
        put_bytes(buffer.after);
    }
    std::fflush(trace());
    return status;
}

void* handle_of(const void* function) {
    cudaKernel_t kernel = nullptr;
    cudaGetKernel(&kernel, function);
    return kernel;
}

}  // namespace

#define WRAP(name, handle, default_stream)                                                                     \
    extern "C" cudaError_t __real_##name(void*, dim3, dim3, void**, size_t, cudaStream_t);                     \
    extern "C" cudaError_t __wrap_##name(void* f, dim3 grid, dim3 block, void** a, size_t n, cudaStream_t s) { \
        return traced([=] { return handle; }, a, s ? s : default_stream,                                       \
                      [=] { return __real_##name(f, grid, block, a, n, s); });                                 \
    }

WRAP(cudaLaunchKernel, handle_of(f), cudaStreamLegacy)
WRAP(cudaLaunchKernel_ptsz, handle_of(f), cudaStreamPerThread)
WRAP(cudaLaunchCooperativeKernel, handle_of(f), cudaStreamLegacy)
WRAP(cudaLaunchCooperativeKernel_ptsz, handle_of(f), cudaStreamPerThread)
#if CUDART_VERSION >= 13000
WRAP(__cudaLaunchKernel, f, cudaStreamLegacy)
WRAP(__cudaLaunchKernel_ptsz, f, cudaStreamPerThread)
#endif
