"""Plain data: settings, the tables' schemas, and errors."""
