/* pace25519.h for Python, as plain functions. pace25519_crypto/__init__.py makes classes of them.
   Secrets and verifiers live in capsules. The lists that it passes are its own, so they keep their
   items alive while the GIL is released. */
#define Py_LIMITED_API 0x030b0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <errno.h>
#include <pace25519.h>
#include <string.h>

#define SECRET "pace25519_crypto.secret"
#define VERIFIER "pace25519_crypto.verifier"
#define FUNCTION(name) static PyObject *name(PyObject *Py_UNUSED(module), PyObject *arguments)
/* For the most frequent calls, which parsing a tuple would slow by several percent. */
#define FAST_FUNCTION(name) \
  static PyObject *name(PyObject *Py_UNUSED(module), PyObject *const *given, Py_ssize_t count)
#define WITHOUT_GIL(statement)                  \
  do {                                          \
    PyThreadState *saved = PyEval_SaveThread(); \
    statement;                                  \
    PyEval_RestoreThread(saved);                \
  } while (0)

typedef uint8_t key[32];
typedef uint8_t signature[PACE25519_SIGNATURE_BYTES];

typedef struct {
  key bytes;
  pace25519_signer signer;
} secret;

static PyObject *refuse(const char *why) { return PyErr_SetString(PyExc_ValueError, why), NULL; }

static PyObject *bytes_of(const uint8_t *x, Py_ssize_t size) {
  return PyBytes_FromStringAndSize((const char *)x, size);
}

/* ---- Converters, for PyArg_ParseTuple's O& ---- */

/* Copies the object if it has that size. Returns its size, or -1 with an exception. */
static Py_ssize_t copy_if_sized(void *x, Py_ssize_t size, PyObject *object) {
  Py_buffer view;
  if (PyObject_GetBuffer(object, &view, PyBUF_SIMPLE)) return -1;
  const Py_ssize_t found = view.len;
  if (found == size) memcpy(x, view.buf, (size_t)size);
  PyBuffer_Release(&view);
  return found;
}

static int to_key(PyObject *object, void *x) {
  const Py_ssize_t size = copy_if_sized(x, sizeof(key), object);
  if (size >= 0 && size != sizeof(key))
    PyErr_Format(PyExc_ValueError, "a key has 32 bytes, not %zd", size);
  return size == sizeof(key);
}

/* One of another length is invalid, so it becomes one whose S every rule refuses. */
static int to_signature(PyObject *object, void *x) {
  memset(x, 0xff, sizeof(signature));
  return copy_if_sized(x, sizeof(signature), object) >= 0;
}

static int to_rule(PyObject *object, void *x) {
  const long rule = PyLong_AsLong(object);
  if (rule >= PACE25519_RFC8032 && rule <= PACE25519_OPENSSL)
    return *(pace25519_rule *)x = (pace25519_rule)rule, 1;
  if (!PyErr_Occurred()) refuse("there is no such rule");
  return 0;
}

static int to_secret(PyObject *object, void *x) {
  return (*(secret **)x = PyCapsule_GetPointer(object, SECRET)) != NULL;
}

/* ---- Keys ---- */

static void free_wiped(void *x, size_t size) {
  if (x) pace25519_wipe(x, size);
  PyMem_Free(x);
}

static void free_secret(PyObject *capsule) {
  free_wiped(PyCapsule_GetPointer(capsule, SECRET), sizeof(secret));
}

FUNCTION(new_secret) {
  secret *s = PyMem_Calloc(1, sizeof *s);
  PyObject *capsule = NULL;

  if (!s) return PyErr_NoMemory();
  if (!PyTuple_Size(arguments) && pace25519_random_secret(s->bytes))
    PyErr_SetFromErrno(PyExc_OSError);
  else if (PyArg_ParseTuple(arguments, "|O&", to_key, s->bytes))
    capsule = PyCapsule_New(s, SECRET, free_secret);
  if (!capsule) free_wiped(s, sizeof *s);
  return capsule;
}

FUNCTION(secret_bytes) {
  secret *s;
  return PyArg_ParseTuple(arguments, "O&", to_secret, &s) ? bytes_of(s->bytes, sizeof(key)) : NULL;
}

