"""The agent loop made durable. Start with `durable.py`; `chat`, `heartbeat` and `compaction` are the kinds of turn."""
