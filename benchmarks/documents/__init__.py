"""Reading and indexing documents: `python -m benchmarks.documents growth`, or `index`."""
