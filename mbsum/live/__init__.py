"""The watch: it reads input as that grows, and advances a summary batch by batch."""
