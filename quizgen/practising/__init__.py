"""Issues new problems of the kinds that each student missed."""
