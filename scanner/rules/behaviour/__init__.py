"""Protections that an earlier version had."""
