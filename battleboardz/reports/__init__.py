"""What a tournament shows and writes: text for the terminal, CSV files and HTML pages."""
