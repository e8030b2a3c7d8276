"""Bounds on a text's tokens that need no tokenizer."""

import re

_SMALLEST_CONTEXT, _MARGIN = 2048, 8


def most_tokens(text: str) -> int:
    """About right for Chinese and for figures, and generous for most other text."""
    return len(text.encode()) // 3 + 1


def was_truncated(prompt: str, tokens_read: int) -> bool:
    """Ollama cuts a long prompt to half its context, or to all of it, and says nothing.

    Each word takes a token at least, and a context's size is a power of two.
    """
    fewest = min(len(re.findall(r"\w+|[^\w\s]+", prompt)), len(prompt) // 5)
    context = 1 << (tokens_read - 1).bit_length()
    is_full = context >= _SMALLEST_CONTEXT and context - tokens_read < _MARGIN
    return 0 < tokens_read < fewest or is_full
