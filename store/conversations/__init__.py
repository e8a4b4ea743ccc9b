"""What hooks keep: each conversation's log and summary, and memories cached so that a hook need not open the store."""
