"""The types that flow between stages, text processing, and errors."""
