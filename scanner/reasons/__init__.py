"""Reads comments, commits and pages as text that is tied to the items of the code."""
