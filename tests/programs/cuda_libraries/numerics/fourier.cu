#include <cufft.h>

#include "support.h"

void use_cufft() {
    cufftHandle plan, back;
    float *singles = whole_numbers<float>(2 * 3 * 4, 1);
    OK(cufftPlan1d(&plan, 4, CUFFT_C2C, 3));
    OK(cufftExecC2C(plan, (cufftComplex *)singles, (cufftComplex *)singles, CUFFT_INVERSE));
    show("batch", singles, 24);
    OK(cufftDestroy(plan));

    double *reals = whole_numbers<double>(400, 2), *spectrum = whole_numbers<double>(400, 3);
    OK(cufftPlan3d(&plan, 3, 4, 5, CUFFT_D2Z));
    OK(cufftPlan3d(&back, 3, 4, 5, CUFFT_Z2D));
    OK(cufftExecD2Z(plan, reals, (cufftDoubleComplex *)spectrum));
    show("real", spectrum, 3 * 4 * 3 * 2, 1000);
    OK(cufftExecZ2D(back, (cufftDoubleComplex *)spectrum, reals));
    show("and back", reals, 64);

    OK(cufftPlan2d(&plan, 3, 6, CUFFT_D2Z));
    OK(cufftExecD2Z(plan, reals, (cufftDoubleComplex *)reals));
    show("in place", reals, 26, 1000);

    int sizes[2] = {2, 3}, input[2] = {2, 4}, output[2] = {2, 3};
    reals = whole_numbers<double>(400, 4);
    OK(cufftPlanMany(&plan, 2, sizes, input, 2, 17, output, 3, 1, CUFFT_Z2Z, 3));
    OK(cufftExecZ2Z(plan, (cufftDoubleComplex *)reals, (cufftDoubleComplex *)spectrum, CUFFT_FORWARD));
    show("embedded", spectrum, 36, 1000);
    printf("no elements: %d\n", cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
}
