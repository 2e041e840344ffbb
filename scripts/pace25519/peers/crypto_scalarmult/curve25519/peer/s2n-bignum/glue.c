/* It does not look at the CPU: on x86-64 its plain forms need BMI2 and ADX. */
#if defined(__x86_64__) && !(defined(__BMI2__) && defined(__ADX__))
#define FORM(name) name##_alt
#else
#define FORM(name) name
#endif

#include "s2n_forms.h"
