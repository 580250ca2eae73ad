"""The commands that run once and exit."""
