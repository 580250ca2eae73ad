"""The index of `index_paths`, and the search that puts its chunks into a request."""
