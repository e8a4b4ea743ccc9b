"""Memories from what a project has already: its agents' instructions, its decision records, another tool's export."""
