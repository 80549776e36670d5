"""What a table means, for text, spreadsheets and DataFrames alike."""
