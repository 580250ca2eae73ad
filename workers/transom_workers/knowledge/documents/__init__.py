"""One reader for every file: attachments, `read`, `web_fetch` and the index.

Any of it can be slow or crash, so it runs through `isolation.pool.isolated`. The child imports this package, which is
why it imports nothing else of Transom's that is large, and each library only for its own format.
"""
