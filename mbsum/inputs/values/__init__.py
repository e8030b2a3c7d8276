"""From the text of a field to its value."""
