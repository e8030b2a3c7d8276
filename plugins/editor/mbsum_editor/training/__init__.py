"""Fitting the editor's weights to the labels. Run ``python -m mbsum_editor.training``."""
