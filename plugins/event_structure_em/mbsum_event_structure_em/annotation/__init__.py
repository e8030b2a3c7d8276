"""The paper's preprocessing: entities, event mentions and their relations."""
