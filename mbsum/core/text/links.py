"""What a link is, for budgets, measures and stages alike."""

LINK_PATTERN = r"(?i:https?://)\S*"
"""For Polars or `re`. It has no group, so it fits into any other pattern."""