FUNCTION(public_bytes) {
  key k;
  return PyArg_ParseTuple(arguments, "O&", to_key, k) ? bytes_of(k, sizeof k) : NULL;
}

FUNCTION(make_signer) {
  secret *s;
  key k;
  if (!PyArg_ParseTuple(arguments, "O&", to_secret, &s)) return NULL;
  WITHOUT_GIL(pace25519_signer_from_seed(&s->signer, k, s->bytes));
  return bytes_of(k, sizeof k);
}

/* ---- Ed25519 ---- */

typedef struct {
  Py_buffer data, context; /* plain Ed25519 has no context object */
  int prehashed;
} message;

static int is_allowed(const message *m) {
  if (m->prehashed && m->data.len != PACE25519_DIGEST_BYTES) refuse("a digest has 64 bytes");
  else if (m->context.len > PACE25519_CONTEXT_MAX_BYTES) refuse("a context has at most 255 bytes");
  else if (m->context.obj && !m->context.len && !m->prehashed) refuse("the context is empty");
  else return 1;
  return 0;
}

static void release(message *m) { PyBuffer_Release(&m->data), PyBuffer_Release(&m->context); }

/* From the data, and the optional context and flag. On failure, nothing is left to release. */
static int read_message(message *m, PyObject *data, PyObject *const *more, Py_ssize_t count) {
  m->data.obj = m->context.obj = NULL, m->context.buf = NULL, m->context.len = 0;
  m->prehashed = count > 1 && more[1] == Py_True;
  if (!PyObject_GetBuffer(data, &m->data, PyBUF_SIMPLE) &&
      (count < 1 || !PyObject_GetBuffer(more[0], &m->context, PyBUF_SIMPLE)) && is_allowed(m))
    return 1;
  return release(m), 0;
}

static int at_least(Py_ssize_t needed, Py_ssize_t count) {
  return count >= needed || PyErr_BadArgument();
}

static PyObject *changed(void) {
  return PyErr_SetString(PyExc_RuntimeError, "the data changed while it was signed"), NULL;
}

static int sign_message(signature out, const pace25519_signer *signer, const message *m) {
  const size_t length = (size_t)m->data.len, extra = (size_t)m->context.len;
  if (m->prehashed) return pace25519_sign_ph(out, signer, m->data.buf, m->context.buf, extra);
  if (extra) return pace25519_sign_ctx(out, signer, m->data.buf, length, m->context.buf, extra);
  return pace25519_sign(out, signer, m->data.buf, length);
}

FAST_FUNCTION(sign) {
  message m;
  secret *s;
  signature out;
  int status;

  if (!at_least(2, count) || !to_secret(given[0], &s) ||
      !read_message(&m, given[1], given + 2, count - 2))
    return NULL;
  WITHOUT_GIL(status = sign_message(out, &s->signer, &m));
  release(&m);
  return status ? changed() : bytes_of(out, sizeof out);
}

static int verify_message(const signature s, const key k, const message *m, pace25519_rule rule) {
  const size_t length = (size_t)m->data.len, extra = (size_t)m->context.len;
  if (m->prehashed) return pace25519_verify_ph(s, k, m->data.buf, m->context.buf, extra, rule);
  if (extra) return pace25519_verify_ctx(s, k, m->data.buf, length, m->context.buf, extra, rule);
  return pace25519_verify(s, k, m->data.buf, length, rule);
}

FAST_FUNCTION(verify) {
  message m;
  pace25519_rule rule;
  signature s;
  key k;
  int status;

  if (!at_least(4, count) || !to_signature(given[0], s) || !to_key(given[1], k) ||
      !to_rule(given[3], &rule) || !read_message(&m, given[2], given + 4, count - 4))
    return NULL;
  WITHOUT_GIL(status = verify_message(s, k, &m, rule));
  release(&m);
  return PyBool_FromLong(status == 0);
}

static void free_verifier(PyObject *capsule) {
  pace25519_verifier_free(PyCapsule_GetPointer(capsule, VERIFIER));
}

