"""What the instructor has decided, and what it changed."""
