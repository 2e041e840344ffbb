/* The building blocks of one of our own signature directories. A call does its step `items` times,
   each on the last one's result where there is one, so the figures are latencies. */
#include "bytes.h"
#include "fail.h"
#include "ge.h"
#include "operation.h"
#include "streams.h"
#include "verify.h"

/* Below 2^248, which suits every field. */
static fe element(const arguments *a) {
  const unsigned char *s = a->key;
  return (fe)FE(load64_le(s), load64_le(s + 8), load64_le(s + 16), load64_le(s + 24) >> 8);
}

#if __has_include("ge_lanes.h")
#include "parts_lanes.h"
#elif __has_include("ge_combs.h")
#include "parts_comb.h"
#else
#include "parts_serial.h"
#endif

static void prepare(arguments *a) {
  draw(a->in, a->in_length);
  draw(a->key, SPARE_BYTES);
}

/* Encodings of points, since decompression gives up early on anything else. */
static void prepare_points(arguments *a) {
  if (32 * a->items > SPARE_BYTES) fail("too many points");
  for (size_t i = 0; i < a->items; i++) {
    ge_extended p;
    do {
      draw(a->key + 32 * i, 32);
    } while (!ge_decode_one_negated_vartime(&p, a->key + 32 * i));
  }
}

static int invert(arguments *a) {
  fe x = element(a);
  for (size_t i = 0; i < a->items; i++) fe_invert(&x, &x);
  return 0;
}

static int decompress(arguments *a) {
  const unsigned char *encodings[GE_DECODE_GROUP];
  ge_extended p[GE_DECODE_GROUP];
  int refused = 0;
  for (size_t done = 0; done < a->items;) {
    int count = 0;
    while (count < GE_DECODE_GROUP && done < a->items) encodings[count++] = a->key + 32 * done++;
    refused |= ge_decode_negated_vartime(p, encodings, count) != (1U << count) - 1;
  }
  return refused;
}

static int challenge(arguments *a) {
  const signed_message sm = {
      .signature = a->key, .key = a->key + 32, .message = a->in, .length = a->in_length};
  sc h;
  for (size_t i = 0; i < a->items; i++) {
    verify_challenge(&h, &sm);
    sc_to_bytes(a->key, &h);
  }
  return 0;
}

const function part_functions[] = {
    {"fe_mul", prepare, multiply},     {"fe_square", prepare, square},
    {"fe_invert", prepare, invert},    {"lookup_add", prepare, look_up_and_add},
    {"double", prepare, double_point}, {"decompress", prepare_points, decompress},
    {"challenge", prepare, challenge}, {0}};
