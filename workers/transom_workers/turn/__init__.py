"""One turn, from its claim to its commit. Start with `runner.py`."""
