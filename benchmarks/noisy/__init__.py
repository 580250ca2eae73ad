"""Quiet chats beside one person who asks too much."""
