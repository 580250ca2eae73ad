"""The queue: each message from its arrival until its reply is posted."""
