"""All wording and layout."""
