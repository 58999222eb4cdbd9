#include "files/image/isal.h"

namespace gouraud {

void clear_upper_halves() {
#if defined(__x86_64__)
  // The calling convention keeps nothing in those halves.
  if (__builtin_cpu_supports("avx")) asm volatile("vzeroupper");
#endif
}

}  // namespace gouraud
