"""Delimited text as it is really saved: its head, its dialect, and the table that it holds."""
