"""Who people are, and what they may use and read."""
