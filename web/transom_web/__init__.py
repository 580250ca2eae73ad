"""Everything that is served over HTTP: health, metrics and the console."""
