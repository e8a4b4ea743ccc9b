"""Rescans on save, in a child process, for the TUI and the web page."""
