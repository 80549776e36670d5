"""One path from a source and a method to rows, in this process or on Dask."""
