#include "ge_windows.h"

void ge_windows_join(quad *total, const ge_lanes *sums, int width) {
  quad_addend part[LANES];
  ge_lanes_to_quad_addends(part, sums);
  for (int j = LANES - 1; j >= 0; j--) {
    for (int i = 0; i < width; i++) quad_double(total);
    quad_add(total, &part[j]);
  }
}
