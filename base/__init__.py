"""Plumbing that every layer may import. It imports none of them."""
