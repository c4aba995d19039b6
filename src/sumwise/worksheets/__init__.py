"""Users' files in; marks, tables and answer keys out."""
