"""From a model's guesses to what a user sees: the answer, its steps and its confidence."""
