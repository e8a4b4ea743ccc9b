"""Writes the generated notes into the vault, around what people typed in them. Start at writer.py."""
