// The only code that may run on any processor, so it is compiled without the kernel's options.
#include "kernel.h"

int blindsum_supported(void) {
#if defined(KERNEL_ifma)
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512ifma");
#elif defined(KERNEL_avx2)
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
  return 1;
#endif
}
