"""Starts a build's program on this machine and talks to it, for checking and for measuring alike."""
