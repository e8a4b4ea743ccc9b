"""The personal store: memories, runs and history that are never committed."""
