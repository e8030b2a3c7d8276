"""Running several systems over judged topics at equal budgets. See docs/compare.md."""