FUNCTION(new_verifier) {
  pace25519_verifier *verifier;
  pace25519_rule rule;
  key k;

  if (!PyArg_ParseTuple(arguments, "O&O&", to_key, k, to_rule, &rule)) return NULL;
  WITHOUT_GIL(verifier = pace25519_verifier_new(k, rule)); /* which keeps errno */
  if (!verifier) return errno == ENOMEM ? PyErr_NoMemory() : refuse("the rule refuses this key");
  PyObject *capsule = PyCapsule_New(verifier, VERIFIER, free_verifier);
  if (!capsule) pace25519_verifier_free(verifier);
  return capsule;
}

FUNCTION(verifier_verify) {
  PyObject *capsule;
  Py_buffer data;
  signature s;
  int status = -1;

  if (!PyArg_ParseTuple(arguments, "OO&y*", &capsule, to_signature, s, &data)) return NULL;
  const pace25519_verifier *verifier = PyCapsule_GetPointer(capsule, VERIFIER);
  if (verifier)
    WITHOUT_GIL(status = pace25519_verifier_verify(verifier, s, data.buf, (size_t)data.len));
  PyBuffer_Release(&data);
  return verifier ? PyBool_FromLong(status == 0) : NULL;
}

/* ---- X25519 ---- */

FUNCTION(x25519_public) {
  secret *s;
  key k;
  if (!PyArg_ParseTuple(arguments, "O&", to_secret, &s)) return NULL;
  WITHOUT_GIL(pace25519_x25519_public(k, s->bytes));
  return bytes_of(k, sizeof k);
}

FUNCTION(x25519) {
  secret *s;
  key k;
  int status;
  if (!PyArg_ParseTuple(arguments, "O&O&", to_secret, &s, to_key, k)) return NULL;
  /* Written in place, the shared secret has no second copy to wipe. */
  PyObject *shared = bytes_of(NULL, sizeof k);
  if (!shared) return NULL;
  uint8_t *place = (uint8_t *)PyBytes_AsString(shared);
  WITHOUT_GIL(status = pace25519_x25519(place, s->bytes, k));
  if (!status) return shared;
  Py_DECREF(shared);
  Py_RETURN_NONE;
}

/* ---- Lists ---- */

/* Arrays for one call on a list. Each job uses those that it needs. */
typedef struct {
  size_t count;
  Py_buffer *views;
  pace25519_entry *entries;
  pace25519_request *requests;
  signature *signatures;
  key *secrets, *keys;
  uint8_t *valid;
  pace25519_rule rule;
} arrays;

typedef struct {
  int (*read)(arrays *a, size_t i, PyObject *item);
  int (*run)(arrays *a); /* without the GIL; nonzero if a message changed */
  PyObject *(*result)(const arrays *a, size_t i);
} job;

static int allocate(arrays *a, size_t n) {
  const size_t each = sizeof *a->views + sizeof *a->entries + sizeof *a->requests +
                      sizeof(signature) + 2 * sizeof(key) + 1;
  if (!(a->views = PyMem_Calloc(n, each))) return PyErr_NoMemory(), 0;
  a->count = n;
  a->entries = (void *)(a->views + n), a->requests = (void *)(a->entries + n);
  a->signatures = (void *)(a->requests + n), a->secrets = (void *)(a->signatures + n);
  a->keys = a->secrets + n, a->valid = (void *)(a->keys + n);
  return 1;
}

static PyObject *on_list(const job *j, PyObject *arguments) {
  PyObject *list, *results = NULL;
  arrays a = {0};
  size_t done = 0;
  int status = 0;

  if (!PyArg_ParseTuple(arguments, "O!|O&", &PyList_Type, &list, to_rule, &a.rule) ||
      !allocate(&a, (size_t)PyList_Size(list)))
    return NULL;
  while (done < a.count && j->read(&a, done, PyList_GetItem(list, (Py_ssize_t)done))) done++;
  if (done == a.count) {
    WITHOUT_GIL(status = j->run(&a));
    results = status ? changed() : PyList_New((Py_ssize_t)a.count);
  }
  for (size_t i = 0; i < done; i++) {
    PyObject *result = results ? j->result(&a, i) : NULL;
    if (result) PyList_SetItem(results, (Py_ssize_t)i, result);
    else Py_CLEAR(results);
    PyBuffer_Release(&a.views[i]);
  }
  pace25519_wipe(a.secrets, a.count * sizeof(key));
  PyMem_Free(a.views);
  return results;
}

