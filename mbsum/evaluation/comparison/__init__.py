"""Running several systems over judged topics at equal budgets. See docs/guide/compare.md."""
