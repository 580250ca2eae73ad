"""Taking out of a file what its author hid, before the converter reads it.

Each format has a function from the file's bytes to a `Stripped`. Where it cannot tell what is hidden, it refuses.
"""
