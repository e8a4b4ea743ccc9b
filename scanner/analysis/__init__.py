"""Runs the analysis over a workspace, crate by crate, and keeps its results between scans."""
