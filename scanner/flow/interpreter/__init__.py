"""Runs Rust bodies on terms, and records their steps."""
