"""What a tournament shows and writes: terminal tables, CSV files and HTML pages."""
