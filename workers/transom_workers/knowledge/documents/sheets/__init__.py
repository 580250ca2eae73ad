"""Spreadsheets. Each format's module fills a `Sheet` with what the file says, and `workbook` keeps what shows."""
