"""Work that needs both the rescan and the store, written once for every front door."""
