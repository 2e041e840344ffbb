/* For a verdict that no caller may ignore. */
#ifndef PACE25519_MUST_USE_H
#define PACE25519_MUST_USE_H

#ifdef __GNUC__
#define MUST_USE __attribute__((warn_unused_result))
#else
#define MUST_USE
#endif

#endif
