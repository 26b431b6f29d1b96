"""The one place that says who is who: on a roster, in a response, and across a term."""
