"""The steps from documents to tables, stated once, and the plain loop that runs them."""
