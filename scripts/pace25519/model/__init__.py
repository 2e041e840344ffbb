"""What every layer talks about. With runs.py and stats.py, this imports no other layer."""
