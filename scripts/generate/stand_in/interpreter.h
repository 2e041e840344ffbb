/* Runs the steps of a vector formula, one lane at a time. formulas/vector.py says what each
   operation does. It is for checks alone: slow, and not constant-time. */
#include <stdint.h>
#include <string.h>

typedef enum {
  CONSTANT,
  LOAD,
  STORE,
  BROADCAST_32,
  ADD,
  SUB,
  AND,
  XOR,
  ADD_LOW_52,
  ADD_HIGH_52,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  SHIFT_RIGHT_SIGNED,
  SHUFFLE,
  PICK,
  PERMUTE_BY,
  REPLACE
} operation;

typedef struct {
  operation what;
  unsigned short source[3];
  uint64_t number[8]; /* a constant; a shift; or an argument, an offset, and bytes for each pass */
} step;

static inline unsigned char *place(const step *s, void *const arguments[], unsigned passes) {
  return (unsigned char *)arguments[s->number[0]] + s->number[1] + s->number[2] * passes;
}

/* Like the instruction, it ignores the factors' upper bits. */
static inline uint64_t half_product(uint64_t a, uint64_t b, int from_bit) {
  const uint64_t mask = UINT64_MAX >> 12;
  return (uint64_t)((unsigned __int128)(a & mask) * (b & mask) >> from_bit) & mask;
}

static inline uint64_t lane_of_two(const uint64_t *a, const uint64_t *b, uint64_t i, unsigned n) {
  return i < n ? a[i] : i < 2 * n ? b[i - n] : 0;
}

static inline uint64_t word_32(const void *words, uint64_t i) {
  uint32_t word;
  memcpy(&word, (const unsigned char *)words + 4 * i, 4);
  return word;
}

#define EACH(value)                                \
  for (unsigned i = 0; i < n; i++) r[i] = (value); \
  break

static void run(const step *steps, size_t count, unsigned n, void *const arguments[],
                unsigned passes) {
  uint64_t result[count][8];

  for (; passes; passes--) {
    for (const step *s = steps; s < steps + count; s++) {
      const uint64_t *a = result[s->source[0]], *b = result[s->source[1]],
                     *c = result[s->source[2]];
      uint64_t *r = result[s - steps];

      switch (s->what) {
        case CONSTANT:
          EACH(s->number[i]);
        case LOAD:
          memcpy(r, place(s, arguments, passes), 8 * n);
          break;
        case STORE:
          memcpy(place(s, arguments, passes), a, 8 * n);
          break;
        case BROADCAST_32:
          EACH(word_32(place(s, arguments, passes), 0) * 0x100000001);
        case ADD:
          EACH(a[i] + b[i]);
        case SUB:
          EACH(a[i] - b[i]);
        case AND:
          EACH(a[i] & b[i]);
        case XOR:
          EACH(a[i] ^ b[i]);
        case ADD_LOW_52:
          EACH(a[i] + half_product(b[i], c[i], 0));
        case ADD_HIGH_52:
          EACH(a[i] + half_product(b[i], c[i], 52));
        case SHIFT_LEFT:
          EACH(a[i] << s->number[0]);
        case SHIFT_RIGHT:
          EACH(a[i] >> s->number[0]);
        case SHIFT_RIGHT_SIGNED:
          EACH((uint64_t)((int64_t)a[i] >> s->number[0]));
        case SHUFFLE:
          EACH(lane_of_two(a, c, b[i], n));
        case PICK:
          EACH(lane_of_two(a, c, b[i] % (2 * n), n));
        case PERMUTE_BY:
          EACH(word_32(b, a[i] % (2 * n)) | word_32(b, (a[i] >> 32) % (2 * n)) << 32);
        case REPLACE:
          EACH((b[i] & ~a[i]) | (c[i] & a[i]));
      }
    }
  }
}
