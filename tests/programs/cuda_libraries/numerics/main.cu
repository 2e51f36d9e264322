#include "support.h"

int main() {
    use_small_floats();
    use_curand();
    use_cublas();
    use_cufft();
    use_cusparse();
}
