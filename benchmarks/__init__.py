"""Scripts that print the manual's tables: python -m benchmarks.NAME. The asv suite is in suite/."""
