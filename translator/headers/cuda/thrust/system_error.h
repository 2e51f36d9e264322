/* What programs catch and throw. The algorithms themselves stop the program when a call fails. */
#pragma once
#include <cuda_runtime.h>
#include <string>

namespace thrust {
namespace system {

struct error_category {};
inline error_category cuda_category() { return {}; }

struct error_code {
    int number;
    int value() const { return number; }
    std::string message() const { return std::string(cudaGetErrorName((cudaError_t)number)) + ": " + cudaGetErrorString((cudaError_t)number); }
};

class system_error : public std::runtime_error {
    error_code code_;

public:
    system_error(int number, error_category, const std::string &what = "")
        : std::runtime_error((what.empty() ? what : what + ": ") + error_code{number}.message()), code_{number} {}
    const error_code &code() const { return code_; }
};

}
using system::cuda_category, system::error_code, system::system_error;
}
