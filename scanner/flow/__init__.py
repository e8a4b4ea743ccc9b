"""What an entry point does: terms, a tree of steps over them, and the questions that rules ask of it."""
