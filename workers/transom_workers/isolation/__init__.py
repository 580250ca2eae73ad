"""Work on other people's files, done in processes that can be capped and killed."""
