"""The SQL record, on SQLite or PostgreSQL through one code path.

Each subject of core has plain functions over its own tables. They take a transaction first, so a caller can compose
several into one atomic step and hand it to `Store.read` or `Store.write`.
"""
