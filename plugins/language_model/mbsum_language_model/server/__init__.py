"""Getting usable answers from any server with OpenAI's chat API, once each and within a cap."""
