"""Labelled problems: public data sets, users' files, splits, and the gold expressions to train on."""
