"""Invariants that people recorded, and that no longer hold."""
