"""Programs for those who work on the project: each runs as `python -m upkeep.NAME`."""
