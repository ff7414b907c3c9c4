/* Whether this CPU has the instructions that the kernels use.
 *
 * SPDX-License-Identifier: MIT
 */
#include "iso/fp.h"

#ifdef ISO_NEEDS_ADX
#include <cpuid.h>
#endif

const char *iso_cpu_problem(void)
{
#ifdef ISO_NEEDS_ADX
    unsigned a, b, c, d;
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || !(b & bit_BMI2) || !(b & bit_ADX))
        return "this library was built for x86-64 with BMI2 and ADX, which this CPU lacks; "
               "build it again with --target portable";
#endif
    return NULL;
}
