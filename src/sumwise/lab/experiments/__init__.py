"""The papers' tables and figures: what to train, the stored results, and the page that is made from them."""
