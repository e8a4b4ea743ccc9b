"""The one rescan: from the files on disk to the graph that every front door reads. Start at rescan.py."""
