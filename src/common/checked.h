/* The hooks of the checking build (docs/checks.md), in which every field element carries the bound
   that its history allows. In every other build CHECKED drops its arguments. */
#ifndef PACE25519_CHECKED_H
#define PACE25519_CHECKED_H

#ifndef CHECK_BOUNDS
#define CHECKED(...)
#else
#define CHECKED(...) __VA_ARGS__

#define bounds_of CRYPTO_NAMESPACE(bounds_of)
#define bounds_require CRYPTO_NAMESPACE(bounds_require)
#define bounds_declare CRYPTO_NAMESPACE(bounds_declare)
#define bounds_fe CRYPTO_NAMESPACE(bounds_fe)
#define FE_REDUCED CRYPTO_NAMESPACE(bounds_fe_reduced)
#define FE_LOOSE CRYPTO_NAMESPACE(bounds_fe_loose)

/* Describes a C type that holds elements. Its bounds are levels, from 1 for the tightest. */
typedef struct bounds_type bounds_type;

/* The level that the object carries, once its value is seen to meet it. */
int bounds_of(const bounds_type *type, const void *object, const char *where);
/* Aborts if the object carries a looser level. */
void bounds_require(const bounds_type *type, const void *object, int level, const char *where);
/* For a result that is about to be written. Its value is checked when it is used. */
void bounds_declare(const bounds_type *type, void *object, int level, const char *where);

/* The type fe, and the levels of the two bounds that its fe_limbs.h names. */
extern const bounds_type bounds_fe;
extern const int FE_REDUCED, FE_LOOSE;

#define fe_bound(a) bounds_of(&bounds_fe, a, __func__)
#define fe_require(a, level) bounds_require(&bounds_fe, a, level, __func__)
#define fe_declare(r, level) bounds_declare(&bounds_fe, r, level, __func__)
#endif

#endif
