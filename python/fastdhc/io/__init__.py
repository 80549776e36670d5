"""Files: graphs in, tables and models out."""
