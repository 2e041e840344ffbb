"""Builds, checks, measures and exports the pace25519 SUPERCOP package. docs/python.md names the public interface."""

import sys

from ._moved import Finder

__version__ = "0.3.0"

sys.meta_path.insert(0, Finder())
