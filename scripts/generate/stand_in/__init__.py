"""Slow stand-ins for the AVX-512 assembly, so that a CPU without AVX-512 can run those directories."""

from . import ifma, narrowing

# By back end: what turns a directory's files into ones that need no AVX-512.
REPLACEMENTS = {"ifma": ifma.replace_vector_code, "sha512-avx512": narrowing.replace_vector_code}
