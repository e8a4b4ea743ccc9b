"""Findings as a gate for continuous integration."""
