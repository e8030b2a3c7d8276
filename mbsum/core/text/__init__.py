"""Text processing behind the Corpus: tokens, terms and copies, each computed once."""
