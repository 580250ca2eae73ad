"""What recall and the document index share: words, BM25, vectors and embedders."""
