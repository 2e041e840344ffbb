"""The instructions of aarch64."""
