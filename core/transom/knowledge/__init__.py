"""The stored side of indexed files, recall and channel memory."""
