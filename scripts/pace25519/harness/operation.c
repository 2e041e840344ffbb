#include "operation.h"

#include <string.h>

#include "fail.h"

const function *find_function(const char *name) {
  const function *const lists[] = {functions, batch_functions, prepared_functions,
                                   at_once_functions};
  for (size_t i = 0; i < sizeof lists / sizeof(const function *); i++) {
    for (const function *f = lists[i]; f && f->name; f++) {
      if (strcmp(f->name, name) == 0) return f;
    }
  }
  fail("the request names no function of this operation");
}
