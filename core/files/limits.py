"""The most that a file may hold. Anything past a limit is refused before it is read in full."""

MB = 1024 * 1024

MAX_FILE_BYTES = 50 * MB
MAX_UNPACKED_BYTES = 200 * MB
"""For a ZIP, for Word and Excel files (which are ZIPs), and for all the files of one folder."""
MAX_FILES = 25_000

MAX_ROWS = 200_000
MAX_COLUMNS = 500
MAX_ROWS_ABOVE_HEADER = 20
MAX_EXCEL_CELL = 32_767
"""Excel's own limit, in characters."""

MAX_YAML_BYTES = 10 * MB
MAX_YAML_VALUES = 500_000
"""Counted with every alias written out."""
MAX_DEPTH = 50

MAX_MARKUP_BYTES = 10 * MB
"""For an HTML page, and for the text inside a Word file."""
MAX_PDF_PAGES = 1000
MAX_PASTED_CHARACTERS = 500_000
MAX_PROBLEMS_LISTED = 100
