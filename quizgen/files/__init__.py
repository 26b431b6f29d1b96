"""Reading and writing files: tables in, tables out, and an output folder that loses nothing."""
