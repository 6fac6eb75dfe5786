"""Prior settings and built-in theories."""
