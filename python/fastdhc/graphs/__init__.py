"""The one internal form of graphs, and the rules that turn any input into it."""
