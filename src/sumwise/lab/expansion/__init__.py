"""The training side of thought expansion. It imports no torch, so that its worker processes start quickly."""
