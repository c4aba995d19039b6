"""Public sets that only add to the training corpora. They are noisy, so each holds just the rows that pass checks."""
