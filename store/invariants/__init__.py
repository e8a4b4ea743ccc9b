"""Invariants: their files, finding what they are on after a rename, and who may write a key."""
