"""The tables that an engineer keeps open. Each is one query, which the TUI, the page, the report and MCP lay out."""
