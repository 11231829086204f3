"""`supergram check`: a linter for the terms of a draft. docs/check.md says what each kind finds."""
