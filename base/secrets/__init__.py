"""Finds secrets in text, and takes them out of source files as they are read."""
