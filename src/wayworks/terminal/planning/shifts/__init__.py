"""Shifts, breaks and open servers, chosen together. Start reading at `needs.py`, and then `draft.py`."""
