"""The ways to reach a model: a compatible server, litellm, or this process."""
