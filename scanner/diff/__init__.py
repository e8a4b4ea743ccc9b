"""Compares what two versions of an entry point do."""
