"""What words mean, in any language: a table of vectors distilled from a multilingual teacher."""
