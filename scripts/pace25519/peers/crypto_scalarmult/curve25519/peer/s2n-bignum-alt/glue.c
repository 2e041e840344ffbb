/* On aarch64 these forms are the faster where the multiplier is quick, as on Apple's cores. */
#define FORM(name) name##_alt

#include "s2n_forms.h"
