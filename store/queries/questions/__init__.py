"""Reading a question: what it names, what it asks of that, and the answers that span a whole project."""
