"""The application: the command line, and the jobs that it runs."""
