"""An author's text and expressions: parsed, never run."""
