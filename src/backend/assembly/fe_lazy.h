/* The lazy sums of these back ends are inside their assembly, so C gets the reduced one. */
#ifndef PACE25519_FE_LAZY_H
#define PACE25519_FE_LAZY_H

#include "fe.h"

#define fe_sub_lazy fe_sub

#endif
