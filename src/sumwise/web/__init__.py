"""The page and the HTTP API. Both are thin: parse, call, show."""
