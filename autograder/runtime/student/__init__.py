"""How students run the public checks: check.py, a notebook cell, or plain pytest."""
