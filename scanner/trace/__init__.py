"""The one renderer: from an entry point's steps and terms to the text of its trace."""
