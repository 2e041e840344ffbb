"""A symbolic run of a routine, as far as it is the same on every architecture."""
