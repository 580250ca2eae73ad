"""What can be looked up: the text of documents, the index of files, and recall of earlier messages."""
