"""The console: server-rendered pages for people who have signed in."""
