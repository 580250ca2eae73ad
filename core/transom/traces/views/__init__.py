"""How a trace is shown, in chat and in the console: pure functions of its records, legible on a phone."""
