"""From a row's equation or answer to a gold expression over the quantities of its text."""
