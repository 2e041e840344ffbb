"""Builds, checks, measures and exports the pace25519 SUPERCOP package. docs/python.md names the public interface."""

__version__ = "0.3.0"
