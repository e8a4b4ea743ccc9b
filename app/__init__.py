"""The front doors (CLI, TUI, MCP, hooks and web), the services that they share, and the rescan."""
