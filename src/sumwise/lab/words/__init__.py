"""What the word-level models read: words, vocabularies, categories and dependency trees."""
