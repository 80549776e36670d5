"""What every layer uses: errors, limits, progress and array helpers."""
