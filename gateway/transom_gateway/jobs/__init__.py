"""What the leading gateway does in the background."""
