"""Google Forms, and handing out through Drive and mail."""
