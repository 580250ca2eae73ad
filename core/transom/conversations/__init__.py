"""Conversations, and all that was said and sent in them."""
