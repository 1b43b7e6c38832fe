"""The one reader for tables that users save: CSV, workbooks, JSON Lines, Parquet and GIS files."""

from placebench.readers.tables.header import MissingColumn
from placebench.readers.tables.reader import Sheet, headers_of, read_table, scan_table

__all__ = ["MissingColumn", "Sheet", "headers_of", "read_table", "scan_table"]
