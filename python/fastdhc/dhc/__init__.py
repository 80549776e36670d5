"""Methods built on the H-index rounds, from degree to coreness."""
