"""Assembly for aarch64."""
