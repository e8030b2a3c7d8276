"""Composers choose the posts of a summary within a budget."""
