"""The agent loop, which starts in `loop.py`. It stores and posts nothing itself, so it runs with no database."""
