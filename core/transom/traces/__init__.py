"""What each answer was made from."""
