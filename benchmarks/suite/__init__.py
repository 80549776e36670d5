"""The asv suite, with the inputs and peers that the scripts beside it share."""
