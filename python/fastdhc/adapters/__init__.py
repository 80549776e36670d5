"""Turns the graph objects of other libraries into drafts, without importing them."""
