"""Reading results that were made anywhere: CSV, PGN, JSON, DataFrames and rows as dicts.

A source becomes a `Sheet` of text (`sheets`), whose header is matched to a table of column names
(`column_names`, `header_matching`). Its `column_arrays` become `games`, and `combining` joins all
the sources.
"""