static int read_entry(arrays *a, size_t i, PyObject *item) {
  Py_buffer *data = &a->views[i];
  if (!PyArg_ParseTuple(item, "O&O&y*", to_key, a->keys[i], to_signature, a->signatures[i], data))
    return 0;
  a->entries[i] = (pace25519_entry){a->signatures[i], a->keys[i], data->buf, (size_t)data->len};
  return 1;
}

static int run_batch(arrays *a) {
  const int status = pace25519_verify_batch(a->valid, a->entries, a->count, a->rule);
  return (void)status, 0; /* the verdicts say more */
}

static PyObject *verdict(const arrays *a, size_t i) { return PyBool_FromLong(a->valid[i]); }

FUNCTION(verify_batch) { return on_list(&(job){read_entry, run_batch, verdict}, arguments); }

static int read_request(arrays *a, size_t i, PyObject *item) {
  Py_buffer *data = &a->views[i];
  secret *s;
  if (!PyArg_ParseTuple(item, "O&y*", to_secret, &s, data)) return 0;
  a->requests[i] = (pace25519_request){&s->signer, data->buf, (size_t)data->len};
  return 1;
}

static int run_signing(arrays *a) {
  return pace25519_sign_many(a->signatures, a->requests, a->count);
}

static PyObject *signature_of(const arrays *a, size_t i) {
  return bytes_of(a->signatures[i], sizeof(signature));
}

FUNCTION(sign_many) { return on_list(&(job){read_request, run_signing, signature_of}, arguments); }

static int read_keys(arrays *a, size_t i, PyObject *item) {
  secret *s;
  if (!PyArg_ParseTuple(item, "O&|O&", to_secret, &s, to_key, a->keys[i])) return 0;
  memcpy(a->secrets[i], s->bytes, sizeof(key));
  return 1;
}

/* Both put their results in the place of the secrets. */
static int run_public(arrays *a) {
  return pace25519_x25519_public_many(a->secrets, (const key *)a->secrets, a->count), 0;
}

static int run_exchange(arrays *a) {
  const int status =
      pace25519_x25519_many(a->secrets, (const key *)a->secrets, (const key *)a->keys, a->count);
  return (void)status, 0; /* the results show which are zeros */
}

static PyObject *point_or_none(const arrays *a, size_t i) {
  volatile uint8_t any = 0; /* so that the loop does not end at a secret's first set bit */
  for (size_t k = 0; k < sizeof(key); k++) any |= a->secrets[i][k];
  return any ? bytes_of(a->secrets[i], sizeof(key)) : Py_NewRef(Py_None);
}

FUNCTION(x25519_public_many) {
  return on_list(&(job){read_keys, run_public, point_or_none}, arguments);
}

FUNCTION(x25519_many) { return on_list(&(job){read_keys, run_exchange, point_or_none}, arguments); }

/* ---- The module ---- */

FUNCTION(backend) {
  return PyArg_ParseTuple(arguments, "") ? PyUnicode_FromString(pace25519_backend()) : NULL;
}

PyMODINIT_FUNC PyInit__native(void) {
  /* clang-format off */
#define METHOD(name) {#name, name, METH_VARARGS, NULL}
#define FAST(name) {#name, (PyCFunction)(void (*)(void))(name), METH_FASTCALL, NULL}
  static PyMethodDef methods[] = {
      METHOD(new_secret), METHOD(secret_bytes), METHOD(public_bytes), METHOD(make_signer),
      FAST(sign), FAST(verify), METHOD(new_verifier), METHOD(verifier_verify),
      METHOD(x25519_public), METHOD(x25519), METHOD(verify_batch), METHOD(sign_many),
      METHOD(x25519_public_many), METHOD(x25519_many), METHOD(backend), {0}};
  /* clang-format on */
  static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "_native", .m_methods = methods};
  return PyModuleDef_Init(&module);
}
